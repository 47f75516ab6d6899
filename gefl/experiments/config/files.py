"""A config file, and the chain of files that it extends."""

import os
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from gefl.experiments.cells.settings import PATH_SETTINGS
from gefl.experiments.config.model import GROUPS, Config, by_name
from gefl.experiments.schema import plain_data, validated
from gefl.support.errors import GeflError, did_you_mean
from gefl.support.yaml_file import read_yaml_node

_PACKAGE = Path(__file__).parents[2]
# A wheel holds the configs inside the package; a checkout holds them beside it.
BUNDLED = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"

Keys = dict[Any, Any]


class ConfigFile(NamedTuple):
    """A config's content, with its YAML nodes for the line numbers in messages."""

    path: Path
    node: yaml.Node | None
    data: Keys


def read_config(given: Path, child: Path | None = None) -> ConfigFile:
    """A file, or else the bundled config of that name. `child` is the file that extends it."""
    path = child.parent / (given if given.suffix else f"{given}.yaml") if child else given
    if len(given.parts) == 1 and (path == child or not path.is_file()):
        bundled = {path.stem: path for path in BUNDLED.glob("*.yaml")}
        if given.stem not in bundled:
            place = f"{child}: extends {given}" if child else given
            raise GeflError(
                f"{place}: neither a file nor a bundled config. {did_you_mean(given.stem, bundled)}"
            )
        path = bundled[given.stem]
    node = read_yaml_node(path)
    return ConfigFile(path, node, validated(Keys, plain_data(node, path), path))


def with_ancestors(own: ConfigFile) -> list[ConfigFile]:
    """The file and those that it extends, the most distant first."""
    files = [own]
    while (parent := files[0].data.get("extends")) is not None:
        child = files[0].path
        file = read_config(Path(validated(str, parent, f"{child}: extends")), child)
        if file.path.resolve() in [each.path.resolve() for each in files]:
            raise GeflError(f"{child}: by way of {parent}, it extends itself. Remove one extends.")
        files.insert(0, file)
    return files


def merged(files: list[ConfigFile], model: type[Config]) -> Keys:
    """Each file laid over the one before. An ancestor is checked alone, and may be incomplete."""
    *ancestors, own = files
    data: Keys = {}
    for path, node, written in ancestors:
        validated(model, {group: ["any"] for group in GROUPS} | written, path, node)
        data = _laid_over(data, _moved(written, path.parent, own.path.parent))
    return _laid_over(data, own.data)


def _laid_over(base: Keys, own: Keys) -> Keys:
    result = base | own
    if "settings" in base and "settings" in own:
        result["settings"] = _layer_over(base["settings"], own["settings"])
    for group in (group for group in GROUPS if group in base and group in own):
        earlier, entries = by_name(base[group]), by_name(own[group])
        if isinstance(entries, dict):
            laid = {name: _layer_over(earlier.get(name, {}), entries[name]) for name in entries}
            # A list chooses among the entries, and a mapping adds to them.
            result[group] = laid if isinstance(own[group], list) else earlier | laid
    return result


def _layer_over(base: Keys, own: Any) -> Any:
    """To fix a setting ends its sweep. What is not a layer stays, for validation to refuse."""
    if not (isinstance(own, dict) and isinstance(own.get("sweep", {}), dict)):
        return own
    inherited = {key: values for key, values in base.get("sweep", {}).items() if key not in own}
    return base | own | {"sweep": inherited | own.get("sweep", {})}


def _moved(config: Keys, home: Path, folder: Path) -> Keys:
    """A valid config whose paths were relative to `home`, with them relative to `folder`."""

    def path(given: Any) -> Any:
        if given is None or isinstance(given, list):
            return given and list(map(path, given))
        target, start = home.resolve() / str(given), folder.resolve()
        return os.path.relpath(target, start) if target.drive == start.drive else str(target)

    def layer(given: Keys) -> Keys:
        paths = {key: path(given[key]) for key in PATH_SETTINGS if key in given}
        return given | paths | ({"sweep": layer(given["sweep"])} if "sweep" in given else {})

    groups = {
        group: {name: layer(own) for name, own in by_name(config[group]).items()}
        for group in GROUPS
        if isinstance(config.get(group), dict)
    }
    return config | groups | {"settings": layer(config.get("settings", {}))}
