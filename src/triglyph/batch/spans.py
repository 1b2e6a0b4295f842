"""Share the pages of one document among the workers, a span of pages at a time."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from triglyph.batch.processes import Pool
from triglyph.batch.tasks import Outcome, Task, perform
from triglyph.errors import TriglyphError
from triglyph.formats.images.documents import open_document

DOCUMENT_SUFFIXES = (".pdf", ".tif", ".tiff")
_MOST_SPANS = 100  # each opens the file, which takes longer the more pages it has
_AHEAD_PER_WORKER = 2  # spans

PageProgress = Callable[[str, int, int], None]  # a file's name, how many of its pages are done, and of how many


class PagedJob(ABC):
    """A job whose pages do not depend on each other."""

    @abstractmethod
    def parts(self, task: Task, numbers: range | None) -> Iterator[Any]:
        """What comes of the pages of these numbers, from 1, or of all. A worker does this."""

    def finish(self, task: Task, parts: Iterable[Any]) -> Any:
        """The file's value, from all its parts in order."""
        return list(parts)

    def __call__(self, task: Task) -> Any:
        return self.finish(task, self.parts(task, None))


@dataclass(frozen=True)
class _Span:
    job: PagedJob
    numbers: range

    def __call__(self, task: Task) -> list[Any]:
        return list(self.job.parts(task, self.numbers))


def count_pages(task: Task) -> int:
    """A job. An animation counts as one, since each of its frames builds on the last."""
    with open_document(task.path) as document:
        return len(document) if document.format in ("PDF", "TIFF") else 1


@dataclass
class Sharing:
    """One document's turn. `counter` opens it first, and does all the work if it has one page."""

    job: PagedJob
    task: Task
    pool: Pool
    counter: Pool
    progress: PageProgress
    _stop: Exception | None = None  # what ends the whole run, and so must not pass for this file's failure

    def outcome(self) -> Outcome:
        counted = self.counter.start(count_pages, replace(self.task, outputs=[]))()
        if counted.error is not None:
            return counted
        if counted.value == 1:
            return self.counter.start(self.job, self.task)()
        self.progress(self.task.name, 0, counted.value)
        try:
            outcome = perform(lambda task: self.job.finish(task, self._parts(counted.value)), self.task)
        finally:
            self.progress(self.task.name, counted.value, counted.value)
        if self._stop:
            raise self._stop
        return outcome

    def _parts(self, count: int) -> Iterator[Any]:
        size = -(-count // _MOST_SPANS)
        spans = (range(first, min(first + size, count + 1)) for first in range(1, count + 1, size))
        starts = ((span, self._start(span)) for span in spans)
        started = deque(islice(starts, max(1, _AHEAD_PER_WORKER * self.pool.width)))
        while started:
            span, wait = started.popleft()
            outcome = self._guarded(wait)
            if outcome.error is not None:
                for _, wait in started:  # so that nothing is written once the file has failed
                    self._guarded(wait)
                raise TriglyphError(outcome.error)
            started.extend(islice(starts, 1))
            self.task.outputs += outcome.files[1:]
            yield from outcome.value
            if span[-1] < count:
                self.progress(self.task.name, span[-1], count)

    def _start(self, span: range) -> Any:
        task = replace(self.task, threads=1 if self.pool.width else self.task.threads, outputs=[])
        return self._guarded(self.pool.start, _Span(self.job, span), task)

    def _guarded(self, call: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return call(*arguments)
        except Exception as error:
            self._stop = error
            raise
