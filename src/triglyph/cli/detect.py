"""`triglyph detect`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from triglyph.cli import options
from triglyph.cli.models import model_files
from triglyph.cli.progress import note, reported
from triglyph.cli.writers import file_named, writer_to
from triglyph.errors import import_extra

if TYPE_CHECKING:
    from triglyph.batch import Batch
    from triglyph.batch.detection import Finder

_FORMATS = (
    "One file for the run: json (the default), paddle, ppocrlabel, coco. One for each page: icdar, labelme, hocr, page."
    " One for each input: text, pdf (searchable)."
)


def command(
    paths: options.Paths,
    model: options.Model = "default",
    threshold: options.Threshold = 0.5,
    format_name: Annotated[str | None, typer.Option("--format", metavar="NAME", help=_FORMATS)] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The output file, or folder if the format writes several files."),
    ] = None,
    masks: Annotated[Path | None, typer.Option(metavar="DIR", help="Save masks, white on the text's pixels.")] = None,
    overlays: Annotated[Path | None, typer.Option(metavar="DIR", help="Save images with the text marked.")] = None,
    crops: Annotated[Path | None, typer.Option(metavar="DIR", help="Save a straightened crop of each line.")] = None,
    read: Annotated[bool, typer.Option("--read", help="Also read each line's text (OCR).")] = False,
    recognizer: options.Recognizer = None,
    has_text: Annotated[bool, typer.Option("--has-text", help="Only list the files that contain text.")] = False,
    workers: options.Workers = None,
    resume: options.Resume = False,
    overwrite: options.Overwrite = False,
    scheduler: options.Scheduler = None,
) -> None:
    """Find text in images, PDFs and folders, and read it if asked."""
    from triglyph.batch import Batch
    from triglyph.batch.detection import Export, Finder, HasText
    from triglyph.batch.detectors import ModelChoice
    from triglyph.batch.recognizers import RecognizerChoice
    from triglyph.formats.exports import FORMATS

    if has_text and (format_name or masks or overlays or crops or read or recognizer):
        raise typer.BadParameter("--has-text only lists files, so it takes no option for other outputs")
    format_name, output = (format_name or "json").lower(), file_named(output)
    if format_name not in (*FORMATS, "pdf"):
        raise typer.BadParameter(f"choose one of {', '.join(FORMATS)}, pdf", param_hint="--format")
    if format_name == "pdf" and (masks or overlays or crops or not output):
        raise typer.BadParameter("pdf needs -o DIR or -o FILE.pdf, and takes no option for other outputs")
    read = read or bool(recognizer) or format_name == "pdf" or FORMATS[format_name].needs_text
    finder = Finder(ModelChoice.of(model), threshold, RecognizerChoice.of(recognizer) if read else None)
    batch_of = partial(
        Batch,
        paths=paths,
        workers=workers,
        scheduler=scheduler,
        resume=resume,
        overwrite=overwrite,
        reads=model_files(model, recognizer, reads_text=read),
    )
    if format_name == "pdf" and output:
        return _write_pdfs(batch_of, finder, output)

    form = FORMATS[format_name]
    is_folder = form.layout == "files" or (form.layout == "pages" and not _names_a_file(output, form.suffix))
    file, folder = (None, output) if is_folder else (output, None)
    export = Export(finder, format_name, *(path and path.absolute() for path in (folder, masks, overlays, crops)))
    batch = batch_of(HasText(finder) if has_text else export, folders=export.folders, file=file)
    if form.layout == "files" and not folder and batch.total > 1:
        raise typer.BadParameter(f"{format_name} has a file for each image, so it needs -o DIR")
    write = writer_to(file, may_be_corrected=format_name != "json", overwrite=overwrite)
    with reported(batch) as outcomes:
        write(form.assemble(record for outcome in outcomes for record in outcome.value))


def _names_a_file(output: Path | None, suffix: str) -> bool:
    """For a format that may also have a folder, with a file for each input."""
    from triglyph.formats.atomic import is_stream

    return output is not None and (is_stream(output) or (output.suffix.lower() == suffix and not output.is_dir()))


def _write_pdfs(batch_of: Callable[..., Batch], finder: Finder, output: Path) -> None:
    from triglyph.batch.searchable import MakeSearchable
    from triglyph.formats.atomic import is_stream

    import_extra("pikepdf", "pdf")
    if is_stream(output):
        raise typer.BadParameter("a PDF cannot be written to a pipe or a device", param_hint="-o")
    file = output if _names_a_file(output, ".pdf") else None
    job = MakeSearchable(finder, output.absolute(), is_folder=file is None)
    batch = batch_of(job, folders=job.folders, file=file, file_is_text=False)
    if file and batch.total > 1:
        raise typer.BadParameter("pdf has a file for each input, so several need -o DIR")
    with reported(batch) as outcomes:
        for outcome in outcomes:
            if not outcome.value:
                note(outcome.name, "found no words to add")
