"""The sheet of an audit: a random sample for a person to label, and their answers read back.

The sample depends on the documents and the seed alone, so its labels can audit any model.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np

from gefl.corpora.documents import Documents, DocumentSource, read_batches
from gefl.evaluation.audit import Audit, Auditor
from gefl.model.text_model import TextModel
from gefl.supervision.knowledge import classes_in
from gefl.supervision.labels import labels_as_written
from gefl.support.cache import digest
from gefl.support.errors import GeflError
from gefl.support.spreadsheet import Columns
from gefl.text.digests import DIGESTED_CHARACTERS, text_digest

_KEY = "key"
_SHOWN_CHARACTERS = DIGESTED_CHARACTERS * 3 // 2
_MISSPELT = 0.8


class _Key(NamedTuple):
    """Digests of a row's text, and of all the documents and the model that it was drawn for."""

    text: str = ""
    documents: str = ""
    model: str = ""

    def __str__(self) -> str:
        return "k" + "-".join(self)  # with a letter first, no spreadsheet takes it for a number

    @classmethod
    def read(cls, cell: str) -> "_Key":
        parts = cell.strip().lower().removeprefix("k").split("-")
        return cls(*parts) if len(parts) == len(cls._fields) else cls()


class _Row(NamedTuple):
    id: str
    text: str
    label: str
    key: _Key


def draw_sheet(model: TextModel, batches: Iterable[Documents], size: int, seed: int) -> Columns:
    """A simple random sample, in random order, with nothing of the model's answers.

    Args:
        model: The model to be audited.
        batches: All the documents.
        size: How many to draw. A larger sample with the same seed starts with the smaller one.
        seed: Which sample to draw.
    """
    rng, total = np.random.default_rng(seed), 0
    drawn: list[tuple[float, str, str]] = []
    for batch in batches:
        lots = rng.random(len(batch))
        lowest = [(lots[row], batch.ids[row], batch.texts[row]) for row in np.argsort(lots)[:size]]
        drawn = sorted(drawn + lowest)[:size]
        total += _sum_of(map(text_digest, batch.texts))
    drawn_for = _short(total), _model_digest(model)
    return {
        "id": [name for _, name, _ in drawn],
        "text": [text[:_SHOWN_CHARACTERS] for *_, text in drawn],
        "label": [""] * len(drawn),
        _KEY: [str(_Key(text_digest(text), *drawn_for)) for *_, text in drawn],
    }


def audit_sheet(
    model: TextModel,
    batches: Iterable[Documents],
    sheet: DocumentSource,
    warn: Callable[[str], None],
    wanted_accuracy: float = 0.9,
) -> Audit:
    """Audit a model against a sheet that has been filled in, wholly or in part.

    Args:
        model: The model to audit.
        batches: The documents that the sheet was drawn from, in any order.
        sheet: The sheet. Its rows may have been sorted, and its ids or texts altered in saving.
        warn: Takes each remark on the sheet.
        wanted_accuracy: What the confidence thresholds are to reach.
    """
    rows = _read(sheet)
    label_of = _classes_meant(rows, model, str(sheet), warn)
    digests: list[str] = []
    predicted, confidence = [], []
    for batch in batches:
        rows = _with_keys(rows, batch)
        predictions = model.predict(batch.texts)
        digests += map(text_digest, batch.texts)
        predicted += predictions.labels()
        confidence.append(predictions.confidence)
    places = _places(rows, digests, str(sheet))
    _check_origin(rows, model, digests, str(sheet), warn)
    labels = _labels_by_place(rows, places, label_of, str(sheet))
    if blank := len(set(places)) - len(labels):
        hint = " Write none for a document of no class." if model.multi_label else ""
        warn(
            f"{sheet}: {blank:,} of {len(set(places)):,} rows have no label and are left out. "
            f"The figures hold unless rows were skipped for being hard.{hint}"
        )
    trained_on = [place for place, text in enumerate(digests) if text in model.labelled_digests]
    auditor = Auditor(
        model.classes, predicted, np.concatenate(confidence), model.multi_label, trained_on
    )
    result = auditor.audit(labels, wanted_accuracy)
    if result.trained_on:
        warn(
            f"{sheet}: the model was trained on the labels of {result.trained_on:,} audited "
            "documents, which count towards the shares alone. If they were picked from this sheet "
            "for being wrong, the rest flatters the model: draw again with another --seed."
        )
    return result


def _read(sheet: DocumentSource) -> list[_Row]:
    rows: list[_Row] = []
    source = replace(sheet, text_columns=("text",), label_column="label")
    for batch in read_batches(source, with_labels=True, with_columns=True):
        columns = {name.strip().casefold(): cells for name, cells in batch.columns}
        keys = map(_Key.read, columns.get(_KEY, [""] * len(batch)))
        rows += map(_Row, batch.ids, batch.texts, batch.labels, keys)
    return rows


def _with_keys(rows: list[_Row], batch: Documents) -> list[_Row]:
    """A row that has lost its key gets that of a document with the same id and ASCII letters."""
    if all(row.key.text for row in rows):
        return rows
    texts = dict(zip(batch.ids, batch.texts, strict=True))

    def with_key(row: _Row) -> _Row:
        if row.key.text or row.id not in texts or _letters(texts[row.id]) != _letters(row.text):
            return row
        return row._replace(key=_Key(text_digest(texts[row.id])))

    return list(map(with_key, rows))


def _letters(text: str) -> list[str]:
    return re.findall("[A-Za-z]", text[:_SHOWN_CHARACTERS])


def _classes_meant(
    rows: Sequence[_Row], model: TextModel, sheet: str, warn: Callable[[str], None]
) -> dict[str, str]:
    """A slip of the keyboard is refused, since it would count as an error of the model."""
    written = {row.label for row in rows if row.label}
    if not written:
        raise GeflError(f"{sheet} has no label yet. Fill in its label column, and save it.")
    spellings = {name.casefold(): name for name in model.classes}
    for label in sorted(written):
        for name in classes_in(label, model.multi_label):
            near = get_close_matches(name.casefold(), spellings, 1, _MISSPELT)
            if near and name.casefold() not in spellings:
                raise GeflError(
                    f"{sheet}: '{name}' is not a class. Did you mean '{spellings[near[0]]}'? "
                    "Correct it, or give a class that the model lacks a clearly different name."
                )
    return labels_as_written(written, model.words, model.multi_label, sheet, warn)


def _places(rows: Sequence[_Row], digests: Sequence[str], sheet: str) -> list[int]:
    """Where each row is among the documents. It goes by its text, as ids need not be unique.

    A text that saving has altered is known by its key. Rows with the same text take successive
    copies of it, unless they have the same id too: then one row was pasted twice.
    """
    wanted = [(text_digest(row.text), row.key.text) for row in rows]
    sought = set().union(*wanted)
    copies = defaultdict(list)
    for place, text in enumerate(digests):
        if text in sought:
            copies[text].append(place)
    found = [next((text for text in either if text in copies), None) for either in wanted]
    if lost := [row.id for row, text in zip(rows, found, strict=True) if text is None]:
        raise GeflError(
            f"{sheet}: {len(lost):,} of its {len(rows):,} rows are not among these documents, such "
            f"as id {lost[0]}. Give the documents that it was drawn from, with the same options."
        )
    taken: dict[str | None, dict[str, int]] = defaultdict(dict)
    for row, either in zip(rows, found, strict=True):
        own, places = taken[either], copies[str(either)]
        own.setdefault(row.id, places[len(own) % len(places)])
    return [taken[text][row.id] for row, text in zip(rows, found, strict=True)]


def _labels_by_place(
    rows: Sequence[_Row], places: Sequence[int], label_of: Mapping[str, str], sheet: str
) -> dict[int, str]:
    labels: dict[int, str] = {}
    for row, place in zip(rows, places, strict=True):
        if row.label and labels.setdefault(place, label_of[row.label]) != label_of[row.label]:
            raise GeflError(
                f"{sheet}: id {row.id} is there twice, with different labels. Remove one row."
            )
    return labels


def _check_origin(
    rows: Sequence[_Row],
    model: TextModel,
    digests: Sequence[str],
    sheet: str,
    warn: Callable[[str], None],
) -> None:
    keys = [row.key for row in rows if row.key.documents]
    if not keys:
        warn(f"{sheet} has no keys, so it is taken on trust as a random sample of these documents.")
    if {key.documents for key in keys} - {_short(_sum_of(digests))}:
        raise GeflError(
            f"{sheet} was drawn from other documents: some have since been added, removed or "
            "changed, so it is no random sample of these. Give the original ones, or draw again. "
            f"If the change is too slight to matter, delete the sheet's '{_KEY}' column."
        )
    if {key.model for key in keys} - {_model_digest(model)}:
        warn(
            f"{sheet} was drawn for another model. The figures are for this one. They flatter it "
            "if you chose its words by reading these rows: then draw again with another --seed."
        )


def _sum_of(digests: Iterable[str]) -> int:
    """A digest of many texts, whatever their order."""
    return sum(int(text, 16) for text in digests)


def _short(total: int) -> str:
    return f"{total % 16**6:06x}"


def _model_digest(model: TextModel) -> str:
    """As a model file stores the weights, so that saving changes nothing."""
    return digest(np.asarray(model.scorer.linear.weights, np.float32))[:6]
