"""Remember finished files on disk, so that an interrupted run can be resumed."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from triglyph.batch.outputs import OutputError
from triglyph.batch.tasks import Outcome, Task, stamp

# Write-ahead logging survives a kill or a full disk without waiting for the disk on each file. The exclusive lock
# keeps a second copy of the run out, and spares the shared memory that network disks lack.
_SETUP = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA cache_size = -256;
CREATE TABLE IF NOT EXISTS finished (task TEXT PRIMARY KEY, files TEXT, value TEXT);
"""


class Journal:
    """A hidden file in `folder`. Runs with different `settings` have different journals."""

    def __init__(self, folder: Path, settings: str, *, resume: bool) -> None:
        self.path = folder / f".triglyph-{hashlib.sha256(ascii(settings).encode()).hexdigest()[:16]}.journal"
        self._resume = resume
        with self._reporting():
            self._database = sqlite3.connect(self.path, timeout=0, isolation_level=None, check_same_thread=False)
            try:
                self._database.executescript(_SETUP if resume else _SETUP + "DELETE FROM finished;")
            except sqlite3.Error:
                self._database.close()
                raise

    def recall(self, task: Task) -> Outcome | None:
        """The earlier outcome, if neither the input nor any of its outputs has changed since."""
        if not self._resume:
            return None
        with self._reporting():
            row = self._database.execute("SELECT files, value FROM finished WHERE task = ?", [_key(task)]).fetchone()
        try:
            if row and all(list(stamp(file[0])) == file for file in json.loads(row[0])):
                return Outcome(task.name, json.loads(row[1]), resumed=True)
        except OSError:
            pass
        return None

    def record(self, task: Task, outcome: Outcome) -> None:
        row = _key(task), json.dumps(outcome.files), json.dumps(outcome.value)
        with self._reporting():
            self._database.execute("INSERT OR REPLACE INTO finished VALUES (?, ?, ?)", row)

    def close(self, *, keep: bool) -> None:
        with suppress(sqlite3.Error):
            keep = keep and self._database.execute("SELECT 1 FROM finished").fetchone() is not None
        self._database.close()
        if not keep:
            self.path.unlink(missing_ok=True)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise OutputError(f"the same batch is already running in {self.path.parent}") from error
            if error.sqlite_errorcode in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise OutputError(f"{self.path} is damaged; delete it to start again") from error
            raise OutputError(f"cannot write to {self.path.parent}: {error}") from error


def _key(task: Task) -> str:
    return json.dumps([str(task.path), str(task.stem)])
