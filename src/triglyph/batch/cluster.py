"""Run tasks on a Dask cluster. Each of its threads drives a worker process, as a local thread does.

A file that crashes a decoder therefore costs no Dask worker, and Dask itself redoes the tasks of one that is lost.
"""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from itertools import count
from uuid import uuid4

from triglyph.batch.processes import Pool, Workers
from triglyph.batch.tasks import Job, Outcome, Task
from triglyph.errors import TriglyphError, import_extra

_CONNECT_SECONDS = 10
_NO_WORKER_SECONDS = 20  # time for a worker that died to be started again
_POLL_SECONDS = 1
_LEAST_THREADS = 8  # a cluster may grow after the run has started

_workers = Workers()  # on each Dask worker


class ClusterError(TriglyphError, ConnectionError):
    """The Dask scheduler cannot be reached, or has no workers."""


@contextmanager
def cluster_pool(address: str) -> Iterator[Pool]:
    distributed = import_extra("distributed", "dask")
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, TypeError, ValueError) as error:
        raise ClusterError(f"cannot reach a Dask scheduler at {address}: {error}") from error
    run, numbers = uuid4().hex, count()

    def start(job: Job, task: Task) -> Callable[[], Outcome]:
        number = next(numbers)
        future = client.submit(_run, job, task, key=(f"triglyph-{run}", number), priority=-number)

        def wait() -> Outcome:
            last_seen = time.monotonic()
            while True:
                try:
                    return future.result(_POLL_SECONDS)
                except distributed.KilledWorker:
                    return Outcome(task.name, error="each Dask worker that tried it died")
                except TimeoutError:  # never the job's own, which comes as an outcome
                    pass
                if client.nthreads():
                    last_seen = time.monotonic()
                elif time.monotonic() - last_seen > _NO_WORKER_SECONDS:
                    raise ClusterError(f"the Dask cluster at {address} has no workers; start some with `dask worker`")

        return wait

    with client:
        try:
            yield Pool(start, max(sum(client.nthreads().values()), _LEAST_THREADS))
        except (CancelledError, distributed.comm.CommClosedError, distributed.client.ClosedClientError) as error:
            raise ClusterError(f"lost the Dask scheduler at {address}") from error
        finally:
            if client.status == "running":
                with suppress(OSError):
                    client.run(_end_idle_workers, on_error="ignore")


def _run(job: Job, task: Task) -> Outcome:
    return _workers.run(job, task)


def _end_idle_workers() -> None:
    _workers.end_idle()
