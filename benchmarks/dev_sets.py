"""Score and time detectors on labelled sets, all in one run."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from benchmarks.rival import Rival, otsu_mask
from triglyph import Detector
from triglyph.evaluation import CharacterCounts, CharacterTargets, Counts, Mean, Prediction, count_iou, stroke_iou
from triglyph.formats.images import read_image
from triglyph.formats.labels import read_set
from triglyph.formats.masks import read_mask
from triglyph.labelled import LabelledImage

SETS = ("scene", "curved", "bilingual", "web", "forms")
WORD_SETS = ("scene", "web", "forms")
HEADER = ("", *SETS, "Mean F", "whole", "stroke IoU", "clean")
ROUNDS = 3
MOST_TIMED = 150  # images of a set; they are all held in memory, so that decoding stays out of the time


@dataclass(frozen=True)
class Contender:
    """Only `run` is timed. It gets what `prepare` makes of an RGB image."""

    run: Callable
    predict: Callable[[np.ndarray, object], Prediction]
    prepare: Callable[[np.ndarray], np.ndarray] = np.asarray


def ours(detector: Detector) -> Contender:
    return Contender(detector.detect, lambda image, result: Prediction.of(result))


def theirs(rival: Rival) -> Contender:
    """Its time leaves out the mask and the change of channel order."""
    return Contender(
        rival.detect_bgr,
        lambda image, polygons: Prediction(polygons, mask=otsu_mask(image, polygons)),
        lambda image: image[..., ::-1].copy(),
    )


def _percent(share: float | None) -> float | None:
    return None if share is None else 100 * share


@dataclass
class Marks:
    """How one contender did on one set. Scores are percentages, and None where the labels give no ground for them."""

    characters: CharacterCounts = field(default_factory=CharacterCounts)
    words: Counts = field(default_factory=Counts)
    strokes: Mean = field(default_factory=Mean)
    clean_images: Mean = field(default_factory=Mean)
    rounds: list[float] = field(default_factory=list)  # ms for each image

    @property
    def f(self) -> float | None:
        return 100 * self.characters.f if self.characters.labelled else None

    @property
    def whole(self) -> float | None:
        return 100 * self.characters.whole if self.characters.labelled else None

    @property
    def stroke_iou(self) -> float | None:
        return _percent(self.strokes.value)

    @property
    def clean(self) -> float | None:
        return _percent(self.clean_images.value)

    @property
    def time(self) -> float | None:
        return float(np.median(self.rounds)) if self.rounds else None


def _score(contenders: Mapping[str, Contender], item: LabelledImage, marks: Mapping[str, Marks]) -> None:
    image, targets = read_image(item.path), CharacterTargets(item.regions)
    truth = read_mask(item.mask_path) if item.mask_path else None
    for name, contender in contenders.items():
        prediction, mark = contender.predict(image, contender.run(contender.prepare(image))), marks[name]
        if truth is not None:
            mark.strokes += stroke_iou(truth, prediction.mask)
        if not item.regions and truth is not None and truth.any():
            continue  # its text is known only from the mask, so no line can be called false
        mark.characters += targets.count(prediction.polygons)
        if prediction.words is not None:
            mark.words += count_iou(item.regions, prediction.words)
        if not item.regions:
            mark.clean_images += Mean(not len(prediction.polygons), 1)


def _time(contender: Contender, images: list[np.ndarray]) -> float:
    inputs = [contender.prepare(image) for image in images]
    started = time.process_time()
    for pixels in inputs:
        contender.run(pixels)
    return 1000 * (time.process_time() - started) / len(images)


def measure_set(contenders: Mapping[str, Contender], items: Sequence[LabelledImage], rounds: int) -> dict[str, Marks]:
    """Scoring warms the contenders up. They are then timed in turns, so that a machine that drifts slows them alike."""
    marks = {name: Marks() for name in contenders}
    for item in items:
        _score(contenders, item, marks)
    images = [read_image(item.path) for item in items[:: -(-len(items) // MOST_TIMED)]] if rounds else []
    for _ in range(rounds):
        for name, contender in contenders.items():
            marks[name].rounds.append(_time(contender, images))
    return marks


@dataclass
class Standing:
    """One contender's marks on the sets of photos."""

    marks: dict[str, Marks] = field(default_factory=dict)

    def _mean(self, figure: str) -> float | None:
        figures = [getattr(self.marks[name], figure) for name in SETS]
        return None if None in figures else float(np.mean(figures))

    @property
    def mean_f(self) -> float | None:
        return self._mean("f")

    @property
    def time(self) -> float | None:
        return self._mean("time")

    def row(self) -> list[float | None]:
        by_set = [self.marks[name].f for name in SETS]
        others = self._mean("whole"), self.marks["strokes"].stroke_iou, self.marks["textless"].clean
        return [*by_set, self.mean_f, *others]


def compare(
    contenders: Mapping[str, Contender], data: Path, rounds: int = ROUNDS, every: int = 1
) -> dict[str, Standing]:
    """On the photos of `dev`, or on every nth of them."""
    standings = {name: Standing() for name in contenders}
    for set_name in (*SETS, "strokes", "textless"):
        items = read_set(data / "dev" / set_name)[::every]
        for name, marks in measure_set(contenders, items, rounds if set_name in SETS else 0).items():
            standings[name].marks[set_name] = marks
    return standings
