"""`triglyph detect`."""

import io
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated

import typer

from triglyph.cli import options
from triglyph.cli.models import model_files
from triglyph.cli.progress import reported

_FORMATS = "json (the default), paddle, ppocrlabel or coco; or, a file for each image, icdar, labelme, hocr or page."


def command(
    paths: options.Paths,
    model: options.Model = "default",
    threshold: options.Threshold = 0.5,
    format_name: Annotated[str | None, typer.Option("--format", metavar="NAME", help=_FORMATS)] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A file, or a folder for a format with a file for each image.")
    ] = None,
    masks: Annotated[Path | None, typer.Option(metavar="DIR", help="Write stroke masks, white on black.")] = None,
    overlays: Annotated[Path | None, typer.Option(metavar="DIR", help="Write images with the text marked.")] = None,
    crops: Annotated[Path | None, typer.Option(metavar="DIR", help="Write each line, straightened.")] = None,
    read: Annotated[bool, typer.Option("--read", help="Add each line's text. Needs the `ocr` extra.")] = False,
    recognizer: options.Recognizer = None,
    has_text: Annotated[bool, typer.Option("--has-text", help="Only list the files that hold text.")] = False,
    workers: options.Workers = None,
    resume: options.Resume = False,
    overwrite: options.Overwrite = False,
    scheduler: options.Scheduler = None,
) -> None:
    """Find the text in images, documents and folders of them."""
    from triglyph.batch import Batch
    from triglyph.batch.detection import Export, Finder, HasText
    from triglyph.batch.detectors import ModelChoice
    from triglyph.batch.recognizers import RecognizerChoice
    from triglyph.formats.exports import FORMATS

    if has_text and (format_name or masks or overlays or crops or read or recognizer):
        raise typer.BadParameter("--has-text only lists files, so it takes no option for other outputs")
    format_name = (format_name or "json").lower()
    if format_name not in FORMATS:
        raise typer.BadParameter(f"choose one of {', '.join(FORMATS)}", param_hint="--format")
    form = FORMATS[format_name]
    output = None if str(output) in ("-", "/dev/stdout") else output
    file, folder = (None, output) if form.layout == "files" else (output, None)

    finder = Finder(ModelChoice.of(model), threshold, RecognizerChoice.of(recognizer) if read or recognizer else None)
    export = Export(finder, format_name, *(path and path.absolute() for path in (folder, masks, overlays, crops)))
    job = HasText(finder) if has_text else export
    batch = Batch(
        job,
        paths,
        folders=export.folders,
        file=file,
        workers=workers,
        scheduler=scheduler,
        resume=resume,
        overwrite=overwrite,
        reads=model_files(model, recognizer, reads_text=read),
    )
    if form.layout == "files" and not folder and batch.total > 1:
        raise typer.BadParameter(f"{format_name} has a file for each image, so it needs -o DIR")
    # People correct labels in place, so naming their file again is no licence to replace it.
    holds_labels = file is not None and (format_name != "json" or file.name.lower() == "label.txt")
    write = _file_writer(file, holds_labels, overwrite) if file else _print
    with reported(batch) as outcomes:
        write(form.assemble(record for outcome in outcomes for record in outcome.value))


def _file_writer(path: Path, holds_labels: bool, overwrite: bool) -> Callable[[Iterable[str]], None]:
    """A file that may not be replaced is refused now, before any time is spent."""
    from triglyph.formats import written
    from triglyph.formats.atomic import is_stream, replacing

    if is_stream(path):
        holds_labels = False
    elif path.is_symlink():
        path = path.resolve()
    target = replacing(path)
    if holds_labels:
        target = written.recording(path, overwrite=overwrite, or_empty=True)
        if not overwrite:
            written.check_replaceable(path, or_empty=True)

    def write(pieces: Iterable[str]) -> None:
        with target as partial, partial.open("w", encoding="utf-8", errors="surrogateescape", newline="") as file:
            file.writelines(pieces)

    return write


def _print(pieces: Iterable[str]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")
    for piece in pieces:
        print(piece, end="", flush=True)
