"""The answers file's format, which docs/labelling.md describes.

Version 1 had no header, and only the kinds `word`, `removed word`, `class` and `document`.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import groupby
from typing import Any, Literal

from pydantic import Field

from gefl.annotate.editing.changes import (
    Change,
    ClassAdded,
    ClassDescribed,
    ClassMerged,
    ClassRemoved,
    ClassRenamed,
    DocumentLabelled,
    DocumentSkipped,
    Entry,
    LabelRemoved,
    Repeated,
    Source,
    WordAdded,
    WordRemoved,
    WordSkipped,
)
from gefl.supervision.answers import (
    BaseAnswer,
    FileHeader,
    as_line,
    parse_answers,
    parse_header,
    split_lines,
)
from gefl.supervision.words import Keyword

_NO_CLASS = ""
_REMEMBERED_ENTRIES = 100_000


class _Line(BaseAnswer, frozen=True):
    kind: Literal[
        "word",
        "removed word",
        "class",
        "removed class",
        "renamed class",
        "merged class",
        "description",
        "document",
        "removed label",
        "audit",
    ]
    item: str
    label: str | None = None
    id: str = ""
    details: dict[str, Any] | None = None
    effect: Literal["repeat", "noticed"] | None = None


class _AnswersHeader(FileHeader, frozen=True):
    format: Literal["gefl-answers-file"] = "gefl-answers-file"
    version: int = 2
    classes: dict[str, list[str]] = Field(default_factory=dict)
    undone: list[_Line] | None = None


@dataclass(frozen=True)
class AnswersFile:
    """All that an answers file holds."""

    entries: Sequence[Entry] = ()
    undone: Sequence[Entry] = ()
    """The entries that can be redone. The next one to redo comes last."""
    keywords: Mapping[str, list[str]] = field(default_factory=dict)
    """Each class's keywords when the file was written, by which a renamed class is recognised."""
    version: int = 2

    @classmethod
    def parse(cls, content: bytes, origin: str) -> "AnswersFile":
        """Read either version. `origin` names the file in messages."""
        rows = split_lines(content)
        has_header = b'"format":' in rows[0]
        header = _AnswersHeader(version=1)
        if has_header:
            header = parse_header(rows.pop(0), _AnswersHeader, origin)
        lines = (line for _, line in parse_answers(rows, _Line, origin, start=1 + has_header))
        return cls(_entries(lines), _entries(header.undone or ()), header.classes, header.version)

    def to_bytes(self) -> bytes:
        undone = [line for entry in self.undone for line in _lines(entry)]
        header = _AnswersHeader(classes=dict(self.keywords), undone=undone or None)
        return b"".join([as_line(header), *map(_entry_bytes, self.entries)])


def _entries(lines: Iterable[_Line]) -> list[Entry]:
    """A document with several classes has a line for each, and these become one change."""
    entries = []
    for (entry_id, by_editor), group in groupby(lines, lambda x: (x.id, x.effect == "noticed")):
        changes: list[Change] = []
        for line in group:
            change, previous = _change(line), changes[-1] if changes else None
            if line.effect == "repeat" and isinstance(change, WordAdded | ClassAdded):
                change = Repeated(change)
            match previous, change:
                case DocumentLabelled(key, earlier), DocumentLabelled() if key == change.key:
                    changes[-1] = replace(change, classes=earlier + change.classes)
                case _:
                    changes.append(change)
        entries.append(Entry(entry_id, tuple(changes), by_editor))
    return entries


def _change(line: _Line) -> Change:
    item, label, details = line.item, line.label, line.details or {}
    match line.kind:
        case "word" | "removed word" if label is None:
            return WordSkipped(item)
        case "word":
            return WordAdded(_keyword(line))
        case "removed word":
            return WordRemoved(_keyword(line))
        case "class":
            return ClassAdded(item, details.get("position"), details.get("share"))
        case "removed class":
            return ClassRemoved(item, details.get("position"), details.get("share"))
        case "renamed class":
            return ClassRenamed(item, str(label))
        case "merged class":
            return ClassMerged(item, str(label), details.get("position"))
        case "description":
            return ClassDescribed(str(label), item, details.get("former", ""))
        case "removed label":
            return LabelRemoved(item)
        case kind if label is None:
            return DocumentSkipped(item, in_audit=kind == "audit")
        case kind:
            source: Source = "sampled" if details.get("sampled") else "picked"
            classes = (label,) if label else ()
            return DocumentLabelled(item, classes, "audit" if kind == "audit" else source)


def _keyword(line: _Line) -> Keyword:
    keyword = Keyword(line.item, str(line.label), **line.details or {})
    return keyword._replace(bounds=keyword.bounds and (keyword.bounds[0], keyword.bounds[1]))


@lru_cache(_REMEMBERED_ENTRIES)  # The whole file is written again for every answer.
def _entry_bytes(entry: Entry) -> bytes:
    return b"".join(map(as_line, _lines(entry)))


def _lines(entry: Entry) -> Iterator[_Line]:
    for change in entry.changes:
        effect = "noticed" if entry.by_editor else None
        if isinstance(change, Repeated):
            change, effect = change.change, "repeat"
        kind, item, labels, details = _fields(change)
        details = {name: value for name, value in details.items() if value is not None}
        shared = {"id": entry.id, "details": details or None, "effect": effect}
        for label in labels or [None]:
            yield _Line.model_validate({"kind": kind, "item": item, "label": label} | shared)


def _fields(change: Change) -> tuple[str, str, Sequence[str | None], dict[str, Any]]:
    """The kind, item, labels and details with which a change is written."""
    match change:
        case WordAdded(keyword):
            return "word", keyword.word, [keyword.label], _keyword_details(keyword)
        case WordRemoved(keyword):
            return "removed word", keyword.word, [keyword.label], _keyword_details(keyword)
        case WordSkipped(word):
            return "word", word, [], {}
        case ClassAdded(name, position, share):
            return "class", name, [], {"position": position, "share": share}
        case ClassRemoved(name, position, share):
            return "removed class", name, [], {"position": position, "share": share}
        case ClassRenamed(name, successor):
            return "renamed class", name, [successor], {}
        case ClassMerged(name, successor, position):
            return "merged class", name, [successor], {"position": position}
        case ClassDescribed(name, text, former):
            return "description", text, [name], {"former": former}
        case DocumentLabelled(key, classes, source):
            kind = "audit" if source == "audit" else "document"
            return kind, key, classes or [_NO_CLASS], {"sampled": source == "sampled" or None}
        case DocumentSkipped(key, in_audit):
            return "audit" if in_audit else "document", key, [], {}
        case LabelRemoved(key):
            return "removed label", key, [], {}
    raise TypeError(change)


def _keyword_details(keyword: Keyword) -> dict[str, Any]:
    defaults = Keyword._field_defaults.items()
    return {name: value for name, usual in defaults if (value := getattr(keyword, name)) != usual}
