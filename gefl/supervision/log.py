"""A study's log: a header, then one JSON line for each answer. Lines are only ever added."""

import os
from dataclasses import dataclass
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
    header: Header
    answers: tuple[Answer, ...] = ()

    def of_kind(self, kind: Kind, within_seconds: float | None = None) -> list[Answer]:
        """Words and documents each have their own clock, which starts at zero."""
        answers, elapsed = [], 0.0
        for answer in self.answers:
            if answer.kind == kind:
                elapsed += answer.seconds
                if within_seconds is not None and elapsed > within_seconds:
                    break
                answers.append(answer)
        return answers

    def labels(self, kind: Kind, within_seconds: float | None = None) -> dict[str | int, str]:
        """Each item's class, by its last answer. Discarded items are left out."""
        latest = {answer.item: answer.label for answer in self.of_kind(kind, within_seconds)}
        return {item: label for item, label in latest.items() if label is not None}

    def seconds(self, kind: Kind) -> float:
        return sum(answer.seconds for answer in self.of_kind(kind))

    def to_bytes(self) -> bytes:
        return b"".join(map(as_line, [self.header, *self.answers]))


def start_log(path: Path, header: Header) -> None:
    write_atomically(path, Log(header).to_bytes())


def append_answer(path: Path, answer: Answer) -> None:
    """Returns once the answer is on disk."""
    with path.open("r+b") as file:
        file.seek(-1, os.SEEK_END)
        after_torn_line = file.read(1) != b"\n"
        file.write(b"\n" * after_torn_line + as_line(answer))
        file.flush()
        os.fsync(file.fileno())


def read_log(path: Path) -> Log:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise GeflError(f"{path}: over {MAX_BYTES >> 20} MB, the limit for a labelling log.")
        return parse_log(path.read_bytes(), str(path))
    except OSError as error:
        raise GeflError(f"{path}: {error.strerror}. Check the path.") from error


def parse_log(content: bytes, origin: str) -> Log:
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
