"""Where documents are, what the user has said about them, and how their bytes become text."""

import errno
import gzip
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import BinaryIO

from gefl.corpora.archive import MAX_DOCUMENT_BYTES, MAX_EXPANSION, expansion_allowance
from gefl.corpora.sources import SOURCES, SUBSETS
from gefl.support.errors import GeflError
from gefl.support.progress import note

STDIN = Path("-")

_SAMPLE_BYTES = 2**24


@dataclass(frozen=True)
class DocumentSource:
    """Where to read documents, and how. Whatever is left out is found from the file.

    Args:
        path: A file, folder or archive, the name of a corpus, or - for standard input.
        text_columns: The columns to join into each text, by name or by number from 1.
        id_column: The column of ids, if it is not named `id`.
        label_column: The column of labels, if it is not named `label`, `class` or `category`.
        format: csv, tsv, xlsx, jsonl, parquet, lines, single, mbox or files.
        has_header: Whether the first row names the columns. By default there is a header, perhaps
            below a title, and one that reads like a document is an error.
        sheet: The sheet of a workbook, or the list in a JSON object, if there are several.
        encoding: The file's encoding, such as cp1250.
        split: 'paragraph' makes each paragraph a document, with an id such as `notes.txt#para3`.
    """

    path: Path
    text_columns: tuple[str, ...] = ()
    id_column: str | None = None
    label_column: str | None = None
    format: str | None = None
    has_header: bool | None = None
    sheet: str | None = None
    encoding: str | None = None
    split: str | None = None

    def __post_init__(self) -> None:
        if self.split not in (None, "paragraph"):
            raise GeflError(f"Documents cannot be split by '{self.split}', only by 'paragraph'.")
        try:
            "a".encode(self.encoding or "utf-8")
        except LookupError as error:
            raise GeflError(
                f"No encoding is named '{self.encoding}'. Give a name such as utf-8 or cp1250."
            ) from error

    def __str__(self) -> str:
        return "standard input" if self.path == STDIN else str(self.path)

    @property
    def is_corpus(self) -> bool:
        """Whether the path is the name of a corpus. A file or folder of that name comes first."""
        return str(self.path) in SOURCES | SUBSETS and not self.path.exists()


@contextmanager
def local_file(source: DocumentSource) -> Iterator[Path]:
    """The source as a file that can be read twice: once for its layout and once for its rows."""
    path = source.path
    try:
        if path != STDIN and (path.is_dir() or (path.is_file() and not _is_gzipped(path))):
            yield path
            return
        with TemporaryDirectory(prefix="gefl-", ignore_cleanup_errors=True) as folder:
            with (copy := Path(folder, "copy")).open("wb") as file:
                _copy(source, file)
            yield copy
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise GeflError(f"{source}: damaged, or not a gzip file. Get a new copy.") from error
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT):
            raise GeflError(
                f"{source}: no room for a copy in {gettempdir()}. Free some, or set TMPDIR."
            ) from error
        raise GeflError(f"{source}: {error.strerror or error}. Check the path.") from error


def _is_gzipped(path: Path) -> bool:
    """Archives aside, which are unpacked as they are read."""
    name = path.name.lower()
    return name.endswith(".gz") and not name.endswith((".tar.gz", ".gtar.gz"))


def _copy(source: DocumentSource, copy: BinaryIO) -> None:
    if source.path == STDIN:
        shutil.copyfileobj(sys.stdin.buffer, copy)
    elif not _is_gzipped(source.path):
        with source.path.open("rb") as pipe:
            shutil.copyfileobj(pipe, copy)
    else:
        allowance = expansion_allowance(source.path.stat().st_size)
        with gzip.open(source.path) as packed:
            while block := packed.read(2**20):
                copy.write(block)
                if copy.tell() > allowance:
                    raise GeflError(
                        f"{source}: unpacks to over {MAX_EXPANSION} times its size, the limit. "
                        "If you trust it, unpack it first."
                    )


def encoding_of(content: bytes) -> str:
    """The encoding that chardet finds."""
    # On 20,000 plain ASCII files, chardet would take seconds.
    if content.isascii() and b"\0" not in content:
        return "utf-8"
    import chardet

    found = chardet.detect(
        content,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        prefer_superset=True,
        max_bytes=_SAMPLE_BYTES,
    )
    return found["encoding"] or "utf-8"


def is_code_page(encoding: str) -> bool:
    """A code page can only be guessed at, so the user is told of it."""
    return not encoding.lower().startswith("utf")


def decode(content: bytes, encoding: str | None = None) -> str:
    """The text of `content`, in the encoding given or else the one detected."""
    return content.decode(encoding or encoding_of(content), errors="replace")


def with_encoding(file: Path, source: DocumentSource) -> DocumentSource:
    """The source with its encoding settled, as `read_lines` needs it."""
    if source.encoding:
        return source
    with file.open("rb") as binary:
        encoding = encoding_of(binary.read(_SAMPLE_BYTES))
    if is_code_page(encoding):
        note(f"{source}: read as {encoding}. If letters look wrong, give --encoding.")
    return replace(source, encoding=encoding)


def read_lines(file: Path, source: DocumentSource) -> Iterator[str]:
    """The lines of `file` with their endings, one at a time."""
    number = 0
    try:
        with file.open(encoding=source.encoding, newline="") as text:
            for number, line in enumerate(iter(partial(text.readline, MAX_DOCUMENT_BYTES), ""), 1):
                if len(line) == MAX_DOCUMENT_BYTES:
                    raise GeflError(
                        f"{source}, line {number}: over {MAX_DOCUMENT_BYTES >> 20} MB, the limit "
                        "for one document. Split it."
                    )
                yield line.removeprefix("\ufeff")
    except UnicodeError as error:
        raise GeflError(
            f"{source}, from line {number + 1} on: not all of it is {source.encoding} text. "
            "Save it as UTF-8, or name its encoding with --encoding."
        ) from error
