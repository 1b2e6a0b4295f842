"""`triglyph erase`."""

from pathlib import Path
from typing import Annotated

import typer

from triglyph.cli import hiding, options
from triglyph.cli.models import model_files


def command(
    paths: hiding.Paths,
    output: hiding.Output,
    region: hiding.Regions = None,
    match: hiding.Patterns = None,
    find: hiding.Find = None,
    masks: Annotated[Path | None, typer.Option(metavar="DIR", help="Write what was erased, white on black.")] = None,
    recognizer: options.Recognizer = None,
    model: options.Model = "default",
    threshold: options.Threshold = 0.5,
    workers: options.Workers = None,
    resume: options.Resume = False,
    overwrite: options.Overwrite = False,
    scheduler: options.Scheduler = None,
) -> None:
    """Write copies with the text painted out; of a video, the subtitles. To keep a secret, use `redact`."""
    from triglyph.batch import Batch
    from triglyph.batch.hiding import Hide
    from triglyph.hiding.erasing import Eraser

    regions, patterns, names = hiding.parse_regions(region), hiding.parse_patterns(match), hiding.parse_find(find)
    finder = hiding.finder_for(model, threshold, patterns + names, recognizer)
    job = Hide(Eraser, finder, regions, patterns, output.absolute(), masks and masks.absolute(), names)
    batch = Batch(
        job,
        paths,
        folders=job.folders,
        workers=workers,
        scheduler=scheduler,
        resume=resume,
        overwrite=overwrite,
        reads=model_files(model, recognizer, reads_text=bool(patterns + names)),
    )
    hiding.run(batch, "left")
