"""Predictions as a table: one row for each document, in order."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from datetime import date, time, timedelta
from typing import Any, BinaryIO

from gefl.corpora.documents import Documents, as_text
from gefl.model.text_model import NO_LABEL, Predictions, TextModel
from gefl.support.spreadsheet import Columns, TableFormat, write_table

_EXACT_BELOW = 1e15  # a spreadsheet keeps 15 digits of a number


@dataclass
class Tally:
    documents: int = 0
    unknown: int = 0
    """Documents with no known word."""
    unsure: int = 0
    """Other documents, left unlabelled for too little confidence."""


def write_predictions(
    model: TextModel,
    batches: Iterable[Documents],
    file: BinaryIO,
    min_confidence: float = 0,
    table_format: TableFormat = "csv",
) -> Tally:
    """Write each document's id, label, confidence and probabilities, then any kept columns.

    Args:
        model: The classifier.
        batches: The documents. Only two batches are in memory at a time.
        file: Where to write.
        min_confidence: A less confident label is left blank.
        table_format: See `write_table`.
    """
    tally = Tally()

    def parts() -> Iterator[Columns]:
        for batch, predictions in _predicted(model, batches):
            labels = predictions.labels(min_confidence)
            unknown = int((~predictions.known).sum())
            tally.documents += len(batch)
            tally.unknown += unknown
            tally.unsure += labels.count(NO_LABEL) - unknown
            yield _columns(batch, predictions, labels, table_format)

    write_table(parts(), file, table_format)
    return tally


def _predicted(
    model: TextModel, batches: Iterable[Documents]
) -> Iterator[tuple[Documents, Predictions]]:
    """One batch is scored, mostly outside the GIL, while the next is read and the last written."""
    with ThreadPoolExecutor(1) as scorer:
        under_way: deque[tuple[Documents, Future[Predictions]]] = deque()
        for batch in batches:
            under_way.append((batch, scorer.submit(model.predict, batch.texts)))
            if len(under_way) > 1:
                earlier, scoring = under_way.popleft()
                yield earlier, scoring.result()
        yield from ((last, scoring.result()) for last, scoring in under_way)


def _columns(
    batch: Documents, predictions: Predictions, labels: list[str], table_format: TableFormat
) -> Columns:
    columns = {"id": batch.ids, "label": labels, "confidence": predictions.confidence}
    for name, probabilities in zip(predictions.classes, predictions.probabilities.T, strict=True):
        columns[f"p_{name}"] = probabilities
    for heading, cells in batch.columns:
        while heading in columns:
            heading = f"input_{heading}"
        columns[heading] = list(map(_sheet_cell if table_format == "xlsx" else as_text, cells))
    return columns


def _sheet_cell(cell: Any) -> Any:
    """Numbers and times keep their type, where a sheet can hold them exactly."""
    if isinstance(cell, int | float):
        return cell if abs(cell) < _EXACT_BELOW else as_text(cell)
    is_time = isinstance(cell, date | time | timedelta) and not getattr(cell, "tzinfo", None)
    return cell if is_time and getattr(cell, "year", 1900) >= 1900 else as_text(cell)
