"""A source as a file that can be read twice: once for its layout and once for its rows."""

import errno
import gzip
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile, gettempdir
from typing import IO

from gefl.corpora.archive import MAX_EXPANSION, expansion_allowance
from gefl.corpora.documents.source import STDIN, DocumentSource
from gefl.support.errors import GeflError


@contextmanager
def local_file(source: DocumentSource) -> Iterator[Path]:
    """Standard input, pipes and gzip files go by way of a temporary file."""
    path = source.path
    try:
        if path != STDIN and (path.is_dir() or (path.is_file() and not _is_gzipped(path))):
            yield path
            return
        with NamedTemporaryFile(prefix="gefl-") as copy:
            _copy(source, copy)
            copy.flush()
            yield Path(copy.name)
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
    return path.suffix == ".gz" and not path.stem.endswith("tar")


def _copy(source: DocumentSource, copy: IO[bytes]) -> None:
    if source.path == STDIN:
        shutil.copyfileobj(sys.stdin.buffer, copy)
    elif not _is_gzipped(source.path):
        with source.path.open("rb") as pipe:
            shutil.copyfileobj(pipe, copy)
    else:
        allowance = expansion_allowance(source.path)
        with gzip.open(source.path) as packed:
            while block := packed.read(2**20):
                copy.write(block)
                if copy.tell() > allowance:
                    raise GeflError(
                        f"{source}: unpacks to over {MAX_EXPANSION} times its size, the limit. "
                        "If you trust it, unpack it first."
                    )
