"""Write files so that a reader, or a run that resumes, finds each one whole or not at all."""

import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a hidden path to write to, which becomes `path` if the block succeeds. Missing folders are made."""
    path = Path(path)
    if path.exists() and not path.is_file() and not path.is_dir():  # /dev/null or a pipe must stay what it is
        yield path
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    # The name is repeatable, so that the next attempt clears what a killed one left.
    partial = path.with_name(f".{path.name[:40]}.{zlib.crc32(os.fsencode(path.name)):08x}.partial")
    try:
        partial.unlink(missing_ok=True)
        yield partial
        partial.replace(path)
    except OSError as error:
        if error.errno and error.filename in (None, str(partial)):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise
    finally:
        partial.unlink(missing_ok=True)


def write_atomically(path: str | os.PathLike[str], content: bytes | str) -> None:
    """Write bytes, or text as UTF-8."""
    with replacing(path) as partial:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)
