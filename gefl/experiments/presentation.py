"""The part of a config that says how rows are shown and judged. It is stored with the results."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, Self

from pydantic import model_validator

from gefl.experiments.schema import Name, Scalar, Strict, as_key

Selection = dict[str, Scalar | list[Scalar]]
"""Columns with the value, or any of the values, that a row must have. 'last' is the highest."""

_LABELS = {
    "features": {
        "oracle": "oracle words",
        "oracle-by-class": "oracle words by class",
        "information-gain": "words by information gain",
        "lda": "LDA words",
        "random-by-frequency": "words drawn by frequency",
        "frequency": "most frequent words",
        "suggested": "suggested words",
    },
    "reference": {"oracle": "true distributions", "schapire": "Schapire"},
}


class View(Strict):
    """A table, a figure or a list of words. docs/configs.md describes each key."""

    kind: Literal["table", "figure", "words"] = "table"
    name: Name | None = None
    title: str = ""
    where: Selection = {}
    metric: str = "accuracy"

    rows: list[str] | None = None
    columns: str = "method"
    mean_row: bool = False
    best: Literal["highest", "lowest", "none"] | None = None
    published: dict[str, dict[str, list[str]]] = {}
    """For a view of words: those of the paper, by dataset and class."""

    x: str | None = None
    x_label: str | None = None
    y_label: str | None = None
    log_x: bool = False
    as_error: bool = False
    bands: bool = True
    colour: str = "method"
    dashes: str | None = None
    panels: list[str] = ["dataset"]

    @model_validator(mode="after")
    def _figure_has_x(self) -> Self:
        if self.kind == "figure" and not self.x:
            raise ValueError("a figure needs x, the column along its horizontal axis.")
        return self

    @property
    def best_is(self) -> str:
        """`best`, which by default is the highest accuracy or F1, or the lowest error."""
        if self.metric.startswith("accuracy") or self.metric.endswith(("_f1", "_precision")):
            return self.best or "highest"
        return self.best or ("lowest" if self.metric.endswith("_error") else "none")


class Claim(Strict):
    """A number computed from the rows, and its bounds. docs/configs.md describes each key."""

    text: str
    short: str = ""
    paper: str = ""
    where: Selection = {}
    of: Selection
    against: Selection | Literal["paper"] | None = None
    compare: Literal["difference", "ratio", "crossing", "largest-gap", "speed-up"] = "difference"
    along: str | None = None
    for_each: list[str] = []
    for_some: list[str] = []
    metric: str = "accuracy"
    at_least: float | None = None
    at_most: float | None = None

    @model_validator(mode="after")
    def _can_be_judged(self) -> Self:
        if self.at_least is None and self.at_most is None:
            raise ValueError("a claim needs at_least or at_most, or it could never fail.")
        if self.reads_curves and not (self.along and isinstance(self.against, dict)):
            raise ValueError(
                f"a {self.compare} needs along (a column) and against (the rows of a curve)."
            )
        return self

    @property
    def reads_curves(self) -> bool:
        return self.compare not in ("difference", "ratio")


class Published(Strict):
    """Accuracies from elsewhere, nested by the columns in `by`."""

    source: str = "paper"
    by: list[str] = ["dataset", "method"]
    values: dict[Any, Any] = {}

    def entries(self) -> list[tuple[dict[str, Scalar], float]]:
        level: list[tuple[dict[str, Scalar], Any]] = [({}, self.values)]
        for column in self.by:
            level = [(at | {column: key}, v) for at, inner in level for key, v in inner.items()]
        return [(at, float(value)) for at, value in level]

    @model_validator(mode="after")
    def _nested_by_columns(self) -> Self:
        try:
            self.entries()
        except (AttributeError, TypeError, ValueError) as error:
            raise ValueError(f"values must be numbers, nested by {', '.join(self.by)}.") from error
        return self


class Presentation(Strict):
    """The keys of a config that decide its report."""

    title: str = ""
    description: str = ""
    order: float = 100
    simulated: bool = False
    paper: Published = Published()
    labels: dict[str, dict[str, str]] = {}
    """For a column, what to call each of its values in tables and figures."""
    views: list[View] = [View()]
    claims: list[Claim] = []

    @model_validator(mode="after")
    def _views_have_their_own_files(self) -> Self:
        files = [(view.name, view.kind == "figure") for view in self.views if view.name]
        if len(set(files)) < len(files):
            raise ValueError("two views have the same name. Rename one.")
        return self

    def label(self, column: str, value: str) -> str:
        """What tables and figures call a value of a column."""
        return (_LABELS.get(column, {}) | self.labels.get(column, {})).get(value, value)

    def names_used(self) -> Iterator[tuple[str, str, str]]:
        """Each place that names a column, a metric or a column's value, with its kind and name."""
        for at, _ in self.paper.entries():
            yield from _names_in("paper", [], dict(at))
        for column, labels in self.labels.items():
            yield from _names_in("labels", [], {column: list(labels)})
        for number, view in enumerate(self.views):
            figure = [view.x, view.colour, view.dashes, *view.panels]
            columns: list[str | None] = (
                figure if view.kind == "figure" else [*(view.rows or []), view.columns]
            )
            columns += ["word", "label"] if view.kind == "words" else []
            yield from _names_in(f"views.{number}", columns, view.where)
            yield f"views.{number}", "metric", view.metric
        for number, claim in enumerate(self.claims):
            against = claim.against if isinstance(claim.against, dict) else {}
            columns = [claim.along, *claim.for_each, *claim.for_some]
            yield from _names_in(f"claims.{number}", columns, claim.where, claim.of, against)
            yield f"claims.{number}", "metric", claim.metric


def as_list(values: Scalar | list[Scalar]) -> list[Scalar]:
    """A selection's value, or its values, as a list."""
    return values if isinstance(values, list) else [values]


def _names_in(
    place: str, columns: Sequence[str | None], *selections: Selection
) -> Iterator[tuple[str, str, str]]:
    yield from ((place, "column", column) for column in columns if column)
    for selection in selections:
        for column, values in selection.items():
            yield place, "column", column
            yield from ((place, column, as_key(value)) for value in as_list(values))
