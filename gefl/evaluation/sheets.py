"""Sheets of documents for a person to label, and finding their rows again among the documents.

A sheet comes back from a spreadsheet program, which may have sorted its rows, turned its ids into
numbers, or lost the characters that its encoding lacks.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gefl.corpora.documents import DocumentSource, as_text, read_batches
from gefl.supervision.labels import SOURCE_COLUMN
from gefl.support.spreadsheet import Columns, as_typed
from gefl.text.digests import DIGESTED_CHARACTERS, text_digest

KEY_COLUMN = "key"

_SHOWN_CHARACTERS = DIGESTED_CHARACTERS * 3 // 2  # This fits in a workbook's cell.
_LETTERS = re.compile("[A-Za-z]").findall
_KEY = re.compile(r"k(\w{16})-(\w{6})-(\w{6})(?:-(\w{6})-(\w{4})-([0-9a-f]{1,4})-([0-9a-f]{1,9}))?")


class AuditKey(NamedTuple):
    """What an audit sheet records of how a row was drawn.

    Version 1 of the sheet has the first three fields. Version 2 adds the rest if the sample is
    stratified.
    """

    text: str
    """A digest of the row's text."""
    documents: str
    """A digest of all the documents."""
    model: str
    """A digest of the model."""
    design: str = ""
    """A digest of the division into strata; blank in a simple random sample."""
    focus: str = ""
    """A digest of the name of the class that was sampled for."""
    stratum: int = 0
    stratum_size: int = 0

    def __str__(self) -> str:
        # With a letter first, no spreadsheet takes the key for a number.
        simple = f"k{self.text}-{self.documents}-{self.model}"
        strata = f"-{self.design}-{self.focus}-{self.stratum:x}-{self.stratum_size:x}"
        return simple + strata if self.design else simple

    @classmethod
    def parse(cls, cell: str) -> "AuditKey | None":
        """The key in a cell, or None if it holds none."""
        if not (match := _KEY.fullmatch(cell.strip().lower())):
            return None
        text, documents, model, design, focus, stratum, size = match.groups("")
        numbers = int(stratum or "0", 16), int(size or "0", 16)
        return cls(text, documents, model, design, focus, *numbers)


class SheetRow(NamedTuple):
    """One row of a sheet, as it was saved."""

    id: str
    text: str
    label: str
    """Blank if the row has not been answered."""
    key: AuditKey | None
    written: str
    """The text with anything that looks like HTML still in it."""
    source: str = ""
    """The cell under `answer_source`, which says how the document came to be labelled."""


@dataclass(frozen=True)
class Sheet:
    """A sheet that has been filled in, wholly or in part."""

    name: str
    rows: list[SheetRow]

    @property
    def is_audit(self) -> bool:
        """Whether `gefl audit` drew it. An audit's answers must never be trained on."""
        return any(row.key for row in self.rows)

    @property
    def is_marked(self) -> bool:
        """Whether it has a column that only gefl writes: the keys, or the answers' sources."""
        return any(row.key or row.source for row in self.rows)

    def positions(
        self, ids: Sequence[str], texts: Sequence[str], digests: Sequence[str] = ()
    ) -> list[int | None]:
        """Find each row among some documents.

        A row is known by its text, since ids need not be unique. Among copies of that text it takes
        the one with its id, or else one that no other row has taken. Two rows with the same text
        and id are one row that was pasted twice.

        Args:
            ids: Each document's id.
            texts: Each document's text.
            digests: The `text_digest` of each text, if the caller has them already.

        Returns:
            Each row's position among the documents, or None if it is not one of them.
        """
        rows = self._with_texts_restored(ids, texts)
        candidates = [
            [text_digest(row.written), text_digest(row.text), row.key.text if row.key else ""]
            for row in rows
        ]
        sought = set().union(*candidates)
        copies: defaultdict[str | None, list[int]] = defaultdict(list)
        for position, text in enumerate(digests or map(text_digest, texts)):
            if text in sought:
                copies[text].append(position)
        names = [
            (next((text for text in own if text in copies), None), _plain_id(row.id))
            for row, own in zip(rows, candidates, strict=True)
        ]
        by_id = {(text, _plain_id(ids[at])): at for text in copies for at in reversed(copies[text])}
        found = {name: by_id[name] for name in names if name in by_id}
        taken = set(found.values())
        free = {text: (at for at in own if at not in taken) for text, own in copies.items()}
        for name in names:
            if (own := name[0]) and name not in found:
                found[name] = next(free[own], copies[own][0])
        return [found.get(name) for name in names]

    def _with_texts_restored(self, ids: Sequence[str], texts: Sequence[str]) -> list[SheetRow]:
        """A row that has no key, and whose text was garbled in saving, is known by its id."""
        if all(row.key for row in self.rows):
            return self.rows
        text_of = dict(zip(map(_plain_id, ids), texts, strict=True))
        originals = (text_of.get(_plain_id(row.id), "") for row in self.rows)
        return [
            row._replace(text=text) if not row.key and _is_garbled(row.written, text) else row
            for row, text in zip(self.rows, originals, strict=True)
        ]


def blank_sheet(ids: Sequence[str], texts: Sequence[str]) -> Columns:
    """The columns of a sheet to be filled in: id, text and a blank label."""
    shown = [text[:_SHOWN_CHARACTERS] for text in texts]
    return {"id": list(ids), "text": shown, "label": [""] * len(ids)}


def read_sheet(source: DocumentSource) -> Sheet:
    """Read a sheet, or any other file of labelled documents.

    Args:
        source: The file. Its columns are found as for any documents, unless it names them.
    """
    rows: list[SheetRow] = []
    for batch in read_batches(source, with_labels=True, with_columns=True):
        columns = {name.strip().casefold(): cells for name, cells in batch.columns}
        keys = [AuditKey.parse(str(cell)) for cell in columns.get(KEY_COLUMN, [""] * len(batch))]
        sources = [
            as_text(c).strip().casefold() for c in columns.get(SOURCE_COLUMN, [""] * len(batch))
        ]
        written = as_typed(batch.written)
        rows += map(SheetRow, batch.ids, batch.texts, batch.labels, keys, written, sources)
    return Sheet(str(source), rows)


def _plain_id(name: str) -> str:
    """A spreadsheet drops the leading zeros of an id that looks like a number."""
    return name.strip().lstrip("0")


def _is_garbled(saved: str, text: str) -> bool:
    """Whether `saved` could be `text` with its characters beyond ASCII replaced or misread."""
    text = text[:_SHOWN_CHARACTERS]
    if text.isascii() or (letters := _LETTERS(text)) != _LETTERS(saved):
        return False
    # Any two Chinese texts have the same ASCII letters, so there the question marks must show.
    return len(letters) > len(text) / 2 or ("?" in saved and saved.isascii())
