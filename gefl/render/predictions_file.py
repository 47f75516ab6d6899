"""Predictions as CSV that is safe to open in a spreadsheet or show in a terminal."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import BinaryIO, NamedTuple

import polars as pl

from gefl.corpora.documents import Documents
from gefl.model.text_model import NO_LABEL, Predictions, TextModel
from gefl.support.spreadsheet import inert

_DECIMALS = 6


class Tally(NamedTuple):
    documents: int
    unknown: int
    """Documents with no known word."""
    unsure: int
    """Other documents, left unlabelled for too little confidence."""


def write_predictions(
    model: TextModel, batches: Iterable[Documents], file: BinaryIO, min_confidence: float = 0
) -> Tally:
    """One row for each document, written as each batch arrives."""
    done = unknown = unlabelled = 0
    for batch, predictions in _predicted(model, batches):
        labels = predictions.labels(min_confidence)
        rows = _rows(batch, predictions, labels)
        file.write(rows.write_csv(include_header=not done, float_precision=_DECIMALS).encode())
        done += len(batch)
        unknown += int((~predictions.known).sum())
        unlabelled += labels.count(NO_LABEL)
    return Tally(done, unknown, unlabelled - unknown)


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


def _rows(batch: Documents, predictions: Predictions, labels: list[str]) -> pl.DataFrame:
    columns = {
        "id": inert(batch.ids),
        "label": inert(labels),
        "confidence": pl.Series(predictions.confidence),
    }
    for name, probabilities in zip(predictions.classes, predictions.probabilities.T, strict=True):
        columns[f"p_{name}"] = pl.Series(probabilities)
    for name, cells in batch.columns:
        heading = inert([name])[0]
        while heading in columns:
            heading = f"input_{heading}"
        columns[heading] = inert(cells)
    return pl.DataFrame(columns)
