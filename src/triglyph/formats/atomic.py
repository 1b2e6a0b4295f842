"""Write files so that a reader, or a run that resumes, finds each one whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from triglyph.errors import OutputError
from triglyph.formats.partials import partial_folder


def is_stream(path: Path) -> bool:
    """A pipe, a device or an open descriptor such as /dev/stdout, which must be written to and not replaced."""
    is_descriptor = str(path.parent) in ("/dev", "/dev/fd", "/proc/self/fd")
    return os.path.exists(path) and not path.is_dir() and (is_descriptor or not path.is_file())  # noqa: PTH110


def check_writable(path: str | os.PathLike[str]) -> None:
    """Refuse a place where no file can go, before time is spent on its content."""
    file = Path(path)
    try:
        if file.is_dir() or str(path).endswith(("/", os.sep)):
            raise OutputError(f"{path} is a folder, but this output is one file")
        if not is_stream(file):
            parents = Path(os.path.realpath(file)).parents
            tempfile.TemporaryFile(dir=next(parent for parent in parents if parent.exists())).close()
    except OSError as error:
        raise OutputError(f"{path} cannot be written: {error.strerror}") from error


@contextmanager
def staging(path: Path) -> Iterator[Path]:
    """Yield a path of the same name in a hidden folder beside it, which is the caller's alone and goes afterwards."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with partial_folder(path.parent) as folder:
            yield folder / path.name
    except OSError as error:
        if error.errno and (error.filename is None or ".partial" in str(error.filename)):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise


def move_into_place(staged: Path, path: Path) -> None:
    with suppress(OSError):  # a private file stays private; there may be none, or a disk without modes
        shutil.copymode(path, staged)
    staged.replace(path)


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a hidden path to write to, which becomes `path` if the block succeeds. Missing folders are made."""
    path = Path(path)
    if is_stream(path):
        yield path
        return
    with staging(path) as staged:
        yield staged
        move_into_place(staged, path)


def write_atomically(path: str | os.PathLike[str], content: bytes | str) -> None:
    """Write bytes, or text as UTF-8."""
    with replacing(path) as partial:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)
