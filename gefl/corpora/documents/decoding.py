"""Bytes become text."""

from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

from gefl.corpora.archive import MAX_DOCUMENT_BYTES
from gefl.corpora.documents.source import DocumentSource
from gefl.support.errors import GeflError
from gefl.support.progress import note

# One single-byte code page only: offered more, chardet reads an English file's café as cafй.
_ENCODINGS = (
    "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32",
    "cp1252", "gb18030", "cp932", "cp949",
)  # fmt: skip
_SAMPLE_BYTES = 2**24
_note_once = cache(note)  # a file is read once for its layout and again for its rows


def decode(content: bytes, encoding: str | None = None) -> str:
    if content.isascii() and not encoding:  # chardet would take seconds over 20,000 such files
        return content.decode()
    return content.decode(encoding or _encoding_of(content), errors="replace")


def read_lines(file: Path, source: DocumentSource) -> Iterator[str]:
    """The lines of `file` with their endings, one at a time."""
    encoding = source.encoding or _encoding_of_file(file, source)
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


def _encoding_of_file(file: Path, source: DocumentSource) -> str:
    with file.open("rb") as binary:
        sample = binary.read(_SAMPLE_BYTES)
    encoding = _encoding_of(sample)
    if not (encoding.lower().startswith("utf") or sample.isascii()):
        _note_once(f"{source}: read as {encoding}. If letters look wrong, give --encoding.")
    return encoding


def _encoding_of(content: bytes) -> str:
    import chardet

    found = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=_SAMPLE_BYTES)
    return found["encoding"] or "utf-8"
