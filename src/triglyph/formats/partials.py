"""Hidden folders for files that are being written. A folder's name says whose it is, so a dead run's can be cleared."""

import os
import platform
import re
import shutil
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

_NAME = re.compile(r"\.triglyph-(?P<machine>[0-9a-f]{8})-(?P<process>\d{1,9})-[0-9a-f]{8}\.partial")
_ABANDONED_SECONDS = 7 * 24 * 3600  # for a process that cannot be asked after; no run is silent for so long
_NAMES_PER_WRITE = 64  # a large folder is listed seldom, so that a write pays for no more names than this
_MOST_FOLDERS = 1024  # that are remembered

_writes_until_sweep: dict[Path, int] = {}


@contextmanager
def partial_folder(parent: Path) -> Iterator[Path]:
    if len(_writes_until_sweep) > _MOST_FOLDERS:
        _writes_until_sweep.clear()
    due = _writes_until_sweep.get(parent, 0)
    _writes_until_sweep[parent] = due - 1 if due else sweep(parent) // _NAMES_PER_WRITE
    folder = parent / f".triglyph-{_machine()}-{os.getpid()}-{os.urandom(4).hex()}.partial"
    try:
        folder.mkdir()
        yield folder
    finally:
        try:
            folder.rmdir()
        except OSError:
            shutil.rmtree(folder, ignore_errors=True)


def sweep(parent: Path) -> int:
    """Delete what dead runs left half written in a folder, and return how many names it holds."""
    count = 0
    with suppress(OSError), os.scandir(parent) as entries:
        for entry in entries:
            count += 1
            with suppress(OSError):
                if (name := _NAME.fullmatch(entry.name)) and _is_abandoned(Path(entry), name):
                    shutil.rmtree(entry)
    return count


def _is_abandoned(folder: Path, name: re.Match[str]) -> bool:
    if name["machine"] == _machine() and sys.platform != "win32":
        return _has_ended(int(name["process"]))
    return time.time() - max(path.stat().st_mtime for path in (folder, *folder.iterdir())) > _ABANDONED_SECONDS


def _has_ended(process: int) -> bool:
    with suppress(OSError):  # in many containers nothing collects an orphan, which stays listed as a zombie
        return Path(f"/proc/{process}/stat").read_bytes().rpartition(b")")[2].startswith(b" Z")
    try:
        os.kill(process, 0)  # sends nothing
    except ProcessLookupError:
        return True
    return False


@cache
def _machine() -> str:
    """The same wherever a process id means the same process: containers on one host differ."""
    namespace = os.path.realpath("/proc/self/ns/pid").rpartition("/")[2]
    return f"{zlib.crc32(os.fsencode(platform.node() + namespace)):08x}"
