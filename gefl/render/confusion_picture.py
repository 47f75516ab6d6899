"""The confusion matrix as a picture."""

import warnings
from pathlib import Path

import numpy as np
from matplotlib import font_manager, rc_context
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font

from gefl.evaluation.scores import Evaluation
from gefl.support.atomic import atomic_file
from gefl.support.errors import GeflError
from gefl.support.progress import note
from gefl.support.terminal import printable

_SUFFIXES = (".png", ".pdf", ".svg")
_MAX_COUNTED_CLASSES = 30
_MAX_NAME = 32


def draw_confusion(evaluation: Evaluation, path: Path) -> None:
    if path.suffix.lower() not in _SUFFIXES:
        raise GeflError(f"{path}: end the picture's name in one of {', '.join(_SUFFIXES)}.")
    names = [_shortened(name) for name in evaluation.columns]
    # Dollar signs in a name are text, not mathematics.
    style = rc_context({"text.parse_math": False, "font.family": _fonts_for("".join(names))})
    with style, warnings.catch_warnings(), atomic_file(path) as file:
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        figure = _figure(evaluation, names)
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=150, bbox_inches="tight")


def _figure(evaluation: Evaluation, names: list[str]) -> Figure:
    counts = evaluation.confusion[:, : len(names)]
    recall = counts / np.maximum(evaluation.support, 1)[:, None]
    side = float(np.clip(2.5 + 0.4 * len(names), 4, 24))
    font_size = min(10, 45 * side / len(names))
    figure = Figure(figsize=(side * 1.15, side))
    axes = figure.subplots()
    image = axes.imshow(recall, cmap="Blues", vmin=0, vmax=1)
    figure.colorbar(image, shrink=0.7, label="Share of the true class")
    axes.set_xticks(
        range(len(names)), names, rotation=40, ha="right", rotation_mode="anchor", size=font_size
    )
    axes.set_yticks(range(len(counts)), names[: len(counts)], size=font_size)
    title = f"Accuracy {evaluation.accuracy:.1%} on {counts.sum():,} documents"
    axes.set(xlabel="Predicted class", ylabel="True class", title=title)
    if len(counts) <= _MAX_COUNTED_CLASSES:
        for row, column in np.argwhere(counts):
            colour = "white" if recall[row, column] > 0.55 else "black"
            text = f"{counts[row, column]:,}"
            axes.text(column, row, text, ha="center", va="center", color=colour, size=9)
    return figure


def _shortened(name: str) -> str:
    return printable(name if len(name) <= _MAX_NAME else name[: _MAX_NAME - 1] + "…")


def _fonts_for(text: str) -> list[str]:
    """matplotlib's own font, then installed ones for the scripts that it lacks."""
    families, missing = [], set(map(ord, text))
    files = {
        font.name: font.fname for font in font_manager.fontManager.ttflist if font.weight == 400
    }
    for family in ["DejaVu Sans", *sorted(name for name in files if "Last Resort" not in name)]:
        if drawn := missing & FT2Font(files[family]).get_charmap().keys():
            families.append(family)
            missing -= drawn
        if not missing:
            return families
    note("No installed font has all the characters of the class names; the picture shows boxes.")
    return families or ["DejaVu Sans"]
