"""Run a job over files and folders, and hand back the outcomes in input order."""

import os
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack
from functools import partial
from numbers import Integral
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Self

from triglyph.batch.inputs import Inputs
from triglyph.batch.outputs import OutputFolder, make_folder, make_folders, marked_folders, survey
from triglyph.batch.processes import IN_PROCESS, Pool, local_pool
from triglyph.batch.spans import DOCUMENT_SUFFIXES, PagedJob, PageProgress, Sharing
from triglyph.batch.tasks import Job, Outcome, Task, stamp
from triglyph.errors import OptionError, OutputError
from triglyph.formats.atomic import is_stream
from triglyph.formats.partials import sweep
from triglyph.formats.reads import check_not_read
from triglyph.formats.videos import VIDEO_SUFFIXES

if TYPE_CHECKING:
    from triglyph.batch.journal import Journal

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

_MOST_THREADS = 4  # for a lone image
_AHEAD_PER_WORKER = 32  # images; this keeps the others busy while one is on a slow file
_DOCUMENTS_PER_WORKER = 2  # that are shared out at once
_DOCUMENT_WEIGHT = 4  # in images; each that waits may hold a file open


def usable_cores() -> int:
    """The cores that this process may run on, within a container's quota if there is one."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    try:
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
    except OSError, ValueError:
        return cores
    return min(cores, -(-quota // period))


def _listed(paths: Paths) -> list[str | os.PathLike[str]]:
    listed = list(paths) if isinstance(paths, Iterable) and not isinstance(paths, str | bytes) else [paths]
    for path in listed:
        if not isinstance(path, str | os.PathLike):
            raise OptionError(f"a batch takes paths of files and folders, not {type(path).__name__}")
        if "\0" in str(path):
            raise OptionError(f"{path!r} is not a path")
    return listed


class Batch:
    """Use as `with Batch(...) as batch: for outcome in batch: ...`.

    `folders` are where the job writes, and `file` is what the caller makes of the outcomes. They are checked against
    the inputs, and the journal is kept beside them until the block has ended with every file done.
    `workers` defaults to all cores; with 0, or a single input, the job runs in this process. A `PagedJob` shares the
    pages of each PDF or TIFF among the workers, and tells `page_progress`, from any thread. A job whose
    folder may get videos is given those of the input folders too. No output replaces an input or
    one of `reads`, and only with `overwrite` does one in `folders` replace what Triglyph did not write.
    """

    def __init__(
        self,
        job: Job,
        paths: Paths,
        *,
        folders: Sequence[OutputFolder] = (),
        file: Path | None = None,
        file_is_text: bool = True,
        workers: int | None = None,
        scheduler: str | None = None,
        resume: bool = False,
        overwrite: bool = False,
        reads: Iterable[Path] = (),
    ) -> None:
        if workers is not None and not (isinstance(workers, Integral) and workers >= 0):
            raise OptionError(f"workers must be a whole number, 0 or more, not {workers!r}")
        self._overwrite, self._reads = overwrite, tuple(path.absolute() for path in reads)
        if file:
            check_not_read(file, self._reads)
        self._job, self._folders, self._scheduler, self._resume = job, folders, scheduler, resume
        self._file = None if file is None or is_stream(file) else file
        self.can_resume = bool(folders or self._file)
        if resume and not self.can_resume:
            raise OutputError("only a run that writes to a file or a folder can be resumed")
        self._workers = usable_cores() if workers is None else workers
        self._skip = marked_folders(folders)
        with_videos = any(folder.suffixes >= VIDEO_SUFFIXES for folder in folders)
        self._inputs = Inputs(_listed(paths), self._skip, with_videos=with_videos)
        self.total = survey(self._inputs, folders, file, file_is_text=file_is_text)
        self.page_progress: PageProgress = lambda name, done, count: None
        self.video_progress: PageProgress = lambda name, done, count: None  # likewise, in seconds
        self._journal: Journal | None = None
        self._sharers: ThreadPoolExecutor | None = None
        self._is_complete = False
        self._unsettled: Counter[PurePath] = Counter()  # tasks begun and not done, by the folder of their outputs

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            # Its threads wait on the pool, so they are joined once that has stopped.
            stack.callback(lambda: self._sharers.shutdown(cancel_futures=True) if self._sharers else None)
            self._pool = stack.enter_context(self._open_pool())
            self._whole_files = self._pool if self.total > 1 or self._scheduler else IN_PROCESS
            if self._whole_files.width:
                self._sharers = ThreadPoolExecutor(_DOCUMENTS_PER_WORKER * self._pool.width)
            make_folders(self._inputs, self._folders)
            self._skip |= marked_folders(self._folders)
            if self.can_resume and (self.total > 1 or self._resume):
                self._journal = self._open_journal()
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *failure: object) -> None:
        try:
            self._cleanup.__exit__(*failure)  # type: ignore[arg-type]
        finally:
            for below in +self._unsettled:  # a worker that was killed could not clear up
                for folder in self._folders:
                    sweep(folder.path / below)
            if self._journal:
                self._journal.close(keep=not self._is_complete or failure[0] is not None)

    def __iter__(self) -> Iterator[Outcome]:
        started: deque[tuple[Callable[[], Outcome], int]] = deque()
        failures, room = 0, max(1, _AHEAD_PER_WORKER * self._pool.width)
        tasks = iter(self._inputs)
        while True:
            while room > 0 and (task := next(tasks, None)):
                weight = _DOCUMENT_WEIGHT if self._is_shared_out(task) else 1
                started.append((self._start(task), weight))
                room -= weight
            if not started:
                break
            wait, weight = started.popleft()
            outcome, room = wait(), room + weight
            failures += outcome.error is not None
            yield outcome
        self._is_complete = not failures

    def unfinished(self) -> Iterator[Task]:
        """Before the run, the tasks that it will not find done."""
        journal = self._open_journal() if self._resume else None
        try:
            for task in self._inputs:
                if isinstance(task, Task) and not (journal and journal.recall(task)):
                    yield task
        finally:
            if journal:
                journal.close(keep=True)

    def _start(self, task: Task | Outcome) -> Callable[[], Outcome]:
        if isinstance(task, Outcome):
            return lambda: task
        if self._journal and (earlier := self._journal.recall(task)):
            return lambda: earlier
        if self.total == 1 and not self._scheduler:
            task.threads = max(1, min(self._workers, _MOST_THREADS))
        task.overwrite, task.reads = self._overwrite, self._reads
        task.progress = partial(self.video_progress, task.name)
        self._unsettled[task.stem.parent] += 1
        if self._is_shared_out(task):
            assert isinstance(self._job, PagedJob)
            share = Sharing(self._job, task, self._pool, self._whole_files, self.page_progress).outcome
            wait: Callable[[], Outcome] = self._sharers.submit(share).result if self._sharers else share
        else:
            wait = self._whole_files.start(self._job, task)

        def collect() -> Outcome:
            outcome = wait()
            task.progress(0, 0)  # it is over, however it ended
            self._unsettled[task.stem.parent] -= outcome.error is None
            if self._journal and outcome.error is None:
                self._journal.record(task, outcome)
            return outcome

        return collect

    def _is_shared_out(self, task: Task | Outcome) -> bool:
        if not (isinstance(task, Task) and isinstance(self._job, PagedJob)):
            return False
        return task.path.suffix.lower() in DOCUMENT_SUFFIXES and not is_stream(task.path)  # which opens only once

    def _open_pool(self) -> AbstractContextManager[Pool]:
        if self._scheduler:
            from triglyph.batch.cluster import cluster_pool

            return cluster_pool(self._scheduler)
        return local_pool(self._workers if self.total > 1 or self._workers > 1 else 0)  # none starts until needed

    def _open_journal(self) -> Journal | None:
        from triglyph.batch.journal import Journal, JournalInUseError

        folder = self._file.parent if self._file else self._folders[0].path
        make_folder(folder)
        outputs = [(str(it.path), sorted(it.suffixes)) for it in self._folders], self._file and self._file.name
        settings = self._job, [stamp(path) for path in sorted(self._reads) if os.path.isfile(path)]  # noqa: PTH113
        try:
            return Journal(folder, repr((self._inputs, outputs)), repr(settings), resume=self._resume)
        except JournalInUseError:
            if self._resume:
                raise
            return None  # this run needs nothing from it
