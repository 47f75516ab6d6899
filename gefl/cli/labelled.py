"""Documents with the labels that `--label-column` and `--labelled` give them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from gefl.corpora.documents import DocumentSource, read_documents
from gefl.evaluation.sheets import Sheet, read_sheet
from gefl.supervision.labels import SAMPLED, training_labels
from gefl.supervision.words import Words
from gefl.support.errors import GeflError
from gefl.support.progress import note

_MOSTLY = 0.75


class LabelledDocuments(NamedTuple):
    """The documents of DOCS, and then any that only a file of labelled documents has."""

    ids: list[str]
    texts: list[str]
    labels: dict[int, str]
    """By position."""
    sampled: set[int]
    """The labelled positions that gefl chose."""


def read_labelled(
    source: DocumentSource, files: Sequence[Path], words: Words | None, multi_label: bool
) -> LabelledDocuments:
    """Read the documents and their labels. Of two files that label one document, the later wins.

    Args:
        source: The documents. With `files`, its label column is that of the files.
        files: Sheets, or any other files or folders of labelled documents.
        words: The classes, to which the labels must belong. Labels need them.
        multi_label: Whether a label may name several classes.
    """
    if source.label_column and not files:
        sheets = [read_sheet(source)]
        ids, texts = [row.id for row in sheets[0].rows], [row.text for row in sheets[0].rows]
    else:
        documents = read_documents(replace(source, label_column=None))
        ids, texts = list(documents.ids), list(documents.texts)
        sheets = [_read_file(path, source) for path in files]
    found = LabelledDocuments(ids, texts, {}, set())
    for sheet in sheets:
        assert words
        positions = _positions(sheet, ids, texts) if files else range(len(texts))
        _add(sheet, positions, found, words, multi_label)
    return found


def _read_file(path: Path, documents: DocumentSource) -> Sheet:
    """A sheet of gefl's has its own layout. Any other file is read as the documents are."""
    sheet = None
    if path.suffix.lower() in (".csv", ".xlsx"):
        with suppress(GeflError):
            sheet = read_sheet(DocumentSource(path))
    if sheet and sheet.is_marked:
        return sheet
    try:
        return read_sheet(replace(documents, path=path, id_column=None, format=None, split=None))
    except GeflError:
        # A sheet whose last column was deleted lacks the documents' columns too.
        if sheet:
            return sheet
        raise


def _positions(sheet: Sheet, ids: Sequence[str], texts: Sequence[str]) -> list[int | None]:
    """Where each row is among the documents. In a sheet of gefl's, all of them should be there."""
    positions = sheet.positions(ids, texts)
    strangers = [row for row, at in zip(sheet.rows, positions, strict=True) if at is None]
    if not (strangers and sheet.is_marked):
        return positions
    if all(row.text.strip().casefold() in ("", row.source) for row in sheet.rows):
        raise GeflError(
            f"{sheet.name} has lost its texts, by which its rows are found among the documents. "
            "Put its text column back."
        )
    note(
        f"{sheet.name}: {len(strangers):,} of its {len(sheet.rows):,} rows, such as id "
        f"{strangers[0].id}, are not among the documents, so they are added to them. If that is "
        "not meant, give the same documents and options as before, and leave its texts unchanged."
    )
    return positions


def _add(
    sheet: Sheet,
    positions: Sequence[int | None],
    found: LabelledDocuments,
    words: Words,
    multi_label: bool,
) -> None:
    if sheet.is_audit:
        note(
            f"{sheet.name} is an audit's sheet. It cannot measure a model that has learned from "
            "it, so draw the next audit with another --seed."
        )
    labels = training_labels(
        [row.label for row in sheet.rows], words, sheet.name, note, multi_label
    )
    if not labels:
        note(f"{sheet.name} has no labels yet. Fill in its label column and save it.")
    # A person who passes over many rows has picked the others, whoever drew the sheet.
    asked = [at for at in range(max(labels, default=-1) + 1) if sheet.rows[at].source == SAMPLED]
    is_fair = sum(at in labels for at in asked) >= _MOSTLY * len(asked)
    changed = 0
    for at, (row, position) in enumerate(zip(sheet.rows, positions, strict=True)):
        if position is None:
            position = len(found.texts)
            found.ids.append(row.id)
            found.texts.append(row.text)
        if at in labels:
            changed += found.labels.get(position, labels[at]) != labels[at]
            found.labels[position] = labels[at]
            if is_fair and row.source == SAMPLED:
                found.sampled.add(position)
    if changed:
        note(
            f"{sheet.name} changes {changed:,} labels that were given before. The later ones count."
        )
