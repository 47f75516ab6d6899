"""Views as figures: a panel for each dataset, a line for each method, a band over the trials."""

import io
import math
import re
from itertools import cycle
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import NullLocator

from gefl.experiments.presentation import Presentation, View
from gefl.experiments.results import Results, select

# Okabe and Ito's colours, which colour-blind readers can tell apart; markers serve in greyscale.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_MARKERS = "os^DvPX"
_DASHES: tuple[dict[str, Any], ...] = (
    {"linestyle": "-"},
    {"linestyle": (0, (3, 1.5)), "markerfacecolor": "white", "markersize": 4.5},
    {"linestyle": ":"},
    {"linestyle": "-."},
)
_DOTS: dict[str, Any] = {"linestyle": "none", "marker": ".", "markersize": 3}
_PUBLISHED: dict[str, Any] = {"linestyle": "none", "marker": "o", "fillstyle": "none", "ms": 7}
_MAX_TICKS = 11
_FEW_LINES = 4
_STYLE: Any = {
    "font.size": 9,
    "figure.constrained_layout.h_pad": 0.08,
    "figure.constrained_layout.w_pad": 0.08,
    "axes.titlesize": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e8e8e8",
    "legend.frameon": False,
    "lines.linewidth": 1.4,
    "lines.markersize": 3.5,
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "gefl",
    "text.parse_math": False,
}
# With no dates or versions in them, the same rows give the same bytes.
_METADATA = {"png": {"Software": None}, "pdf": {"CreationDate": None}, "svg": {"Date": None}}


def render_figure(results: Results, view: View) -> dict[str, bytes]:
    """The file's content for 'png', 'pdf' and 'svg'; nothing if no row is left to draw."""
    rows = select(results.rows, view.where)
    if rows.empty or not {view.x, view.colour, *view.panels} <= {*rows}:
        return {}
    files = {}
    with mpl.rc_context(_STYLE):
        figure = _draw(results, rows, view)
        figure.draw_without_rendering()
        figure.set_layout_engine("none")  # One layout serves all the formats.
        for kind, metadata in _METADATA.items():
            figure.savefig(file := io.BytesIO(), format=kind, dpi=150, metadata=metadata)
            files[kind] = file.getvalue()
    return files


def _draw(results: Results, rows: pd.DataFrame, view: View) -> Figure:
    rows = rows.assign(
        x=pd.to_numeric(rows[view.x], errors="coerce"),
        y=1 - rows[view.metric] if view.as_error else rows[view.metric],
        paper=1 - rows["paper"] if view.as_error else rows["paper"],
        colour=rows[view.colour],
        dashes=rows.get(view.dashes, ""),
    )
    styles, label = _styles(rows, view), results.presentation.label

    panels = list(rows.groupby(view.panels, sort=False)) if view.panels else [(("",), rows)]
    n_columns = min(3, len(panels))
    n_rows = math.ceil(len(panels) / n_columns)
    size = {1: (6.8, 4.8), 2: (9, 4.4)}.get(len(panels), (10.2, 2.7 * n_rows + 0.9))
    figure = Figure(figsize=size, layout="constrained")
    first_of: dict[str, Axes] = {}
    for number, (names, panel) in enumerate(panels):
        axes = figure.add_subplot(n_rows, n_columns, number + 1)
        caveats = {results.caveats.get(dataset) for dataset in panel["dataset"].unique()}
        _title_panel(axes, ", ".join(map(label, view.panels, names)), caveats)
        if (first := first_of.setdefault(names[0], axes)) is not axes:
            axes.sharey(first)  # One dataset's annotators, say, share a scale.
        for key, line in panel.groupby(["colour", "dashes"], sort=False):
            _draw_line(axes, line, styles[key], view)
        _label_axes(axes, panel, view, is_first_column=number % n_columns == 0)

    legend = {
        _line_name(results.presentation, view, *key): Line2D([], [], **style)
        for key, style in styles.items()
    }
    if _runs_out(rows, view):
        legend["after the last answer"] = Line2D([], [], color="#555555", ls=(0, (1, 2)), lw=2)
    if rows["paper"].notna().any():
        legend[results.presentation.paper.source] = Line2D([], [], color="#555555", **_PUBLISHED)
    if len(panels) < n_rows * n_columns:
        spare = figure.add_subplot(n_rows, n_columns, n_rows * n_columns)
        spare.set_axis_off()
        spare.legend(legend.values(), legend, loc="center", handlelength=3)
    else:
        n_groups = rows["dashes"].nunique() if view.dashes else 3
        figure.legend(
            legend.values(),
            legend,
            loc="outside lower center",
            ncols=min(3, n_groups),
            handlelength=3.5,
        )

    title = view.title or results.presentation.title or results.manifest.name
    figure.suptitle(
        title + " (simulated)" * results.manifest.simulated, fontweight="bold", wrap=True
    )
    return figure


def _styles(rows: pd.DataFrame, view: View) -> dict[tuple[str, str], dict[str, Any]]:
    """How to draw the line of each colour and dash that occurs."""
    palette = cycle(zip(_COLOURS, _MARKERS, strict=True))
    colours = {
        name: {"color": colour, "marker": marker}
        for name, (colour, marker) in zip(rows["colour"].unique(), palette, strict=False)
    }
    dashes = dict(zip(rows["dashes"].unique(), cycle(_DASHES)))
    styles = {
        (colour, dash): colours[colour] | dashes[dash]
        for colour, dash in rows[["colour", "dashes"]].drop_duplicates().to_numpy()
    }
    if (
        view.dashes and len(styles) > _FEW_LINES
    ):  # Among so many lines some coincide, so the one drawn first is wider.
        next(iter(styles.values())).update(linewidth=3.4, markersize=7)
    return styles


def _line_name(presentation: Presentation, view: View, colour: str, dash: str) -> str:
    """The labels of a line's values. A bare number or truth value follows its column's name."""
    names = []
    for column, value in (view.dashes, dash), (view.colour, colour):
        if column and value:
            label = presentation.label(column, value)
            is_bare = re.fullmatch(r"[-+.e\d]+|true|false|null", label)
            names.append(f"{column.replace('_', ' ')} {label}" if is_bare else label)
    return ", ".join(names)


def _runs_out(rows: pd.DataFrame, view: View) -> bool:
    return view.x == "seconds" and "finished" in rows


def _draw_line(axes: Axes, rows: pd.DataFrame, style: dict[str, Any], view: View) -> None:
    """A method that does not vary along x is a level line. The band is one standard deviation."""
    if _runs_out(rows, view):  # Annotators end at different times, and a mean needs them all.
        sizes = rows.groupby("x", dropna=False)["y"].transform("size")
        rows = rows[sizes == sizes.max()]
    by_trial = rows.groupby(["x", "trial"], dropna=False)[["y", "paper"]].mean()
    points = by_trial.groupby("x", dropna=False)
    mean, spread = points["y"].mean(), points["y"].std().fillna(0) * view.bands
    colour, published = style["color"], points["paper"].mean()
    band = {"color": colour, "alpha": 0.15, "linewidth": 0}
    if mean.index.isna().all():
        across = axes.get_yaxis_transform()
        axes.plot(
            [0, 1 / 3, 2 / 3, 1], [mean.iloc[0]] * 4, transform=across, markevery=[1, 2], **style
        )
        axes.axhspan((mean - spread).iloc[0], (mean + spread).iloc[0], **band)
        axes.plot(0.03, published.iloc[0], transform=across, color=colour, **_PUBLISHED)
        return
    axes.fill_between(mean.index, mean - spread, mean + spread, **band)
    axes.plot(published, color=colour, **_PUBLISHED)
    if _runs_out(rows, view):  # As in the paper, the line turns into dots after the last answer.
        n_points = 1 + int((rows.groupby("x")["finished"].mean() < 0.5).sum())
        axes.plot(mean.iloc[n_points:], color=colour, **_DOTS)
        mean = mean.iloc[:n_points]
    axes.plot(mean, markevery=math.ceil(len(mean) / 12), **style)


def _title_panel(axes: Axes, title: str, caveats: set[str | None]) -> None:
    caveat = "; ".join(sorted(filter(None, caveats)))
    axes.set_title(title, pad=12 if caveat else None)
    axes.text(0.5, 1.02, caveat, transform=axes.transAxes, ha="center", size=7)


def _label_axes(axes: Axes, rows: pd.DataFrame, view: View, is_first_column: bool) -> None:
    axes.set_xlabel(view.x_label or str(view.x).replace("_", " "))
    if is_first_column:
        metric = "error" if view.as_error else view.metric.replace("_", " ")
        axes.set_ylabel(view.y_label or metric)
    if view.log_x:
        axes.set_xscale("log")
        ticks = sorted(rows["x"][rows["x"] > 0].unique())
        ticks = ticks[:: math.ceil(len(ticks) / _MAX_TICKS) or 1]
        axes.set_xticks(ticks, [f"{tick:,g}" for tick in ticks])
        axes.xaxis.set_minor_locator(NullLocator())
