"""Writes that leave either the old file or the whole new one."""

import errno
import os
import shutil
import uuid
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import BinaryIO

from gefl.support.errors import GeflError

NO_ROOM = (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)
"""The error numbers of a full disk, a limit on a file's size, and a spent quota."""


def is_device(path: Path) -> bool:
    """Whether the path is a pipe or a device, such as /dev/stdout, which must not be replaced."""
    is_in_dev = path.parent.as_posix() in ("/dev", "/dev/fd")  # These may lead to a plain file.
    return is_in_dev or (path.exists() and not path.is_file() and not path.is_dir())


@contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """A binary file that replaces `path` only if the block ends without an error."""
    if is_device(path):
        with path.open("ab") as device:
            yield device
        return
    target = path.resolve()  # Write through a symbolic link, not over it.
    draft = target.with_name(f".{target.name[:100]}.{uuid.uuid4().hex[:8]}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                if target.is_file():
                    shutil.copymode(target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise GeflError(
            f"{path}: cannot be written ({error.strerror or error}). Nothing there was changed. "
            f"{_remedy(error, target)}"
        ) from error


def _remedy(error: OSError, target: Path) -> str:
    if error.errno in NO_ROOM:
        return "Free some space or choose another place."
    if error.errno in (errno.EACCES, errno.EBUSY) and error.filename2 and target.is_file():
        # Only the renaming names two files, and Windows refuses it while the target is open.
        return "If it is open in Excel or another program, close it there and try again."
    return "Choose another name or place."


@contextmanager
def temporary_folder() -> Iterator[Path]:
    """A folder that is removed afterwards. If it fills up, the error says so."""
    try:
        with TemporaryDirectory(prefix="gefl-", ignore_cleanup_errors=True) as folder:
            yield Path(folder)
    except OSError as error:
        if error.errno not in NO_ROOM:
            raise
        raise GeflError(
            f"The temporary folder, {gettempdir()}, has no room ({error.strerror}). Free some "
            "space there, or set TMPDIR to another folder."
        ) from error


def write_atomically(path: Path, content: str | bytes) -> None:
    """Write a whole file, or leave the old one as it was."""
    write_together({path: content})


def write_together(files: Mapping[Path, str | bytes]) -> None:
    """Write several files, and replace none until all of them are safely on disk."""
    with ExitStack() as drafts:
        for path, content in files.items():
            file = drafts.enter_context(atomic_file(path))
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            if path.is_file():
                os.fsync(file.fileno())
