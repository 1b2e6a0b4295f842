"""What every stage of a training run shares: its threads, its seeds, and whom it tells of its progress."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from zlib import crc32

import numpy as np

from triglyph.errors import import_extra

Progress = Callable[[str, int, int], None]  # a stage's name, how much of it is done, and out of how much

THREADS = 2  # on every machine, so that the work is shared out, and sums are rounded, in the same way


@dataclass(frozen=True)
class Work:
    pool: ThreadPoolExecutor
    seed: int
    progress: Progress

    def random(self, purpose: str, *place: int) -> np.random.Generator:
        """Each piece of work has its own generator, so the order in which threads finish changes nothing."""
        return np.random.default_rng([self.seed, crc32(purpose.encode()), *place])

    def each[Item, Answer](
        self, stage: str, task: Callable[[np.random.Generator, Item], Answer], items: Sequence[Item]
    ) -> Iterator[Answer]:
        """The answers in order. Closing the iterator cancels the tasks that have not begun."""
        self.progress(stage, 0, len(items))
        answers = self.pool.map(lambda index: task(self.random(stage, index), items[index]), range(len(items)))
        for done, answer in enumerate(answers, 1):
            self.progress(stage, done, len(items))
            yield answer


@contextmanager
def working(seed: int = 0, progress: Progress | None = None) -> Iterator[Work]:
    # These products are too small for the linear algebra library's own threads, which would only fight ours.
    with import_extra("threadpoolctl", "train").threadpool_limits(1, "blas"):
        pool = ThreadPoolExecutor(THREADS)
        try:
            yield Work(pool, seed, progress or (lambda stage, done, total: None))
        finally:
            pool.shutdown(cancel_futures=True)
