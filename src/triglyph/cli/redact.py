"""`triglyph redact`."""

from triglyph.cli import hiding, options


def command(
    paths: options.Paths,
    output: hiding.Output,
    region: hiding.Regions = None,
    match: hiding.Patterns = None,
    recognizer: options.Recognizer = None,
    model: options.Model = "default",
    threshold: options.Threshold = 0.5,
    workers: options.Workers = None,
    resume: options.Resume = False,
    scheduler: options.Scheduler = None,
) -> None:
    """Write copies with the text blacked out, and without metadata or hidden layers."""
    from triglyph.batch import Batch
    from triglyph.batch.hiding import Hide
    from triglyph.hiding.redacting import Redactor

    regions, patterns = hiding.parse_regions(region), hiding.parse_patterns(match)
    job = Hide(
        Redactor, hiding.search_for(model, threshold, patterns, recognizer), regions, patterns, output.absolute()
    )
    hiding.run(Batch(job, paths, folders=job.folders, workers=workers, scheduler=scheduler, resume=resume), "covered")
