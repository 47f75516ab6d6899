"""Read a config, apply --set, and check all of it before any work starts."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# Importing these registers the built-in parts.
from gefl.experiments.cells import audits, measures, selectors, strategies, trainers  # noqa: F401
from gefl.experiments.cells.cell import Cell
from gefl.experiments.config.consistency import check_cell, misnamed
from gefl.experiments.config.files import ConfigFile, merged, read_config, with_ancestors
from gefl.experiments.config.grid import grid
from gefl.experiments.config.model import Config, Layer, layer_model
from gefl.experiments.config.overrides import overridden
from gefl.experiments.parts import catalogue
from gefl.experiments.plugins import Plugin, read_plugins
from gefl.experiments.presentation import Presentation
from gefl.experiments.schema import validated
from gefl.support.errors import GeflError


@dataclass(frozen=True)
class Experiment:
    """A checked config with its cells."""

    name: str
    folder: Path
    """What the config's paths are relative to."""
    config: Config
    overrides: tuple[str, ...]
    plugins: tuple[Plugin, ...]
    cells: list[Cell]


def load_experiment(given: Path | Mapping[str, Any], overrides: Sequence[str] = ()) -> Experiment:
    """Check a config, and make its cells.

    Args:
        given: A file, the name of a bundled config, or what a file would hold.
        overrides: KEY=VALUE, as for --set.
    """
    own = (
        read_config(given)
        if isinstance(given, Path)
        else ConfigFile(Path("config"), None, {**given})
    )
    files = with_ancestors(own)
    plugins = read_plugins(
        file.path.parent / name
        for file in files
        for name in validated(list[str], file.data.get("plugins", []), f"{file.path}: plugins")
    )
    with _about(own.path):
        layer = layer_model(parts := catalogue(plugins))
    model = Config[layer]  # type: ignore[valid-type]
    as_written = validated(model, data := merged(files, model), own.path, own.node)
    with _about(own.path):
        # Views and claims may speak of what --set leaves out.
        cells = grid(as_written.model_copy(update={"trials": 1}), Layer(), parts)
        data |= _checked_presentation(as_written, own, cells)
    config, forced = overridden(data, overrides, model, layer)
    with _about(own.path):
        cells = grid(config, forced, parts)
        for cell in (cell for cell in cells if cell.trial == 0):
            check_cell(cell, own.path.parent)
    return Experiment(own.path.stem, own.path.parent, config, tuple(overrides), plugins, cells)


def _checked_presentation(config: Config, own: ConfigFile, cells: list[Cell]) -> dict[str, Any]:
    """The inherited views and claims that still apply. The file's own must all apply."""

    def problem(**keys: Any) -> str | None:
        return misnamed(
            Presentation.model_validate({"views": []} | keys), cells, "time" in config.keep
        )

    inherited = config.model_fields_set - set(own.data)
    if found := problem(
        **{k: getattr(config, k) for k in {"paper", "labels", "views", "claims"} - inherited}
    ):
        raise GeflError(found)
    return {
        key: [each for each in getattr(config, key) if not problem(**{key: [each]})]
        or Presentation.model_fields[key].default
        for key in inherited & {"views", "claims"}
    }


@contextmanager
def _about(path: Path) -> Iterator[None]:
    try:
        yield
    except GeflError as error:
        raise GeflError(f"{path}: {error}") from error
