"""`triglyph explain`."""

from pathlib import Path
from typing import Annotated

import typer

from triglyph.cli import options
from triglyph.cli.models import model_files


def command(
    image: Annotated[Path, typer.Argument(help="An image or a document.", readable=False)],
    output: Annotated[Path, typer.Option("--output", "-o", help="The HTML file to write.")],
    model: options.Model = "default",
    threshold: options.Threshold = 0.5,
    page: Annotated[int, typer.Option(min=1, help="Which page of a document, or frame of an animation.")] = 1,
    recognizer: options.Recognizer = None,
) -> None:
    """Write an HTML page that shows why text in an image was found or missed."""
    from triglyph.detector import Detector
    from triglyph.explain import write_explanation
    from triglyph.formats.images.quiet import quiet_decoders
    from triglyph.formats.reads import check_not_read
    from triglyph.reading import Recognizer

    check_not_read(output, [image, *model_files(model, recognizer, reads_text=True)])
    detector, reader = Detector(model), Recognizer(recognizer)
    with quiet_decoders():
        write_explanation(image, output, detector=detector, recognizer=reader, threshold=threshold, page=page)
