"""--set KEY=VALUE: a change to a key of the file, or a setting forced on every cell."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from gefl.experiments.cells.settings import PATH_SETTINGS
from gefl.experiments.config.model import GROUPS, Config, Layer
from gefl.experiments.schema import plain_data, validated
from gefl.support.errors import GeflError, did_you_mean
from gefl.support.yaml_file import parse_yaml_node

_LIST_SETTINGS = ("classes", "text_columns")


def overridden(
    data: dict[str, Any], overrides: Sequence[str], model: type[Config], layer: type[Layer]
) -> tuple[Config, Layer]:
    """The config with its keys changed, and the settings that are forced on every cell."""
    config, forced_layer = model(**data), Layer()
    forced: dict[str, Any] = {}
    for override in overrides:
        origin = f"--set {override}"
        key, equals, text = override.partition("=")
        if not equals:
            raise GeflError(f"{origin}: write it as KEY=VALUE, such as trials=3.")
        if key in ("extends", "plugins"):
            raise GeflError(f"{origin}: only a file can set it. Write a config that extends this.")
        value = plain_data(parse_yaml_node(text, origin), origin, under=key.split(".")[-1])
        if key.split(".")[0] in Config.model_fields:
            _set_path(data, key.split("."), value, origin)
            config = validated(model, data, origin)
            continue
        # A list sweeps a setting, and a path is relative to where the user is.
        is_sweep = key.startswith("sweep.") or (
            isinstance(value, list) and key not in _LIST_SETTINGS
        )
        if (key := key.removeprefix("sweep.")) not in layer.model_fields:
            valid = [*layer.model_fields, *Config.model_fields]
            raise GeflError(f"{origin}: unknown key. {did_you_mean(key, valid)}")
        if key in PATH_SETTINGS and isinstance(value, str):
            value = str(Path(value).expanduser().absolute())
        (forced.setdefault("sweep", {}) if is_sweep else forced)[key] = value
        forced_layer = validated(layer, forced, origin)
    return config, forced_layer


def _set_path(data: dict[str, Any], steps: list[str], value: Any, origin: str) -> None:
    for group in GROUPS:
        if isinstance(data[group], list):
            data[group] = dict.fromkeys(data[group])
    if steps in (["datasets"], ["methods"]) and not isinstance(value, dict):
        # Names choose among the entries, which keep their settings.
        names = map(str, value if isinstance(value, list) else [value])
        value = {name: data[steps[0]].get(name) for name in names}
    for step in steps[:-1]:
        if not isinstance(inner := data.get(step) or {}, dict):
            raise GeflError(f"{origin}: '{step}' has no keys under it. Set it as a whole.")
        data[step] = data = dict(inner)  # It is copied, since a YAML alias may share it.
    data[steps[-1]] = value
