"""What `triglyph erase` and `triglyph redact` share."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from triglyph.cli.progress import note, reported

if TYPE_CHECKING:
    from triglyph.batch import Batch, Outcome
    from triglyph.batch.detection import Finder
    from triglyph.result import Box

Paths = Annotated[list[Path], typer.Argument(help="Images, PDFs, videos, or folders to search.", readable=False)]
Output = Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder for the copies.")]
Regions = Annotated[
    list[str] | None,
    typer.Option(
        "--region", metavar="LEFT,TOP,RIGHT,BOTTOM", help="Hide only the text in these pixels. May be repeated."
    ),
]
Patterns = Annotated[
    list[str] | None,
    typer.Option("--match", metavar="REGEX", help="Hide only the words that match. May be repeated."),
]
Find = Annotated[
    list[str] | None,
    typer.Option("--find", metavar="NAMES", help="Hide only these, parted by commas: email, phone, card, iban, url."),
]


def parse_regions(texts: Iterable[str] | None) -> tuple[Box, ...]:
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


def parse_find(texts: Iterable[str] | None) -> tuple[str, ...]:
    from triglyph.hiding.ready import READY_PATTERNS

    names = tuple(dict.fromkeys(name.strip().lower() for text in texts or () for name in text.split(",")))
    if not READY_PATTERNS.keys() >= set(names):
        raise typer.BadParameter(f"choose from {', '.join(READY_PATTERNS)}", param_hint="--find")
    return names


def finder_for(model: str, threshold: float, patterns: tuple[str, ...], recognizer: Path | None) -> Finder:
    from triglyph.batch.detection import Finder
    from triglyph.batch.detectors import ModelChoice
    from triglyph.batch.recognizers import RecognizerChoice

    if recognizer and not patterns:
        raise typer.BadParameter("it reads for --match or --find, and neither is given", param_hint="--recognizer")
    return Finder(ModelChoice.of(model), threshold, RecognizerChoice.of(recognizer) if patterns else None)


def run(batch: Batch, unread_fate: str, write_report: Callable[[Iterable[str]], None] | None = None) -> None:
    """A copy that differs from what was asked for must not pass in silence."""

    def noted(outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
        for outcome in outcomes:
            hidden, unread, _, *left_out = outcome.value  # a resumed outcome may be from a release without the last
            for part in chain(*left_out):
                note(outcome.name, f"not written: {part}")
            if unread:
                note(outcome.name, f"unreadable lines {unread_fate}: {unread}")
            if not hidden:
                note(outcome.name, "found nothing to hide")
            yield outcome

    with reported(batch) as outcomes:
        if write_report:
            write_report(row for outcome in noted(outcomes) for row in _report_rows(outcome))
        else:
            deque(noted(outcomes), maxlen=0)


def _report_rows(outcome: Outcome) -> Iterator[str]:
    from triglyph.formats.fields import to_json

    for page, box, reason in outcome.value[2]:
        yield to_json({"source": outcome.name, "page": page, "box": list(map(int, box)), "reason": reason}) + "\n"
