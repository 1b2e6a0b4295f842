"""Where machine code is kept between runs. It will be executed, so no folder that others can write to is trusted."""

import hashlib
import os
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

BESIDE_THE_PACKAGE = Path(__file__).with_name("__pycache__")  # as safe as the package itself
_SEAL_BYTES = hashlib.sha256().digest_size


def _user_cache() -> Path:
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData/Local")
    if sys.platform == "darwin":
        return Path.home() / "Library/Caches"
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")


def _private(folder: Path, *, create: bool) -> Path:
    """Raises `OSError` unless the folder is this user's alone. On Windows, its parent already is."""
    if create:
        folder.mkdir(0o700, parents=True, exist_ok=True)
    found = folder.lstat()
    if sys.platform != "win32" and (found.st_uid != os.geteuid() or found.st_mode & (stat.S_IWGRP | stat.S_IWOTH)):
        raise PermissionError(f"others can write to {folder}")
    return folder


def _folders(*, create: bool) -> Iterator[Path]:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen, "triglyph")
    else:
        yield BESIDE_THE_PACKAGE
    with suppress(OSError, RuntimeError):  # the latter if there is no home folder
        yield _private(_user_cache() / "triglyph", create=create)
    with suppress(OSError):
        user = "" if sys.platform == "win32" else f"-{os.geteuid()}"
        yield _private(Path(tempfile.gettempdir(), f"triglyph{user}"), create=create)


def _seal(name: str, content: bytes) -> bytes:
    return hashlib.sha256(name.encode() + content).digest()


def read(name: str) -> bytes | None:
    """None if it is missing or damaged. A folder need not be writable, so one user's run can serve all."""
    for folder in _folders(create=False):
        with suppress(OSError):
            stored = (folder / name).read_bytes()
            if stored[:_SEAL_BYTES] == _seal(name, stored[_SEAL_BYTES:]):
                return stored[_SEAL_BYTES:]
    return None


def write(name: str, content: bytes) -> None:
    """To the first folder that takes it, if any does."""
    for folder in _folders(create=True):
        partial = folder / f"{name}.{os.urandom(8).hex()}"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            partial.write_bytes(_seal(name, content) + content)
            partial.replace(folder / name)
            return
        except OSError:
            with suppress(OSError):
                partial.unlink()
