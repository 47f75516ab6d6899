"""Where a command may write."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
from zipfile import BadZipFile, ZipFile

from gefl.corpora.documents.files import NOT_DOCUMENTS
from gefl.corpora.documents.source import STDIN
from gefl.support.atomic import atomic_file
from gefl.support.errors import GeflError


def refuse_to_overwrite(out: Path, *inputs: Path | None) -> None:
    """An output may not replace an input under any name, nor land among a folder's documents."""
    for path in filter(None, inputs if out != STDIN else ()):
        if _is_same_file(out, path):
            raise GeflError(f"{out} is an input, which would be lost. Choose another name.")
        is_inside = path.is_dir() and out.resolve().is_relative_to(path.resolve())
        if is_inside and not out.name.lower().endswith(NOT_DOCUMENTS):
            raise GeflError(f"{out} is among the documents of {path}. Choose another place.")


def refuse_to_replace_with_model(out: Path) -> None:
    """A slip in --out must not cost some other file."""
    if out == STDIN:
        raise GeflError("A model is not written to standard output. Give --out a file name.")
    if out.suffix != ".gefl" and out.is_file() and out.stat().st_size:
        with suppress(BadZipFile, OSError), ZipFile(out) as archive:
            if "model.json" in archive.namelist():
                return
        raise GeflError(f"{out} exists and is not a model. Remove it, or choose another name.")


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


def _is_same_file(out: Path, path: Path) -> bool:
    with suppress(OSError):
        read = os.fstat(sys.stdin.fileno()) if path == STDIN else path.stat()
        return out.is_file() and os.path.samestat(out.stat(), read)
    return False
