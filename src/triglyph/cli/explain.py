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
    page: Annotated[int, typer.Option(min=1, help="Of a document or an animation.")] = 1,
) -> None:
    """Write a page that shows what each stage made of an image."""
    from triglyph.detector import Detector
    from triglyph.explain import write_explanation
    from triglyph.formats.images.quiet import quiet_decoders
    from triglyph.formats.reads import check_not_read

    check_not_read(output, [image, *model_files(model)])
    detector = Detector(model)
    with quiet_decoders():
        write_explanation(image, output, detector=detector, threshold=threshold, page=page)
