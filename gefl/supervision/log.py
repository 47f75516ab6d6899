"""A study's log: a header, then one JSON line for each answer. Lines are only ever added."""

import os
from collections.abc import Collection
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator

from gefl.supervision.answers import (
    BaseAnswer,
    FileHeader,
    as_line,
    parse_answers,
    parse_header,
    split_lines,
)
from gefl.support.atomic import write_atomically
from gefl.support.errors import GeflError

MAX_BYTES = 64 * 2**20

Kind = Literal["word", "document"]


class Header(FileHeader, frozen=True):
    """The first line of a log: who labelled which documents."""

    format: Literal["gefl-labelling-log"] = "gefl-labelling-log"
    dataset: str
    documents_digest: str
    """Of the texts that document numbers refer to."""
    classes: tuple[str, ...]
    annotator: str
    simulated: bool = False
    length: int | None = Field(default=None, ge=1)
    """How many words, and documents, the study asks about; None where that was not recorded."""


class Answer(BaseAnswer, frozen=True):
    """The label that one word or document was given, and how long that took."""

    kind: Kind
    item: str | int
    """The word, or the document's number, from 0."""
    label: str | None
    """None for a discard."""
    seconds: float = Field(ge=0)

    @model_validator(mode="after")
    def _item_suits_kind(self) -> Self:
        if isinstance(self.item, str) != (self.kind == "word"):
            raise ValueError("a word is text, and a document is a number")
        return self


@dataclass(frozen=True)
class Log:
    """One annotator's answers, in the order in which they were given."""

    header: Header
    answers: tuple[Answer, ...] = ()

    def of_kind(self, kind: Kind) -> list[Answer]:
        return [answer for answer in self.answers if answer.kind == kind]

    def within(self, seconds: float, kinds: Collection[Kind]) -> "Log":
        """The answers of these kinds that fit into `seconds`, which they share."""
        answers = [answer for answer in self.answers if answer.kind in kinds]
        ends = accumulate(answer.seconds for answer in answers)
        return Log(self.header, tuple(answers[: sum(end <= seconds for end in ends)]))

    def labels(self, kind: Kind) -> dict[str | int, str]:
        """Each item's class, by its last answer. Discarded items are left out."""
        latest = {answer.item: answer.label for answer in self.of_kind(kind)}
        return {item: label for item, label in latest.items() if label is not None}

    def seconds(self, kind: Kind) -> float:
        return sum(answer.seconds for answer in self.of_kind(kind))

    def to_bytes(self) -> bytes:
        return b"".join(map(as_line, [self.header, *self.answers]))


def start_log(path: Path, header: Header) -> None:
    """Write a log with no answers."""
    write_atomically(path, Log(header).to_bytes())


def append_answer(path: Path, answer: Answer) -> None:
    """Add an answer to a log, and return once it is on disk."""
    with path.open("r+b") as file:
        file.seek(-1, os.SEEK_END)
        after_torn_line = file.read(1) != b"\n"
        file.write(b"\n" * after_torn_line + as_line(answer))
        file.flush()
        os.fsync(file.fileno())


def read_log(path: Path) -> Log:
    """Read and check a log's file."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise GeflError(f"{path}: over {MAX_BYTES >> 20} MB, the limit for a labelling log.")
        return parse_log(path.read_bytes(), str(path))
    except OSError as error:
        raise GeflError(f"{path}: {error.strerror}. Check the path.") from error


def parse_log(content: bytes, origin: str) -> Log:
    """Check a log's content. Error messages call it `origin`."""
    first, *lines = split_lines(content)
    header = parse_header(first, Header, origin)
    answers = dict(parse_answers(lines, Answer, origin))
    for number, answer in answers.items():
        if answer.label not in (None, *header.classes):
            raise GeflError(
                f"{origin}, line {number}: '{answer.label}' is not among the header's classes. "
                "Mend or remove the line."
            )
    return Log(header, tuple(answers.values()))
