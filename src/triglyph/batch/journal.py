"""Remember finished files on disk, so that an interrupted run can be resumed."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from triglyph.batch.spools import Spool
from triglyph.batch.tasks import Outcome, Stamp, Task, stamp
from triglyph.errors import OutputError

# Write-ahead logging survives a kill or a full disk without waiting for the disk on each file. The exclusive lock
# keeps a second copy of the run out, and spares the shared memory that network disks lack.
_SETUP = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA cache_size = -256;
CREATE TABLE IF NOT EXISTS finished (task TEXT PRIMARY KEY, files TEXT, value TEXT);
CREATE TABLE IF NOT EXISTS spooled (task TEXT, number INTEGER, record TEXT, PRIMARY KEY (task, number));
"""
_FORGET = "DELETE FROM finished; DELETE FROM spooled;"


class JournalInUseError(OutputError):
    """Another run has the same inputs and outputs."""


class Journal:
    """A hidden file in `folder`, named for `places`: the run's inputs and outputs.

    It may be passed on with redacted copies, so it holds no path, size or time of an input. The `settings`, whose
    patterns may spell out a secret, are only hashed together with those.
    """

    def __init__(self, folder: Path, places: str, settings: str, *, resume: bool) -> None:
        self.path = folder / f".triglyph-{_hashed(places)[:16]}.journal"
        self._folder, self._settings, self._resume = folder.absolute(), settings, resume
        with self._reporting():
            self._database = sqlite3.connect(self.path, timeout=0, isolation_level=None, check_same_thread=False)
            try:
                self._database.executescript(_SETUP if resume else _SETUP + _FORGET)
            except sqlite3.Error:
                self._database.close()
                raise

    def recall(self, task: Task) -> Outcome | None:
        """The earlier outcome, if neither the input nor any of its outputs has changed since."""
        if not self._resume:
            return None
        with suppress(OSError):
            key = self._key(task, stamp(task.path))
            with self._reporting():
                row = self._database.execute("SELECT files, value FROM finished WHERE task = ?", [key]).fetchone()
            if row and all(list(stamp(self._folder / name)[1:]) == rest for name, *rest in json.loads(row[0])):
                return Outcome(task.name, self._spool(key) if row[1] is None else json.loads(row[1]), resumed=True)
        return None

    def record(self, task: Task, outcome: Outcome) -> None:
        source, *outputs = outcome.files
        files = [(name.removeprefix(f"{self._folder}{os.sep}"), *rest) for name, *rest in outputs]
        key, is_spooled = self._key(task, source), isinstance(outcome.value, Spool)
        row = key, json.dumps(files), None if is_spooled else json.dumps(outcome.value)
        with self._reporting(), self._database:
            self._database.execute("BEGIN")
            self._database.execute("INSERT OR REPLACE INTO finished VALUES (?, ?, ?)", row)
            if is_spooled:
                records = ((key, number, json.dumps(record)) for number, record in enumerate(outcome.value))
                self._database.executemany("INSERT OR REPLACE INTO spooled VALUES (?, ?, ?)", records)

    def close(self, *, keep: bool) -> None:
        with suppress(sqlite3.Error):
            keep = keep and self._database.execute("SELECT 1 FROM finished").fetchone() is not None
        self._database.close()
        if not keep:
            self.path.unlink(missing_ok=True)

    def _spool(self, key: str) -> Spool:
        with self._reporting():
            rows = self._database.execute("SELECT record FROM spooled WHERE task = ? ORDER BY number", [key])
            return Spool(json.loads(record) for (record,) in rows)

    def _key(self, task: Task, source: Stamp) -> str:
        return _hashed((self._settings, source, str(task.stem)))

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise JournalInUseError(f"the same batch is already running in {self.path.parent}") from error
            if error.sqlite_errorcode in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise OutputError(f"{self.path} is damaged; delete it to start again") from error
            raise OutputError(f"cannot write to {self.path.parent}: {error}") from error


def _hashed(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:32]
