"""Bytes become text."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from gefl.corpora.archive import MAX_DOCUMENT_BYTES
from gefl.corpora.documents.source import DocumentSource
from gefl.support.errors import GeflError

# Left to choose among all code pages, a detector takes short Western texts for Baltic or Russian.
_ENCODINGS = (
    "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32",
    "cp1252", "gb18030", "cp932", "cp949",
)  # fmt: skip
_BLOCK_BYTES = 2**16


def decode(content: bytes, encoding: str | None = None) -> str:
    return content.decode(encoding or _encoding_of(content), errors="replace")


def read_lines(file: Path, source: DocumentSource) -> Iterator[str]:
    """The lines of `file` with their endings, one at a time."""
    encoding = source.encoding or _encoding_of(_telling_block(file))
    number = 0
    try:
        with file.open(encoding=encoding, newline="") as text:
            for number, line in enumerate(iter(partial(text.readline, MAX_DOCUMENT_BYTES), ""), 1):
                if len(line) == MAX_DOCUMENT_BYTES:
                    raise GeflError(
                        f"{source}, line {number}: over {MAX_DOCUMENT_BYTES >> 20} MB, the limit "
                        "for one document. Split it."
                    )
                yield line.removeprefix("\ufeff")
    except UnicodeError as error:
        raise GeflError(
            f"{source}, from line {number + 1} on: not all of it is {encoding} text. "
            "Save it as UTF-8, or name its encoding with --encoding."
        ) from error


def _telling_block(file: Path) -> bytes:
    """The first block that is not plain ASCII, which would say nothing of the encoding."""
    with file.open("rb") as binary:
        blocks = iter(partial(binary.read, _BLOCK_BYTES), b"")
        return next((block for block in blocks if not _is_plain(block)), b"")


def _is_plain(content: bytes) -> bool:
    return content.isascii() and b"\0" not in content


def _encoding_of(content: bytes) -> str:
    if _is_plain(content):  # asking about each of 20,000 such files would take seconds
        return "utf-8"
    import chardet

    found = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content))
    return found["encoding"] or "utf-8"
