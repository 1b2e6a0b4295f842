"""Arguments and options that several commands share. Each command gives the default."""

from pathlib import Path
from typing import Annotated

import typer


def _check_threshold(value: float) -> float:
    if not 0 < value < 1:
        raise typer.BadParameter("must be above 0 and below 1")
    return value


Paths = Annotated[list[Path], typer.Argument(help="Images, PDFs, or folders to search.", readable=False)]
Model = Annotated[str, typer.Option(help="The detector: `default`, `paper`, or a file from `train`.")]
Threshold = Annotated[
    float,
    typer.Option(callback=_check_threshold, help="The score that text must exceed, between 0 and 1. Lower finds more."),
]
Workers = Annotated[
    int | None, typer.Option(min=1, help="How many files or pages to process at once.", show_default="all cores")
]
Resume = Annotated[bool, typer.Option("--resume", help="Finish an interrupted run of the same command.")]
Overwrite = Annotated[
    bool, typer.Option("--overwrite", help="Replace files that Triglyph did not write, or that were changed since.")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on a Dask cluster whose workers see the same paths.")
]
Recognizer = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Read with this PP-OCR recognition model (ONNX) instead of the built-in one."),
]
