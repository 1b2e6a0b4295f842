"""Score and time detectors on the `dev` sets, all in one run."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from benchmarks.rival import Rival
from triglyph import Detector
from triglyph.evaluation import CharacterCounts, CharacterTargets, Counts, Mean, Prediction, count_iou, stroke_iou
from triglyph.formats.images import read_image
from triglyph.formats.labels import read_set
from triglyph.formats.masks import read_mask

SETS = ("scene", "curved", "bilingual", "web", "forms")
WORD_SETS = ("scene", "web", "forms")
HEADER = ("", *SETS, "Mean F", "whole", "stroke IoU", "clean")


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
        lambda image, polygons: Prediction(polygons, mask=rival.mask(image, polygons)),
        lambda image: image[..., ::-1].copy(),
    )


@dataclass
class Standing:
    characters: dict[str, CharacterCounts] = field(default_factory=lambda: dict.fromkeys(SETS, CharacterCounts()))
    words: dict[str, Counts] = field(default_factory=lambda: dict.fromkeys(WORD_SETS, Counts()))
    milliseconds: dict[str, list[float]] = field(default_factory=lambda: {name: [] for name in SETS})
    strokes: Mean = field(default_factory=Mean)
    clean: Mean = field(default_factory=Mean)

    @property
    def mean_f(self) -> float:
        return 100 * float(np.mean([counts.f for counts in self.characters.values()]))

    @property
    def time(self) -> float:
        return float(np.mean([np.median(rounds) for rounds in self.milliseconds.values()]))

    def row(self) -> list[float]:
        by_set = [100 * counts.f for counts in self.characters.values()]
        whole = 100 * np.mean([counts.whole for counts in self.characters.values()])
        return [*by_set, self.mean_f, whole, 100 * self.strokes.value, 100 * self.clean.value]


def _time(contender: Contender, images: list[np.ndarray]) -> float:
    inputs = [contender.prepare(image) for image in images]
    started = time.process_time()
    for pixels in inputs:
        contender.run(pixels)
    return 1000 * (time.process_time() - started) / len(images)


def compare(contenders: Mapping[str, Contender], data: Path, rounds: int = 3) -> dict[str, Standing]:
    """The contenders take turns on each set, so that a machine that drifts slows them alike."""
    standings = {name: Standing() for name in contenders}
    for name in (*SETS, "strokes", "textless"):
        labelled = read_set(data / "dev" / name)
        images = [read_image(item.path) for item in labelled]
        for item, image in zip(labelled, images, strict=True):
            targets = CharacterTargets(item.regions)
            for contender, standing in zip(contenders.values(), standings.values(), strict=True):
                prediction = contender.predict(image, contender.run(contender.prepare(image)))
                if name in SETS:
                    standing.characters[name] += targets.count(prediction.polygons)
                if name in WORD_SETS and prediction.words is not None:
                    standing.words[name] += count_iou(item.regions, prediction.words)
                if name == "strokes":
                    standing.strokes += stroke_iou(read_mask(item.mask_path), prediction.mask)
                if name == "textless":
                    standing.clean += Mean(not len(prediction.polygons), 1)
        for _ in range(rounds if name in SETS else 0):
            for contender, standing in zip(contenders.values(), standings.values(), strict=True):
                standing.milliseconds[name].append(_time(contender, images))
    return standings
