"""What `triglyph erase` and `triglyph redact` share."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from triglyph.cli.progress import note, reported

if TYPE_CHECKING:
    from triglyph.batch import Batch
    from triglyph.batch.detection import Finder
    from triglyph.result import Box

Output = Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder for the copies.")]
Regions = Annotated[
    list[str] | None,
    typer.Option(
        "--region", metavar="LEFT,TOP,RIGHT,BOTTOM", help="Hide only the text in these pixels. May be repeated."
    ),
]
Patterns = Annotated[
    list[str] | None,
    typer.Option(
        "--match", metavar="REGEX", help="Hide only the words that match. May be repeated. Needs the `ocr` extra."
    ),
]


def parse_regions(texts: Iterable[str] | None) -> tuple["Box", ...]:
    boxes = []
    for text in texts or ():
        try:
            left, top, right, bottom = map(float, text.split(","))
        except ValueError:
            raise typer.BadParameter("give four numbers: LEFT,TOP,RIGHT,BOTTOM", param_hint="--region") from None
        if not (left < right and top < bottom):
            raise typer.BadParameter("RIGHT must be above LEFT, and BOTTOM above TOP", param_hint="--region")
        boxes.append((left, top, right, bottom))
    return tuple(boxes)


def parse_patterns(texts: Iterable[str] | None) -> tuple[str, ...]:
    for text in texts or ():
        try:
            re.compile(text)
        except re.error as error:
            raise typer.BadParameter(f"not a regular expression: {error}", param_hint="--match") from None
        if not text:
            raise typer.BadParameter("the pattern is empty", param_hint="--match")
    return tuple(texts or ())


def finder_for(model: str, threshold: float, patterns: tuple[str, ...], recognizer: Path | None) -> "Finder":
    from triglyph.batch.detection import Finder
    from triglyph.batch.detectors import ModelChoice
    from triglyph.batch.recognizers import RecognizerChoice

    if recognizer and not patterns:
        raise typer.BadParameter("it reads for --match, which is missing", param_hint="--recognizer")
    return Finder(ModelChoice.of(model), threshold, RecognizerChoice.of(recognizer) if patterns else None)


def run(batch: "Batch", unread_fate: str) -> None:
    """A copy that differs from what was asked for must not pass in silence."""
    with reported(batch) as outcomes:
        for outcome in outcomes:
            hidden, unread = outcome.value
            if unread:
                note(outcome.name, f"unreadable lines {unread_fate}: {unread}")
            if not hidden:
                note(outcome.name, "found nothing to hide")
