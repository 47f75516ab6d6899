"""Pictures of a confusion matrix and of an audit."""

import warnings
from collections.abc import Callable
from typing import Any, BinaryIO

import numpy as np
from matplotlib import font_manager, rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.ticker import PercentFormatter

from gefl.evaluation.audit import Audit
from gefl.evaluation.scores import Evaluation, MultiLabelEvaluation
from gefl.render.audit_report import headline
from gefl.support.progress import note
from gefl.support.terminal import printable

_MAX_COUNTED_CLASSES = 30
_MAX_AUDITED_CLASSES = 25
_MAX_NAME = 32
_BLUE, _ORANGE = "#1f6fb2", "#d95f02"


def draw_confusion(evaluation: Evaluation, file: BinaryIO, suffix: str) -> None:
    """Draw the confusion matrix, in the format of a suffix: .png, .pdf or .svg."""
    names = [_shortened(name) for name in evaluation.columns]
    _save(lambda: _confusion_figure(evaluation, names), names, file, suffix)


def draw_audit(audit: Audit, file: BinaryIO, suffix: str) -> None:
    """Draw the classes' shares and the accuracy above each threshold, with their intervals."""
    names = [_shortened(name) for name in audit.classes]
    _save(lambda: _audit_figure(audit, names), names, file, suffix)


def _save(draw: Callable[[], Figure], names: list[str], file: BinaryIO, suffix: str) -> None:
    style: Any = {
        "text.parse_math": False,  # Dollar signs in a name are text, not mathematics.
        "font.family": _fonts_for("".join(names)),
        "svg.hashsalt": "gefl",  # With this, and with no date, equal pictures give equal files.
    }
    kind = suffix[1:].lower()
    undated = {"CreationDate" if kind == "pdf" else "Date": None}
    with rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        draw().savefig(file, format=kind, metadata=undated, dpi=150, bbox_inches="tight")


def _confusion_figure(evaluation: Evaluation, names: list[str]) -> Figure:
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
    score = f"Accuracy {evaluation.accuracy:.1%}"
    if isinstance(evaluation, MultiLabelEvaluation):
        score = f"Micro-F1 {evaluation.micro_f1:.1%}"
    title = f"{score} on {evaluation.documents:,} documents"
    axes.set(xlabel="Predicted class", ylabel="True class", title=title)
    if len(counts) <= _MAX_COUNTED_CLASSES:
        for row, column in np.argwhere(counts):
            colour = "white" if recall[row, column] > 0.55 else "black"
            text = f"{counts[row, column]:,}"
            axes.text(column, row, text, ha="center", va="center", color=colour, size=9)
    return figure


def _audit_figure(audit: Audit, names: list[str]) -> Figure:
    rows = min(len(names), _MAX_AUDITED_CLASSES)
    figure = Figure(figsize=(11, max(4.2, 1.6 + 0.26 * rows)), layout="constrained")
    shares, thresholds = figure.subplots(1, 2)
    _plot_shares(shares, audit, names)
    _plot_thresholds(thresholds, audit)
    for axes in shares, thresholds:
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(color="0.92")
        axes.set_axisbelow(True)
    figure.suptitle(headline(audit))
    figure.legend(loc="outside lower center", ncols=4, frameon=False)
    return figure


def _plot_shares(axes: Axes, audit: Audit, names: list[str]) -> None:
    named = sorted(zip(names, audit.classes.values(), strict=True), key=lambda c: -c[1].share[0])
    shown, figures = zip(*named[:_MAX_AUDITED_CLASSES], strict=True)
    estimate, low, high = np.array([own.share for own in figures]).T
    places = np.arange(len(shown))
    axes.hlines(places, low, high, color=_BLUE, alpha=0.3, linewidth=7, label="95% interval")
    axes.plot(estimate, places, "o", color=_BLUE, label="Estimate from the audit")
    predicted = [own.predicted_share for own in figures]
    axes.plot(predicted, places, "x", color=_ORANGE, label="Share that the model predicts")
    axes.set_yticks(places, shown)
    title = f"The {len(shown)} largest classes" if len(shown) < len(names) else "The classes"
    axes.set(xlabel="Share of all documents", title=title, xlim=0, ylim=(len(shown) - 0.5, -0.5))


def _plot_thresholds(axes: Axes, audit: Audit) -> None:
    kept = [threshold.share for threshold in audit.thresholds]
    estimate, low, high = np.reshape([t.accuracy for t in audit.thresholds], (-1, 3)).T
    axes.fill_between(kept, low, high, color=_BLUE, alpha=0.3, linewidth=0)
    axes.plot(kept, estimate, ".-", color=_BLUE)
    axes.axhline(audit.wanted_accuracy, color="0.3", linestyle="--", label="Wanted accuracy")
    if (chosen := audit.threshold) and chosen.confidence:
        axes.annotate(
            f"confidence ≥ {chosen.confidence:g}",
            (chosen.share, chosen.accuracy.estimate),
            (0.5, 0.06),
            textcoords="axes fraction",
            ha="center",
            arrowprops={"arrowstyle": "->", "color": "0.3"},
        )
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set(xlim=(0, 1.02), ylim=(max(low.min(initial=0.7) - 0.15, 0), 1.01), ylabel="Accuracy")
    axes.set(xlabel="Share of the documents kept, surest first", title="The surest documents")


def _shortened(name: str) -> str:
    return printable(name if len(name) <= _MAX_NAME else name[: _MAX_NAME - 1] + "…")


def _fonts_for(text: str) -> list[str]:
    """The default font, then installed ones for the scripts that it lacks."""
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
