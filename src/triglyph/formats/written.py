"""The record of what Triglyph wrote, so that it replaces or deletes only its own files, and only if they are unchanged.

Each output has one small file in a hidden folder beside it, named for a hash of its name. That holds a hash of its
content and, for a copy, one of its original's file name. So the record moves with the folder, costs the same however
many files there are, and is locked for one output at a time.
"""

import hashlib
import os
import stat
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from triglyph.errors import OutputError
from triglyph.formats.atomic import move_into_place, staging

FOLDER = ".triglyph-written"
_HASH_LENGTH = 32  # hexadecimal digits


@contextmanager
def recording(path: Path, *, overwrite: bool, or_empty: bool = False, original: str = "") -> Iterator[Path]:
    """As `replacing`, but with the check and the record of `publish`."""
    with staging(path) as staged:
        yield staged
        publish(staged, path, overwrite=overwrite or (or_empty and _is_empty(path)), original=original)


def check_replaceable(path: Path, *, or_empty: bool = False) -> None:
    """`or_empty` lets an empty file go too, such as one that a script has made to reserve the name."""
    if os.path.lexists(path) and not (or_empty and _is_empty(path)):
        with _locked(path) as record:
            _own_row(path, record)


def is_recorded(path: Path) -> bool:
    """Whether Triglyph wrote a file here, whatever has become of it."""
    try:
        return _record_path(path).stat().st_size > 0
    except OSError:
        return False


def publish(staged: Path, path: Path, *, overwrite: bool, original: str = "") -> None:
    """Put a finished file in place and record it. `original` is the name of the file that it is a copy of."""
    row = _row(staged, original)
    with _locked(path, create=True) as record:
        assert record
        # Both files are on record while one replaces the other, so a kill at any moment leaves a known one.
        _store(record, row + _own_row(path, record, overwrite=overwrite))
        move_into_place(staged, path)
        record.truncate(len(row))


def adopt(path: Path) -> None:
    """Record a file that has just been written by other means."""
    if path.is_file():
        with _locked(path, create=True) as record:
            assert record
            _store(record, _row(path, ""))


def remove(path: Path, *, overwrite: bool) -> None:
    with _locked(path) as record:
        _own_row(path, record, overwrite=overwrite)
        path.unlink(missing_ok=True)
        if record:
            record.truncate(0)


def withdraw_copy(path: Path, original: str) -> bool:
    """Delete the file if it is an unchanged copy that Triglyph made of a file of that name, and say if it was."""
    with _locked(path) as record:
        rows = [row for row in _rows(record) if row.split()[1:] == [_name_hash(original).encode()]]
        if not (record and rows):
            return False
        if is_own := _matching(path, rows) is not None:
            path.unlink()
        # The hash of a less redacted copy could confirm a guess at what it showed.
        _store(record, b"changed\n" if os.path.lexists(path) else b"")
        return is_own


def _own_row(path: Path, record: BinaryIO | None, *, overwrite: bool = False) -> bytes:
    """The row of the file that is there now. Only `overwrite` excuses a file without one."""
    rows = _rows(record)
    row = _matching(path, rows)
    if row is None and not overwrite and os.path.lexists(path):
        state = "has changed since Triglyph wrote it" if rows else "is not on record as written by Triglyph"
        raise OutputError(f"{path} {state}, so it is kept; add --overwrite to replace it")
    return row or b""


def _matching(path: Path, rows: list[bytes]) -> bytes | None:
    with suppress(FileNotFoundError):
        if rows and stat.S_ISREG(path.lstat().st_mode):
            content = _content_hash(path).encode()
            return next((row for row in rows if row.startswith(content)), None)
    return None


def _row(path: Path, original: str) -> bytes:
    return f"{_content_hash(path)} {_name_hash(original)}\n".encode()


def _rows(record: BinaryIO | None) -> list[bytes]:
    if record is None:
        return []
    record.seek(0)
    return record.read().splitlines(keepends=True)


def _store(record: BinaryIO, rows: bytes) -> None:
    record.seek(0)
    record.write(rows)
    record.truncate()


def _is_empty(path: Path) -> bool:
    return path.is_file() and not path.stat().st_size


def _content_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:_HASH_LENGTH]


def _name_hash(name: str) -> str:
    """Some disks store accents in another form."""
    return hashlib.sha256(os.fsencode(unicodedata.normalize("NFC", name))).hexdigest()[:_HASH_LENGTH]


def _record_path(path: Path) -> Path:
    return path.parent / FOLDER / f".{_name_hash(path.name)}"


def _create(record: Path) -> None:
    """Whoever may write in the folder of the outputs may write their record."""
    mode = stat.S_IMODE(record.parents[1].stat().st_mode)
    with suppress(FileExistsError):
        record.parent.mkdir()
        with suppress(OSError):  # a disk without modes
            record.parent.chmod(mode)
    with suppress(FileExistsError):
        record.touch(exist_ok=False)
        with suppress(OSError):
            record.chmod(mode & 0o666)


@contextmanager
def _locked(path: Path, *, create: bool = False) -> Iterator[BinaryIO | None]:
    """An output's record, if it has one, while no other run can use it."""
    place = _record_path(path)
    if not os.path.lexists(place):
        if not create:
            yield None
            return
        _create(place)
    with os.fdopen(os.open(place, os.O_RDWR | getattr(os, "O_NOFOLLOW", 0)), "r+b", buffering=0) as record:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):  # some network disks have no locks
                fcntl.flock(record, fcntl.LOCK_EX)
        yield record
