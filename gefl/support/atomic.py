"""Writes that leave either the old file or the whole new one."""

import os
import shutil
import uuid
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from gefl.support.errors import GeflError


@contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """A binary file that replaces `path` only if the block ends without an error."""
    is_stream = path.parent.as_posix() in ("/dev", "/dev/fd")  # even where it leads to a file
    if is_stream or (path.exists() and not path.is_file() and not path.is_dir()):
        with path.open("ab") as device:  # a pipe or /dev/null must not be replaced
            yield device
        return
    target = path.resolve()  # write through a symbolic link, not over it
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
            "Free some space or choose another place."
        ) from error


def write_atomically(path: Path, content: str | bytes) -> None:
    write_together({path: content})


def write_together(files: Mapping[Path, str | bytes]) -> None:
    """No file is replaced until all of them are safely on disk."""
    with ExitStack() as drafts:
        for path, content in files.items():
            file = drafts.enter_context(atomic_file(path))
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            if path.is_file():
                os.fsync(file.fileno())
