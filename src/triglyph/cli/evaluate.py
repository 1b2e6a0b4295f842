"""`triglyph eval`: score a model, or saved predictions, on labelled sets."""

import json
import os
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from triglyph.cli.models import model_files
from triglyph.cli.options import Model, Overwrite, Threshold

if TYPE_CHECKING:
    from triglyph.evaluation.predictions import Predictor
    from triglyph.evaluation.worst import WorstImages
    from triglyph.labelled import LabelledImage


class UnitChoice(StrEnum):
    AUTO = "auto"
    WORDS = "words"
    LINES = "lines"


def command(
    sets: Annotated[list[Path], typer.Argument(metavar="SET...", help="Labelled folders or label files.")],
    model: Model = "default",
    threshold: Threshold = 0.5,
    predictions: Annotated[
        list[Path] | None,
        typer.Option(exists=True, help="Score these saved detections instead of a model. One for each set."),
    ] = None,
    masks: Annotated[
        list[Path] | None, typer.Option(exists=True, file_okay=False, help="The predictions' masks, white on text.")
    ] = None,
    unit: Annotated[
        UnitChoice, typer.Option(help="Score words or lines by DetEval and IoU; auto follows the labels.")
    ] = UnitChoice.AUTO,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")] = False,
    overlays: Annotated[
        Path | None, typer.Option(file_okay=False, help="Draw the images with most errors into this folder.")
    ] = None,
    worst: Annotated[int, typer.Option(min=1, help="How many images of each set to draw.")] = 10,
    overwrite: Overwrite = False,
) -> None:
    """Score a model, or another tool's predictions, on labelled images."""
    if predictions and (model, threshold) != ("default", 0.5):
        raise typer.BadParameter("saved predictions take no --model or --threshold")
    if predictions and len(predictions) != len(sets):
        raise typer.BadParameter("give --predictions once for each set, in the same order")
    if masks and len(masks) != len(predictions or []):
        raise typer.BadParameter("give --masks once for each --predictions")

    from triglyph.evaluation.predictions import saved_predictions, with_masks
    from triglyph.evaluation.report import markdown_table
    from triglyph.evaluation.worst import WorstImages
    from triglyph.formats.labels import read_set

    names = _names(sets)
    labelled = [read_set(path) for path in sets]  # first, so that a bad label does not cost a long run
    if predictions:
        paths = ([image.path for image in images] for images in labelled)
        predictors = list(map(saved_predictions, predictions, paths, strict=True))
        predictors = list(map(with_masks, predictors, masks, strict=True)) if masks else predictors
    else:
        predictors = [_detector(model, threshold)] * len(sets)
    worst_images = {name: WorstImages(worst) for name in names if overlays}
    summaries = {
        name: _score(name, images, predict, unit, worst_images.get(name))
        for name, images, predict in zip(names, labelled, predictors, strict=True)
    }
    print(json.dumps(summaries, indent=2) if as_json else markdown_table(summaries))
    if overlays:  # last, so that a refusal does not cost the scores
        reads = [*model_files(model), *_files_read(labelled, [*sets, *(predictions or [])], masks or [])]
        for name, kept in worst_images.items():
            kept.write(overlays / name, overwrite=overwrite, reads=reads)


def _files_read(labelled: list[list[LabelledImage]], labels: list[Path], masks: list[Path]) -> Iterator[Path]:
    from triglyph.formats.images import IMAGE_SUFFIXES
    from triglyph.formats.labels.folders import LABEL_SUFFIXES, walk

    for images in labelled:
        yield from (path for image in images for path in (image.path, image.mask_path) if path)
    for path in labels:
        yield from walk(path, LABEL_SUFFIXES) if path.is_dir() else [path]
    for folder in masks:
        yield from walk(folder, IMAGE_SUFFIXES)


def _names(sets: list[Path]) -> list[str]:
    """The end of each path, from where the paths part."""
    paths = [path.resolve() for path in sets]
    paths = [path.parent if path.name.lower() == "label.txt" else path for path in paths]
    if len(set(paths)) < len(paths):
        raise typer.BadParameter("a set is given twice")
    if len({path.name for path in paths}) == len(paths):
        return [path.name for path in paths]
    common = os.path.commonpath([path.parent for path in paths])
    return [path.relative_to(common).as_posix() for path in paths]


def _detector(model: str, threshold: float) -> Predictor:
    from triglyph.detector import Detector
    from triglyph.evaluation import Prediction

    detector = Detector(model)
    return lambda path: Prediction.of(detector.detect(path, threshold=threshold))


def _score(
    name: str,
    images: list[LabelledImage],
    predict: Predictor,
    choice: UnitChoice,
    worst_images: WorstImages | None,
) -> dict:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import track

    from triglyph.evaluation import Scores, labelled_unit, score_images

    regions = (region for image in images for region in image.regions)
    unit = labelled_unit(regions) if choice == "auto" else "words" if choice == "words" else "lines"
    console, total, has_words = Console(stderr=True), Scores(), False
    shown = track(images, escape(name), console=console, transient=True, disable=not console.is_terminal)
    for scored in score_images(shown, predict, unit=unit):
        total += scored.scores
        has_words = scored.prediction.words is not None
        if worst_images:
            worst_images.offer(scored)
    return {"unit": unit if has_words else "given", **total.summary()}
