"""Read a config file, apply --set, and check all of it before any work starts."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gefl.experiments.cells.cell import Cell
from gefl.experiments.cells.settings import PATH_SETTINGS, Settings
from gefl.experiments.config.consistency import check_cell, check_presentation
from gefl.experiments.config.grid import grid
from gefl.experiments.config.model import Config, Layer
from gefl.experiments.schema import plain_data, validated
from gefl.support.errors import GeflError, did_you_mean
from gefl.support.yaml_file import parse_yaml_node, read_yaml_node

_PACKAGE = Path(__file__).parents[2]
# A wheel holds the configs inside the package; a checkout holds them beside it.
BUNDLED = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"

_LIST_SETTINGS = ("classes", "text_columns")


@dataclass(frozen=True)
class Experiment:
    name: str
    folder: Path
    """What the config's paths are relative to."""
    config: Config
    overrides: tuple[str, ...]
    cells: list[Cell]


def load_experiment(given: Path, overrides: Sequence[str] = ()) -> Experiment:
    """`given` is a file, or the name of a bundled config. Each override is KEY=VALUE."""
    path = _find(given)
    node = read_yaml_node(path)
    data = plain_data(node, path)
    as_written = validated(Config, data, path, node)

    config, forced_layer = as_written, Layer()
    forced: dict[str, Any] = {}
    for override in overrides:
        origin = f"--set {override}"
        key, equals, text = override.partition("=")
        if not equals:
            raise GeflError(f"{origin}: write it as KEY=VALUE, such as trials=3.")
        value = plain_data(parse_yaml_node(text, origin), origin)
        if key.split(".")[0] in Config.model_fields:
            _set_path(data, key.split("."), value, origin)
            config = validated(Config, data, origin)
        else:
            _force(forced, key, value, origin)
            forced_layer = validated(Layer, forced, origin)

    try:
        cells = grid(config, forced_layer)
        for cell in (cell for cell in cells if cell.trial == 0):
            check_cell(cell, path.parent)
        # Views and claims may speak of what --set leaves out.
        check_presentation(as_written, grid(as_written.model_copy(update={"trials": 1}), Layer()))
    except GeflError as error:
        raise GeflError(f"{path}: {error}") from error
    return Experiment(path.stem, path.parent, config, tuple(overrides), cells)


def _find(given: Path) -> Path:
    if given.is_file() or len(given.parts) > 1:
        return given
    bundled = {path.stem: path for path in BUNDLED.glob("*.yaml")}
    if given.stem not in bundled:
        raise GeflError(
            f"{given}: neither a file nor a bundled config. {did_you_mean(given.stem, bundled)}"
        )
    return bundled[given.stem]


def _force(forced: dict[str, Any], key: str, value: Any, origin: str) -> None:
    """A setting for every cell. A list sweeps it, and a path is relative to where the user is."""
    is_sweep = key.startswith("sweep.") or (isinstance(value, list) and key not in _LIST_SETTINGS)
    key = key.removeprefix("sweep.")
    if key not in Settings.model_fields:
        valid = [*Settings.model_fields, *Config.model_fields]
        raise GeflError(f"{origin}: unknown key. {did_you_mean(key, valid)}")
    if key in PATH_SETTINGS and isinstance(value, str):
        value = str(Path(value).expanduser().absolute())
    (forced.setdefault("sweep", {}) if is_sweep else forced)[key] = value


def _set_path(data: dict[str, Any], steps: list[str], value: Any, origin: str) -> None:
    for group in ("datasets", "methods"):
        if isinstance(data[group], list):
            data[group] = dict.fromkeys(data[group])
    if steps in (["datasets"], ["methods"]) and not isinstance(value, dict):
        # Names choose among the entries, which keep their settings.
        names = map(str, value if isinstance(value, list) else [value])
        value = {name: data[steps[0]].get(name) for name in names}
    for step in steps[:-1]:
        if not isinstance(inner := data.get(step) or {}, dict):
            raise GeflError(f"{origin}: '{step}' has no keys under it. Set it as a whole.")
        data[step] = data = dict(inner)  # a copy, since a YAML alias may share it
    data[steps[-1]] = value
