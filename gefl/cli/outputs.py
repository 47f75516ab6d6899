"""Where a command may write: never over an input, nor over a file that holds somebody's work.

Each output leaves a receipt in the cache, with a digest of what was written. A later command
replaces the file only if it still matches its receipt. Anything that a person has changed or added
shows in the digest, whatever the format.
"""

import csv
import filecmp
import hashlib
import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Literal
from zipfile import BadZipFile, ZipFile

from gefl.corpora.documents import NOT_DOCUMENTS, STDIN, SUFFIXES
from gefl.supervision.knowledge import classes_in
from gefl.support.atomic import atomic_file, is_device, write_atomically
from gefl.support.cache import cache_folder, digest
from gefl.support.errors import GeflError
from gefl.support.spreadsheet import Columns, TableFormat, as_typed, write_table

Kind = Literal["model", "predictions file", "sheet", "picture", "words file", "summary"]

_ENDINGS: dict[Kind, tuple[str, ...]] = {
    "predictions file": (".csv", ".xlsx", ".parquet", ".jsonl"),
    "sheet": (".csv", ".xlsx"),
    "picture": (".png", ".pdf", ".svg"),
    "words file": (".yaml", ".yml"),
    "summary": (".html", ".htm"),
}
_TABLES = ("predictions file", "sheet")
_TABLE_FORMATS: dict[str, TableFormat] = {".xlsx": "xlsx", ".parquet": "parquet", ".jsonl": "jsonl"}
_KNOWN_ENDINGS = {*NOT_DOCUMENTS, ".py"}.union(*SUFFIXES.values())


@dataclass(frozen=True)
class Output:
    """A path that a command is going to write. `check_output` makes one."""

    path: Path
    kind: Kind

    @property
    def is_stream(self) -> bool:
        return self.path == STDIN or is_device(self.path)

    @property
    def table_format(self) -> TableFormat:
        return "stream" if self.is_stream else _TABLE_FORMATS.get(self.path.suffix.lower(), "csv")

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        """A binary file that takes the path's place, whole, if the block ends without an error."""
        if self.path == STDIN:
            with _standard_output() as file:
                yield file
            return
        with atomic_file(self.path) as file:
            yield file
            file.flush()
            if self._is_taken and not filecmp.cmp(file.name, self.path, shallow=False):
                self.refuse_to_lose_work()  # The file may have been edited while the command ran.
        if not self.is_stream:
            with suppress(GeflError, OSError):  # A read-only cache must not cost the result.
                write_atomically(self._receipt_path, self._receipt())

    def write_text(self, text: str) -> None:
        with self.open() as file:
            file.write(text.encode(errors="replace"))

    def write_table(self, parts: Iterable[Columns]) -> None:
        """Write successive rows under the same headings, in the format that the name ends in."""
        with self.open() as file:
            write_table(parts, file, self.table_format)

    def refuse_to_lose_work(self) -> None:
        """Raise an error unless the path is free, or holds an untouched output of this kind."""
        path = self.path
        if not self._is_taken:
            return
        receipt = b""
        with suppress(OSError):
            receipt = self._receipt_path.read_bytes()
        if self.kind == "model":
            is_safe = _is_model(path)  # Nobody adds to a model, so it needs no receipt.
        elif receipt:
            is_safe = receipt == self._receipt()
        else:  # It may have been written on another machine, or before the cache was cleared.
            is_safe = self.kind == "predictions file" and _holds_only_predictions(path)
        if is_safe:
            return
        reason = f"exists, and is not a {self.kind} that gefl wrote here"
        if receipt.startswith(self.kind.encode()):
            reason = "has been changed since gefl wrote it"
        raise GeflError(f"{path} {reason}. Choose another name, or remove the file first.")

    @property
    def _is_taken(self) -> bool:
        return not self.is_stream and self.path.is_file() and self.path.stat().st_size > 0

    @property
    def _receipt_path(self) -> Path:
        return _receipts_folder() / digest(str(self.path.resolve()))

    def _receipt(self) -> bytes:
        with self.path.open("rb") as file:
            return f"{self.kind} {hashlib.file_digest(file, 'sha256').hexdigest()}".encode()


def check_output(out: Path, kind: Kind, *inputs: Path | None) -> Output:
    """Refuse an output path that would cost the user a file. Call it before the work starts.

    Args:
        out: The path to write, or - for standard output.
        kind: What will be written.
        *inputs: The files and folders that the command reads.

    Returns:
        The output, which must be written through its own methods to leave a receipt.
    """
    refuse_to_overwrite(out, *inputs)
    if out == STDIN and kind in ("model", "picture"):
        raise GeflError(f"A {kind} is not written to standard output. Give a file name.")
    output, ending = Output(out, kind), out.suffix.lower()
    # Where no receipt can be kept, the file is judged later, when it may prove to be the same.
    if kind == "model" or _can_keep_receipts():
        output.refuse_to_lose_work()
    is_any_name = output.is_stream and kind != "picture"
    # A table under a name that promises no other format, such as labels.txt, is CSV.
    is_any_name |= kind == "model" or (kind in _TABLES and ending not in _KNOWN_ENDINGS)
    if not is_any_name and ending not in _ENDINGS[kind]:
        *others, last = _ENDINGS[kind]
        raise GeflError(f"{out}: end the name of a {kind} in {', '.join(others)} or {last}.")
    return output


def refuse_to_overwrite(out: Path, *inputs: Path | None) -> None:
    """Refuse an output that is an input under any name, or would join a folder's documents."""
    for path in filter(None, inputs if out != STDIN else ()):
        if _is_same_file(out, path):
            raise GeflError(f"{out} is an input, which would be lost. Choose another name.")
        is_inside = path.is_dir() and out.resolve().is_relative_to(path.resolve())
        if is_inside and not out.name.lower().endswith(NOT_DOCUMENTS):
            raise GeflError(f"{out} is among the documents of {path}. Choose another place.")


def _receipts_folder() -> Path:
    return cache_folder() / "receipts"


def _can_keep_receipts() -> bool:
    with suppress(OSError):
        _receipts_folder().mkdir(parents=True, exist_ok=True)
    return os.access(_receipts_folder(), os.W_OK)


@contextmanager
def _standard_output() -> Iterator[BinaryIO]:
    if isinstance(sys.stdout.buffer, io.FileIO):  # Under python -u, a short write raises no error.
        with os.fdopen(sys.stdout.fileno(), "wb", closefd=False) as file:
            yield file
    else:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()


def _is_same_file(out: Path, path: Path) -> bool:
    with suppress(OSError):
        read = os.fstat(sys.stdin.fileno()) if path == STDIN else path.stat()
        return out.is_file() and os.path.samestat(out.stat(), read)
    return False


def _is_model(path: Path) -> bool:
    with suppress(BadZipFile), ZipFile(path) as archive:
        return "model.json" in archive.namelist()
    return False


def _holds_only_predictions(path: Path) -> bool:
    """Whether a CSV file has only gefl's columns, and labels that fit their probabilities."""
    with suppress(ValueError, KeyError, csv.Error), path.open(encoding="utf-8-sig") as file:
        header = next(rows := csv.reader(file), [])
        if header[:3] != ["id", "label", "confidence"] or not "".join(header[3:]).startswith("p_"):
            return False
        for _, label, _, *cells in rows:
            probabilities = dict(zip(header[3:], map(float, cells), strict=True))
            least = min(max(probabilities.values()), 0.5)
            if any(probabilities[f"p_{name}"] < least for name in classes_in(as_typed([label])[0])):
                return False
        return all(heading.startswith("p_") for heading in header[3:])
    return False
