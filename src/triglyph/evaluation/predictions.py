"""Where predictions come from: a detector, or the files that some tool wrote."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from triglyph.errors import LabelError
from triglyph.evaluation.scores import Prediction
from triglyph.formats import results
from triglyph.formats.images import IMAGE_SUFFIXES
from triglyph.formats.labels.dialects import read_labels
from triglyph.formats.labels.entries import Entry
from triglyph.formats.labels.folders import walk
from triglyph.formats.labels.matching import ICDAR_PREFIX, NameIndex
from triglyph.formats.masks import read_mask

Predictor = Callable[[Path], Prediction]


def _only_match[Value](index: NameIndex[Value], image: Path, source: Path, what: str) -> Value:
    matches = index.closest(image.absolute())
    if len(matches) != 1:
        raise LabelError(f"{source} has {len(matches) or 'no'} {what} for {image}, where one is needed")
    return matches[0]


def _image_names(entry: Entry, dialect: str | None) -> set[str | Path]:
    if dialect != "ICDAR":
        return {entry.name}
    return {entry.source.parent / name for name in (entry.name, ICDAR_PREFIX.sub("", entry.name))}


def saved_predictions(path: Path, images: list[Path]) -> Predictor:
    """From Triglyph's JSON, or from any format that labels come in."""
    if results.holds_results(path):
        # A set's masks would not all fit in memory, so each result is loaded when its turn comes.
        loaders = NameIndex(results.index_results(path))
        return lambda image: Prediction.of(_only_match(loaders, image, path, "results")())
    dialect, entries = read_labels(path)
    index = NameIndex(
        (name, Prediction([region.points for region in entry.regions]))
        for entry in entries
        for name in _image_names(entry, dialect)
    )
    predict = partial(_only_match, index, source=path, what="predictions")
    if dialect in ("ICDAR", "LabelMe") and any(index.closest(image) for image in images):
        # Where each image has a file of its own, tools write none when they find nothing.
        return lambda image: predict(image) if index.closest(image.absolute()) else Prediction([])
    return predict


def with_masks(predict: Predictor, folder: Path) -> Predictor:
    """Add the masks in a folder, white on text and named for their images."""
    index = NameIndex((path.with_suffix(""), path) for path in walk(folder, IMAGE_SUFFIXES))
    return lambda image: replace(predict(image), mask=read_mask(_only_match(index, image, folder, "masks")) > 0)
