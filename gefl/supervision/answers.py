"""The one format in which answers are stored, by a study and by the page's work mode.

A file is JSON Lines: a header that names its format and version, then a line for each answer.
"""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from gefl.support.errors import GeflError


class FileHeader(BaseModel, frozen=True):
    """A subclass fixes `format`, and gives the newest version that it reads as the default."""

    format: str
    version: int = 1


class BaseAnswer(BaseModel, frozen=True, allow_inf_nan=False):
    """Something was said about an item, usually its class."""

    kind: str
    item: str | int
    label: str | None


AnyHeader = TypeVar("AnyHeader", bound=FileHeader)
AnyAnswer = TypeVar("AnyAnswer", bound=BaseAnswer)


def split_lines(content: bytes) -> list[bytes]:
    """The lines of a file, without any byte-order mark that an editor has added."""
    return content.removeprefix(b"\xef\xbb\xbf").split(b"\n")


def parse_header(line: bytes, schema: type[AnyHeader], origin: str) -> AnyHeader:
    """Read a header, and refuse one of another format or of a newer version."""
    name, newest = (schema.model_fields[field].default for field in ("format", "version"))
    try:
        if (version := FileHeader.model_validate_json(line).version) > newest:
            raise GeflError(f"{origin}: version {version}, from a newer gefl. Upgrade gefl.")
        return schema.model_validate_json(line)
    except ValidationError as error:
        raise GeflError(f"{origin}, line 1: not the header of a {name}. Check the path.") from error


def parse_answers(
    lines: Iterable[bytes], schema: type[AnyAnswer], origin: str, start: int = 2
) -> Iterator[tuple[int, AnyAnswer]]:
    """Yield each answer with its line number. The first of `lines` has the number `start`."""
    for number, line in enumerate(lines, start):
        try:  # A power cut can leave zero bytes at the end of a file.
            yield number, schema.model_validate_json(line.rstrip(b"\0"))
        except ValidationError as error:
            problem = error.errors()[0]["msg"]
            # A blank line, or one torn by a crash before it was acknowledged, is no loss.
            if "EOF while parsing" not in problem:
                raise GeflError(
                    f"{origin}, line {number}: not an answer ({problem}). Mend or remove it."
                ) from error


def as_line(record: BaseModel) -> bytes:
    """Write a header or an answer as JSON. A field that is optional and empty is left out."""
    fields = type(record).model_fields
    empty = {name for name, value in record if value is None and fields[name].default is None}
    return record.model_dump_json(exclude=empty).encode() + b"\n"
