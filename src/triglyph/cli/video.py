"""`triglyph video`."""

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from triglyph.cli import options
from triglyph.cli.hiding import parse_regions
from triglyph.cli.models import model_files


def _check_seconds(value: float) -> float:
    if not 0 < value < math.inf:
        raise typer.BadParameter("must be above 0")
    return value


def command(
    file: Annotated[Path, typer.Argument(help="A video.", readable=False)],
    output: Annotated[Path, typer.Option("--output", "-o", help="A .srt, .vtt or .json file.")],
    region: Annotated[
        str | None, typer.Option(metavar="LEFT,TOP,RIGHT,BOTTOM", help="Search only these pixels.")
    ] = None,
    read: Annotated[bool, typer.Option("--read", help="Put the text in JSON too.")] = False,
    recognizer: options.Recognizer = None,
    everything: Annotated[bool, typer.Option("--everything", help="Keep logos and text in the scene.")] = False,
    shortest: Annotated[
        float, typer.Option(metavar="SECONDS", callback=_check_seconds, help="Briefer text may be missed.")
    ] = 0.2,
    model: options.Model = "default",
    threshold: options.Threshold = 0.5,
) -> None:
    """Turn the subtitles that are burnt into a video into timed cues."""
    from triglyph.detector import Detector
    from triglyph.formats.reads import check_not_read
    from triglyph.reading import Recognizer
    from triglyph.video import find_cues, write_cues
    from triglyph.video.files import writer_for

    window = None if region is None else parse_regions([region])[0]
    writer_for(output)
    needs_text = read or recognizer is not None or output.suffix.lower() != ".json"
    check_not_read(output, [file, *model_files(model, recognizer, reads_text=needs_text)])
    with _progress_bar() as progress:
        cues = find_cues(
            file,
            recognizer=Recognizer(recognizer) if needs_text else None,
            detector=Detector(model),
            threshold=threshold,
            region=window,
            shortest=shortest,
            everything=everything,
            progress=progress,
        )
        if not write_cues(cues, output):
            print(f"triglyph: no {'text' if everything else 'subtitles'} found", file=sys.stderr)


@contextmanager
def _progress_bar() -> Iterator[Callable[[float, float | None], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(file=sys.stderr), transient=True) as progress:
        bar = progress.add_task("", total=None)

        def show(done: float, total: float | None) -> None:
            progress.update(bar, completed=done, total=total, description=f"{done // 60:.0f}:{int(done % 60):02}")

        yield show
