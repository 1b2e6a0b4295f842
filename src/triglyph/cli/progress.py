"""What a batch tells the user on standard error: progress on a terminal, each failure, and a summary."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from triglyph.errors import TriglyphError

if TYPE_CHECKING:
    from triglyph.batch import Batch, Outcome

_NAMES_IN_SUMMARY = 20


@contextmanager
def reported(batch: Batch) -> Iterator[Iterator[Outcome]]:
    """Run a batch and give its successful outcomes. If a file failed, the command exits with 1 after the block."""
    from triglyph.formats.images.quiet import quiet_decoders

    if not batch.total:
        raise TriglyphError("no images found")
    failed: list[str] = []
    done = resumed = 0

    def successes(advance: Callable[[], None]) -> Iterator[Outcome]:
        nonlocal done, resumed
        for outcome in batch:
            advance()
            if outcome.error is None:
                done += 1
                resumed += outcome.resumed
                yield outcome
            else:
                failed.append(_printable(outcome.name))
                _say(f"{failed[-1]}: {_printable(outcome.error)}")
        if batch.total > 1 and (failed or resumed or sys.stderr.isatty()):
            _say(_summary(done, resumed, failed))
        if not done:  # leave the block now, before an empty output replaces an earlier one
            raise typer.Exit(1)

    try:
        # A lone file is decoded in this process. Workers quieten themselves.
        with batch, quiet_decoders() if batch.total == 1 else nullcontext(), _progress_bars(batch) as advance:
            yield successes(advance)
    except KeyboardInterrupt:
        _say("interrupted" + ("; add --resume to finish" if batch.can_resume else ""))
        raise typer.Exit(130) from None
    if failed:
        raise typer.Exit(1)


def note(name: str, message: str) -> None:
    """Say something about a file that did not fail."""
    _say(f"{_printable(name)}: {message}")


def _summary(done: int, resumed: int, failed: list[str]) -> str:
    summary = f"{done:,} of {done + len(failed):,} files done"
    if resumed:
        summary += f" ({resumed:,} in an earlier run)"
    if failed:
        summary += f"; {len(failed):,} failed: {', '.join(failed[:_NAMES_IN_SUMMARY])}"
    if len(failed) > _NAMES_IN_SUMMARY:
        summary += " and the others above"
    return summary


def _say(message: str) -> None:
    print(f"triglyph: {message}", file=sys.stderr)


def _printable(text: str) -> str:
    """A file's name may hold line breaks or terminal commands."""
    return "".join(character if character.isprintable() else repr(character)[1:-1] for character in text)


@contextmanager
def _progress_bars(batch: Batch) -> Iterator[Callable[[], None]]:
    """One for the files, if there are several, and one for each document or video that is under way."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    columns = BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), TextColumn("{task.description}", markup=False)
    console = Console(file=sys.stderr, soft_wrap=True)
    # Results go above the bars only when they are bound for the terminal too.
    progress = Progress(*columns, console=console, transient=True, redirect_stdout=sys.stdout.isatty())
    files, documents = progress.add_task("", total=batch.total, visible=batch.total > 1), {}

    def show(unit: str, name: str, done: int, count: int) -> None:
        if done < count:
            if name not in documents:
                documents[name] = progress.add_task(f"{unit} of {_printable(Path(name).name)}")
                progress.start()
            progress.update(documents[name], completed=done, total=count)
        elif name in documents:
            progress.remove_task(documents.pop(name))
            if batch.total == 1:
                progress.stop()

    batch.page_progress, batch.video_progress = partial(show, "pages"), partial(show, "seconds")
    try:
        if batch.total > 1:
            progress.start()
        yield lambda: progress.advance(files)
    finally:
        if progress.live.is_started:
            progress.stop()
