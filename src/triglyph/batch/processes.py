"""Worker processes that take one file at a time, so that a crash can be blamed on that file alone.

The standard pools fail every pending task when a process dies, and cannot be started from a Dask worker.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from typing import NamedTuple

from triglyph.batch.tasks import Job, Outcome, Task, perform
from triglyph.errors import OptionError, is_out_of_memory

_COMMAND = (sys.executable, "-P", "-c", "from triglyph.batch.worker import serve; serve()")
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}


class Pool(NamedTuple):
    start: Callable[[Job, Task], Callable[[], Outcome]]  # returns the means to wait for the task; any thread may call
    width: int  # how many tasks it works on at once; 0 if each is done by whoever waits for it


IN_PROCESS = Pool(lambda job, task: partial(perform, job, task), 0)


class Workers:
    """As many processes as there are threads that call `run` at once. They are started on demand, and reused."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[subprocess.Popen] = []
        self._busy: set[subprocess.Popen] = set()
        self._stopped = False

    def run(self, job: Job, task: Task) -> Outcome:
        try:
            request = pickle.dumps((job, task))
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise OptionError(f"the job cannot be sent to a worker, so make it importable: {error}") from error
        process = self._take()
        assert process.stdin and process.stdout
        try:
            pickle.dump(request, process.stdin)
            process.stdin.flush()
            while isinstance(answer := pickle.load(process.stdout), tuple):
                task.progress(*answer)
        except EOFError, OSError, pickle.UnpicklingError:
            code = _end(process)
            cause = signal.strsignal(-code) if code < 0 else f"exit code {code}"
            hint = ", perhaps for want of memory" if code == -9 else ""  # SIGKILL is how the system frees some
            return Outcome(task.name, error=f"its worker died ({cause}){hint}")
        finally:
            with self._lock:
                self._busy.remove(process)
                self._idle.append(process)
        if isinstance(answer, Exception):
            if is_out_of_memory(answer):  # while it took in the job, or packed its answer
                return Outcome(task.name, error="out of memory")
            raise answer
        return answer

    def end_idle(self) -> None:
        with self._lock:
            idle, self._idle = self._idle, []
        for process in idle:
            _end(process)

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            for process in (*self._busy, *self._idle):
                process.kill()

    def _take(self) -> subprocess.Popen:
        with self._lock:
            if self._stopped:
                raise InterruptedError
            while self._idle and self._idle[-1].poll() is not None:
                _end(self._idle.pop())
            process = self._idle.pop() if self._idle else _launch()
            self._busy.add(process)
            return process


def _launch() -> subprocess.Popen:
    environment = _ONE_THREAD | os.environ | {"PYTHONPATH": os.pathsep.join(path or "." for path in sys.path)}
    # In a process group of its own, Ctrl-C does not reach it: the parent decides when it stops.
    return subprocess.Popen(_COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, process_group=0)


def _end(process: subprocess.Popen) -> int:
    with suppress(OSError), process:  # closes the pipes, on which a live worker exits
        pass
    return process.wait()


@contextmanager
def local_pool(count: int) -> Iterator[Pool]:
    """Run tasks in `count` worker processes, or in this process if that is 0."""
    if count == 0:
        yield IN_PROCESS
        return
    workers, threads = Workers(), ThreadPoolExecutor(count)
    try:
        yield Pool(lambda job, task: threads.submit(workers.run, job, task).result, count)
    finally:
        workers.stop()
        threads.shutdown(cancel_futures=True)
        workers.end_idle()
