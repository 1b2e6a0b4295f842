"""Write files so that a reader, or a run that resumes, finds each one whole or not at all."""

import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


def is_stream(path: Path) -> bool:
    """A pipe, a device or an open descriptor such as /dev/stdout, which must be written to and not replaced."""
    is_descriptor = str(path.parent) in ("/dev", "/dev/fd", "/proc/self/fd")
    return path.exists() and not path.is_dir() and (is_descriptor or not path.is_file())


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a hidden path to write to, which becomes `path` if the block succeeds. Missing folders are made."""
    path = Path(path)
    if is_stream(path):
        yield path
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    # The name is repeatable, so that the next attempt clears what a killed one left.
    partial = path.with_name(f".{path.name[:40]}.{zlib.crc32(os.fsencode(path.name)):08x}.partial")
    try:
        partial.unlink(missing_ok=True)
        yield partial
        with suppress(OSError):  # a private file stays private; there may be none, or a disk without modes
            shutil.copymode(path, partial)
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
