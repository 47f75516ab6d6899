"""The files of a folder, tar or zip archive. Archives are read in memory, never unpacked."""

import os
import re
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from lzma import LZMAError
from pathlib import Path
from typing import NamedTuple

from gefl.support.errors import GeflError

MAX_DOCUMENT_BYTES = 64 * 2**20
MAX_EXPANSION = 200
"""Unpacked bytes for each byte of archive; text reaches about 5."""
_ALWAYS_ALLOWED_BYTES = 256 * 2**20
_HIDDEN = re.compile(r"/(?:__MACOSX/|\.(?!\./))")
_UTF8_FLAG = 0x800
# Each member's header counts too, so that a flood of empty members reaches the limit.
_HEADER_BYTES = 512


class Member(NamedTuple):
    """One file of a folder or archive."""

    name: str
    """The path inside the folder or archive, with forward slashes."""
    content: bytes


_Entries = Iterator[tuple[str, int, Callable[[], bytes]]]


def read_members(path: Path) -> list[Member]:
    """Every regular, visible file, sorted by name: an archive and its folder read alike."""
    members = []
    try:
        if path.is_dir():
            entries, allowance = _folder_entries(path), float("inf")
        else:
            entries = _zip_entries(path) if zipfile.is_zipfile(path) else _tar_entries(path)
            allowance = expansion_allowance(path.stat().st_size)
        for name, size, read in entries:
            allowance -= size + _HEADER_BYTES
            if allowance < 0:
                raise GeflError(
                    f"{path}: unpacks to over {MAX_EXPANSION} times its size, the limit for "
                    "archives. If you trust it, unpack it and give the folder."
                )
            if _is_hidden(name):
                continue
            refuse_oversized_document(path, name, size)
            # macOS stores é as e and an accent, which would not match a class of that name.
            members.append(Member(unicodedata.normalize("NFC", name), read()))
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, LZMAError, EOFError) as error:
        raise GeflError(f"{path}: damaged, or not a tar or zip archive. Get a new copy.") from error
    except (OSError, RuntimeError) as error:  # A password makes zipfile raise RuntimeError.
        raise GeflError(f"{path}: cannot be read ({error}). Check the file.") from error
    return sorted(members)


def expansion_allowance(size: int) -> int:
    """How many bytes a packed file of `size` bytes may unpack to."""
    return max(_ALWAYS_ALLOWED_BYTES, MAX_EXPANSION * size)


def refuse_oversized_document(path: Path, name: str, size: int) -> None:
    """Raise an error if the file `name` in `path` is over the limit for one document."""
    if size > MAX_DOCUMENT_BYTES:
        raise GeflError(
            f"{path}: {name} is over {MAX_DOCUMENT_BYTES >> 20} MB, the limit for one document. "
            "Split it or move it away."
        )


def _is_hidden(name: str) -> bool:
    return bool(_HIDDEN.search(f"/{name}/"))


def _folder_entries(folder: Path | str, prefix: str = "") -> _Entries:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_file():
                size = entry.stat().st_size
                yield prefix + entry.name, size, partial(_read_file, entry.path, size)
            elif entry.is_dir() and not _is_hidden(entry.name):
                yield from _folder_entries(entry.path, f"{prefix}{entry.name}/")


def _read_file(path: str, size: int) -> bytes:
    """This makes a third of the system calls that `open` does, which counts with many files."""
    descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
    try:
        content = os.read(descriptor, size + 1)
    finally:
        os.close(descriptor)
    return content if len(content) == size else Path(path).read_bytes()


def _zip_entries(path: Path) -> _Entries:
    with zipfile.ZipFile(path) as archive:
        for info in archive.infolist():
            if not info.is_dir():
                yield _zip_name(info), info.file_size, partial(archive.read, info)


def _zip_name(info: zipfile.ZipInfo) -> str:
    """On macOS and Linux, names are written in UTF-8 without the flag that says so."""
    if not info.flag_bits & _UTF8_FLAG:
        with suppress(UnicodeError):
            return info.filename.encode("cp437").decode()
    return info.filename


def _tar_entries(path: Path) -> _Entries:
    with tarfile.open(path) as archive:
        for info in archive:
            if info.isfile() and (file := archive.extractfile(info)):
                yield info.name.removeprefix("./"), info.size, file.read
        # tarfile takes a broken header for the end; reading on makes gzip verify its checksum.
        archive.fileobj.read(2**20)
