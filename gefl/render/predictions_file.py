"""Predictions as a table: one row for each document, in order."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import date, time, timedelta
from typing import Any, BinaryIO

from gefl.corpora.documents import Documents, as_text
from gefl.evaluation.thresholds import with_threshold
from gefl.model.text_model import NO_LABEL, Predictions, TextModel
from gefl.supervision.knowledge import catch_all_of
from gefl.support.spreadsheet import Columns, TableFormat, write_table
from gefl.text.profile import Likeness

_LABELLED, _FOREIGN = "labelled", "foreign"
_EXACT_BELOW = 1e15  # A spreadsheet keeps 15 digits of a number.


def write_predictions(
    model: TextModel,
    batches: Iterable[Documents],
    file: BinaryIO,
    min_confidence: float = 0,
    table_format: TableFormat = "csv",
    threshold: tuple[str, float] | None = None,
) -> list[str]:
    """Write each document's id, label, confidence and probabilities, then any kept columns.

    Args:
        model: The classifier.
        batches: The documents. Only two batches are in memory at a time.
        file: Where to write.
        min_confidence: A less confident label is left blank.
        table_format: See `write_table`.
        threshold: A class, and the probability from which a document gets it.

    Returns:
        What the user should be told: why labels are blank, and whether they can be trusted.
    """
    likeness, reasons = Likeness(model.profile), Counter[str]()

    def parts() -> Iterator[Columns]:
        for batch, predictions in _predicted(model, batches):
            if threshold:
                predictions = with_threshold(predictions, *threshold, catch_all_of(model.words))
            labels = predictions.labels(min_confidence)
            likeness.add(batch.texts)
            reasons.update(_reasons(predictions, labels))
            yield _columns(batch, predictions, labels, table_format)

    write_table(parts(), file, table_format)
    blanks = [
        f"{count:,} of {reasons.total():,} documents have a blank label: {reason}."
        for reason, count in reasons.items()
        if count and reason not in (_LABELLED, _FOREIGN)
    ]
    if reasons[_FOREIGN]:
        blanks.append(model.describe_foreign(reasons[_FOREIGN]))
    return [likeness.remark, *blanks] if likeness.remark else blanks


def _reasons(predictions: Predictions, labels: list[str]) -> dict[str, int]:
    """How many documents are labelled, and how many are not for each reason."""
    unknown, blank = int((~predictions.known).sum()), labels.count(NO_LABEL)
    classless = predictions.labels().count(NO_LABEL) if blank > unknown else unknown
    return {
        _LABELLED: len(labels) - blank,
        _FOREIGN: len(predictions.foreign),
        "no known word": unknown - len(predictions.foreign),
        "none of the classes applies": classless - unknown,
        "too little confidence": blank - classless,
    }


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
        columns[heading] = list(map(_CELLS.get(table_format, as_text), cells))
    return columns


def _sheet_cell(cell: Any) -> Any:
    """Numbers and times keep their type, where a sheet can hold them exactly."""
    if isinstance(cell, int | float):
        return cell if abs(cell) < _EXACT_BELOW else as_text(cell)
    is_time = isinstance(cell, date | time | timedelta) and not getattr(cell, "tzinfo", None)
    return cell if is_time and getattr(cell, "year", 1900) >= 1900 else as_text(cell)


def _typed_cell(cell: Any) -> Any:
    """Numbers and times keep their type, a blank cell is missing, and a list becomes JSON text."""
    if isinstance(cell, int):
        return cell if abs(cell) < 2**63 else as_text(cell)
    return cell if isinstance(cell, float | date | time) else as_text(cell) or None


_CELLS = {"xlsx": _sheet_cell, "parquet": _typed_cell, "jsonl": _typed_cell}
