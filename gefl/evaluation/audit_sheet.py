"""The sheet of an audit: a random sample for a person to label, and their answers read back.

Each row's key records its stratum and that stratum's size. So the answers can be weighted without
the model or the column that the sheet was drawn for, and can audit any model.
"""

from collections import Counter
from collections.abc import Callable
from difflib import get_close_matches
from pathlib import Path
from unicodedata import normalize

import numpy as np

from gefl.corpora.documents import DocumentSource
from gefl.evaluation.audit import Answers
from gefl.evaluation.population import Population
from gefl.evaluation.rare_class import score_bands
from gefl.evaluation.sheets import KEY_COLUMN, AuditKey, Sheet, blank_sheet, read_sheet
from gefl.model.text_model import TextModel
from gefl.supervision.knowledge import SEPARATOR, classes_in
from gefl.supervision.labels import labels_as_written
from gefl.support.arrays import Array
from gefl.support.cache import digest
from gefl.support.errors import GeflError
from gefl.support.spreadsheet import Columns

_MISSPELT = 0.8


def draw_rows(strata: Array, size: int, seed: int | np.random.Generator) -> Array:
    """Draw a random sample evenly from each stratum, for as long as it has documents.

    The strata take turns in random order, so the first rows of a sample are such a sample too.

    Args:
        strata: Each document's stratum, by number.
        size: How many to draw. A larger sample with the same seed starts with the smaller one.
        seed: Which sample to draw.
    """
    lots, places_in_turn = np.random.default_rng(seed).random((2, len(strata)))
    order = np.lexsort([lots, strata])
    turns = np.arange(len(order)) - np.searchsorted(strata[order], strata[order])
    order, turns = order[turns < size], turns[turns < size]
    return order[np.lexsort([places_in_turn[order], turns])[:size]]


def draw_sheet(
    model: TextModel, population: Population, size: int, seed: int, focus: str | None = None
) -> Columns:
    """Draw a sheet, which shows nothing of the model's labels.

    Args:
        model: The model to be audited.
        population: The documents. If they are grouped, the sheet is drawn evenly over the groups.
        size: How many to draw.
        seed: Which sample to draw.
        focus: A class whose likely documents are to be drawn more often.
    """
    strata = np.zeros(len(population.ids), int)
    if focus:
        auditor, scores = population.predict(model, focus)
        strata = score_bands(scores, auditor.is_given(focus))
    if grouping := population.grouping:
        strata = strata * len(grouping.names) + grouping.numbers
    sizes = np.bincount(strata)
    design = digest(strata)[:6] if np.count_nonzero(sizes) > 1 else ""
    drawn_for = _documents_digest(population), _model_digest(model), design, _class_digest(focus)
    rows = draw_rows(strata, size, seed).tolist()
    keys = [
        AuditKey(population.digests[row], *drawn_for, strata[row], sizes[strata[row]])
        for row in rows
    ]
    ids, texts = ([own[row] for row in rows] for own in (population.ids, population.texts))
    return {**blank_sheet(ids, texts), KEY_COLUMN: list(map(str, keys))}


def read_audit_sheet(path: Path) -> Sheet:
    """Read a sheet by the names that its columns were written with."""
    return read_sheet(DocumentSource(path, text_columns=("text",), label_column="label"))


def focus_of(sheet: Sheet, model: TextModel) -> str | None:
    """The class that a sheet was drawn for, if it was and the model has that class."""
    digests = {row.key.focus for row in sheet.rows if row.key}
    return next((name for name in model.classes if _class_digest(name) in digests), None)


def read_answers(
    sheet: Sheet, model: TextModel, population: Population, warn: Callable[[str], None]
) -> Answers:
    """Match a filled-in sheet to the documents that it was drawn from, and weight its answers.

    Args:
        sheet: The sheet. Its rows may have been sorted, and its ids or texts altered in saving.
        model: The model to audit, whose classes the labels name.
        population: The documents, in any order.
        warn: Takes each remark on the sheet.
    """
    label_of = _classes_meant(sheet, model, warn)
    positions = _positions(sheet, population)
    _check_origin(sheet, model, population, warn)
    labels: dict[int, str] = {}
    for row, position in zip(sheet.rows, positions, strict=True):
        if row.label and labels.setdefault(position, label_of[row.label]) != label_of[row.label]:
            raise GeflError(
                f"{sheet.name}: id {row.id} is there twice, with different labels. Remove one row."
            )
    if blank := len(set(positions)) - len(labels):
        hint = " Write none for a document of no class." if model.multi_label else ""
        warn(
            f"{sheet.name}: {blank:,} of {len(set(positions)):,} rows have no label and are left "
            f"out. The figures hold unless rows were skipped for being hard.{hint}"
        )
    keys = {
        at: row.key for row, at in zip(sheet.rows, positions, strict=True) if row.key and row.label
    }
    answered = Counter(key.stratum for key in keys.values())
    # Copies that have lost their ids can leave a stratum with more answers than documents.
    weights = {
        at: max(key.stratum_size / answered[key.stratum], 1)
        for at, key in keys.items()
        if key.design
    }
    return Answers(labels, len(population.ids), weights)


def _classes_meant(sheet: Sheet, model: TextModel, warn: Callable[[str], None]) -> dict[str, str]:
    """A slip of the keyboard is refused, since it would count as an error of the model."""
    written = {row.label for row in sheet.rows if row.label}
    if not written:
        raise GeflError(f"{sheet.name} has no label yet. Fill in its label column, and save it.")
    spellings = {_folded(name): name for name in model.classes}

    def respelled(name: str) -> str:
        near = get_close_matches(_folded(name), spellings, 1, _MISSPELT)
        if near and _folded(name) not in spellings:
            raise GeflError(
                f"{sheet.name}: '{name}' is not a class. Did you mean '{spellings[near[0]]}'? "
                "Correct it, or give a class that the model lacks a clearly different name."
            )
        return spellings.get(_folded(name), normalize("NFKC", name))

    meant = {
        label: SEPARATOR.join(map(respelled, classes_in(label, model.multi_label))) or label
        for label in sorted(written)
    }
    label_of = labels_as_written(
        {*meant.values()}, model.words, model.multi_label, sheet.name, warn
    )
    return {label: label_of[own] for label, own in meant.items()}


def _folded(name: str) -> str:
    """A name without differences of case, of character width, or in how accents are encoded."""
    return normalize("NFKC", name).casefold()


def _positions(sheet: Sheet, population: Population) -> list[int]:
    found = sheet.positions(population.ids, population.texts, population.digests)
    if lost := [row.id for row, at in zip(sheet.rows, found, strict=True) if at is None]:
        raise GeflError(
            f"{sheet.name}: {len(lost):,} of its {len(found):,} rows are not among these "
            f"documents, such as id {lost[0]}. Give the documents that it was drawn from, with the "
            "same options."
        )
    return [at for at in found if at is not None]


def _check_origin(
    sheet: Sheet, model: TextModel, population: Population, warn: Callable[[str], None]
) -> None:
    keys = [row.key for row in sheet.rows if row.key]
    designs = {row.key.design if row.key else "" for row in sheet.rows if row.label}
    if len(designs) > 1:
        raise GeflError(
            f"{sheet.name} mixes rows that were drawn in different ways, or some have lost their "
            "keys. Rows drawn with --class or --by go only with rows of the same model and options."
        )
    if not keys:
        warn(
            f"{sheet.name} has no '{KEY_COLUMN}' column, so it is taken on trust as a simple "
            "random sample of these documents. If it was drawn with --class or --by, the figures "
            "are wrong without that column."
        )
    if {key.documents for key in keys} - {_documents_digest(population)}:
        slight = (
            f" If the change is too slight to matter, delete the sheet's '{KEY_COLUMN}' column."
        )
        raise GeflError(
            f"{sheet.name} was drawn from other documents: some have since been added, removed or "
            "changed, so it is no random sample of these. Give the original ones, or draw again."
            + ("" if any(designs) else slight)
        )
    if {key.model for key in keys} - {_model_digest(model)}:
        warn(
            f"{sheet.name} was drawn for another model. The figures are for this one. They flatter "
            "it if you chose its words by reading these rows: then draw again with another --seed."
        )


def _documents_digest(population: Population) -> str:
    """A digest of all the texts, whatever their order."""
    return f"{sum(int(text, 16) for text in population.digests) % 16**6:06x}"


def _model_digest(model: TextModel) -> str:
    """A digest of the weights as a model file stores them, so that saving changes nothing."""
    return digest(np.asarray(model.scorer.linear.weights, np.float32))[:6]


def _class_digest(name: str | None) -> str:
    return digest(name.encode(errors="replace"))[:4] if name else "none"
