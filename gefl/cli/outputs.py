"""Where a command may write: never over an input, nor over a file of another kind."""

import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Literal
from zipfile import BadZipFile, ZipFile

from gefl.corpora.documents import (
    NOT_DOCUMENTS,
    STDIN,
    DocumentSource,
    as_text,
    delimited_rows,
    sheet_rows,
)
from gefl.support.atomic import atomic_file
from gefl.support.errors import GeflError
from gefl.support.spreadsheet import Columns, TableFormat, write_table

Kind = Literal["model", "predictions file", "blank audit sheet", "picture"]

_NOT_TABLES = {*NOT_DOCUMENTS, ".json", ".pq", ".tab", ".xlsm", ".html", ".py"} - {".csv", ".xlsx"}


def check_output(out: Path, kind: Kind, *inputs: Path | None) -> None:
    """Refuse an output path that would cost the user a file. Call it before the work starts.

    Args:
        out: The path to write, or - for standard output.
        kind: What will be written. It may replace only an empty file or one of its own kind.
        inputs: The files and folders that the command reads.
    """
    refuse_to_overwrite(out, *inputs)
    is_table = kind in ("predictions file", "blank audit sheet")
    if out == STDIN and not is_table:
        raise GeflError(f"A {kind} is not written to standard output. Give a file name.")
    is_taken = not _is_stream(out) and out.is_file() and out.stat().st_size
    if is_taken and not _is_of_kind(out, kind):
        raise GeflError(f"{out} exists and is not a {kind}. Remove it, or choose another name.")
    if is_table and out.suffix.lower() in _NOT_TABLES:
        raise GeflError(f"{out}: a {kind} is CSV or a workbook. End the name in .csv or .xlsx.")


def refuse_to_overwrite(out: Path, *inputs: Path | None) -> None:
    """An output may not replace an input under any name, nor land among a folder's documents."""
    for path in filter(None, inputs if out != STDIN else ()):
        if _is_same_file(out, path):
            raise GeflError(f"{out} is an input, which would be lost. Choose another name.")
        is_inside = path.is_dir() and out.resolve().is_relative_to(path.resolve())
        if is_inside and not out.name.lower().endswith(NOT_DOCUMENTS):
            raise GeflError(f"{out} is among the documents of {path}. Choose another place.")


def table_format(out: Path) -> TableFormat:
    return "stream" if _is_stream(out) else "xlsx" if out.suffix.lower() == ".xlsx" else "csv"


def save_table(parts: Iterable[Columns], out: Path) -> None:
    """Write a table whole or not at all: as a workbook if `out` ends in .xlsx, else as CSV."""
    with output_file(out) as file:
        write_table(parts, file, table_format(out))


@contextmanager
def output_file(out: Path) -> Iterator[BinaryIO]:
    if out != STDIN:
        with atomic_file(out) as file:
            yield file
    elif isinstance(sys.stdout.buffer, io.FileIO):  # python -u, where a short write is no error
        with os.fdopen(sys.stdout.fileno(), "wb", closefd=False) as file:
            yield file
    else:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()


def _is_stream(out: Path) -> bool:
    return out == STDIN or out.parent.as_posix() in ("/dev", "/dev/fd")


def _is_same_file(out: Path, path: Path) -> bool:
    with suppress(OSError):
        read = os.fstat(sys.stdin.fileno()) if path == STDIN else path.stat()
        return out.is_file() and os.path.samestat(out.stat(), read)
    return False


def _is_of_kind(path: Path, kind: Kind) -> bool:
    try:
        return _RECOGNISERS[kind](path)
    except (GeflError, BadZipFile, OSError):
        return False


def _is_model(path: Path) -> bool:
    if path.suffix == ".gefl":  # even a damaged one
        return True
    with ZipFile(path) as archive:
        return "model.json" in archive.namelist()


def _is_predictions(path: Path) -> bool:
    header = next(_rows(path), [])
    return header[:3] == ["id", "label", "confidence"] and "".join(header[3:]).startswith("p_")


def _is_blank_sheet(path: Path) -> bool:
    """A sheet with a label in it holds somebody's work."""
    header = next(rows := _rows(path), [])
    if header[:3] != ["id", "text", "label"]:
        return False
    return not any("".join(row[2:3]).strip() for row in rows)


def _is_picture(path: Path) -> bool:
    with path.open("rb") as file:  # it signs a PNG or SVG at the start, and a PDF at the end
        start = file.read(2**16)
        file.seek(max(path.stat().st_size - 2**16, 0))
        return b"matplotlib.org" in start + file.read()


def _rows(path: Path) -> Iterator[list[str]]:
    read = sheet_rows if table_format(path) == "xlsx" else delimited_rows
    return (list(map(as_text, row)) for _, row in read(path, DocumentSource(path)))


_RECOGNISERS: dict[Kind, Callable[[Path], bool]] = {
    "model": _is_model,
    "predictions file": _is_predictions,
    "blank audit sheet": _is_blank_sheet,
    "picture": _is_picture,
}
