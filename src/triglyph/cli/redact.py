"""`triglyph redact`. However it fails, it leaves no earlier copy of its own to be taken for the new one."""

import os
import signal
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from triglyph.cli import hiding, options
from triglyph.cli.models import model_files
from triglyph.cli.progress import note
from triglyph.cli.writers import file_named, writer_to
from triglyph.errors import TriglyphError

if TYPE_CHECKING:
    from triglyph.batch.withdrawal import Withdrawal

_WRONG_USAGE = 2  # the exit code


def command(
    paths: hiding.Paths,
    output: hiding.Output,
    region: hiding.Regions = None,
    match: hiding.Patterns = None,
    find: hiding.Find = None,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE", help="List each cover's page, box and reason, as JSON lines.")
    ] = None,
    recognizer: options.Recognizer = None,
    model: options.Model = "default",
    threshold: options.Threshold = 0.5,
    workers: options.Workers = None,
    resume: options.Resume = False,
    overwrite: options.Overwrite = False,
    scheduler: options.Scheduler = None,
) -> None:
    """Write copies with the text blacked out, and without metadata or hidden layers."""
    with _interrupt_held():
        from triglyph.batch import Batch
        from triglyph.batch.hiding import Hide
        from triglyph.batch.journal import JournalInUseError
        from triglyph.batch.withdrawal import Withdrawal
        from triglyph.hiding.redacting import Redactor

        withdrawal = Withdrawal(output.absolute())
        try:
            regions, patterns = hiding.parse_regions(region), hiding.parse_patterns(match)
            names = hiding.parse_find(find)
            finder = hiding.finder_for(model, threshold, patterns + names, recognizer)
            job = Hide(Redactor, finder, regions, patterns, output.absolute(), find=names)
            batch = Batch(
                job,
                paths,
                folders=job.folders,
                file=file_named(report),
                workers=workers,
                scheduler=scheduler,
                resume=resume,
                overwrite=overwrite,
                reads=model_files(model, recognizer, reads_text=bool(patterns + names)),
            )
            write_report = writer_to(file_named(report), overwrite=overwrite) if report else None
            withdrawal.withdraw(batch.unfinished())
        except Exception as error:
            if not isinstance(error, JournalInUseError):  # then the copies are those of a run that is still going
                _withdraw_all(paths, output)
            raise
    try:
        hiding.run(batch, "covered", write_report)
    except BaseException:
        _report(withdrawal, output)
        raise


class Parser(TyperCommand):
    """A command line that is refused never reaches `command`, but is a failed run all the same."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, list(args))
        except Exception as error:
            if getattr(error, "exit_code", None) == _WRONG_USAGE:
                ctx.resilient_parsing = ctx.ignore_unknown_options = True
                given = self.make_parser(ctx).parse_args([*args, ""])[0]  # the last option may lack its value
                words, output = given.get("paths"), given.get("output")
                if isinstance(words, tuple | list) and isinstance(output, str):
                    # An unknown option and its value are among the words.
                    _withdraw_all([Path(word) for word in words if os.path.lexists(word)], Path(output))
            raise


def _withdraw_all(paths: Iterable[Path], output: Path) -> None:
    from triglyph.batch import Batch, OutputFolder
    from triglyph.batch.withdrawal import Withdrawal

    withdrawal = Withdrawal(output.absolute())
    with suppress(TriglyphError):  # the folder holds inputs, so nothing in it may go
        withdrawal.withdraw(Batch(lambda task: None, paths, folders=[OutputFolder(withdrawal.folder)]).unfinished())
    _report(withdrawal, output)


def _report(withdrawal: Withdrawal, output: Path) -> None:
    if withdrawal.removed:
        note(str(output), f"earlier copies removed, since they may show more: {withdrawal.removed:,}")
    for path in withdrawal.kept():
        note(path, "not from this run, and may show what it was to hide")


@contextmanager
def _interrupt_held() -> Iterator[None]:
    """The first Ctrl-C takes effect when the block has ended, and a second at once."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    signal.signal(signal.SIGINT, lambda *_: signal.signal(signal.SIGINT, signal.default_int_handler))
    try:
        yield
    finally:
        was_interrupted = signal.signal(signal.SIGINT, signal.default_int_handler) is signal.default_int_handler
    if was_interrupted:
        raise KeyboardInterrupt
