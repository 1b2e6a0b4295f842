"""Rebuild the `paper` model: the published method, trained as published on the `strokes` photographs.

python -m training.paper --data DATA
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import triglyph
from triglyph.adaptation.samples import label_by_ink
from triglyph.adaptation.strip_targets import NO, YES
from triglyph.formats.images import read_image
from triglyph.formats.labels import read_set
from triglyph.formats.masks import read_mask
from triglyph.labelled import Region
from triglyph.learning.fitting import fit_mixture
from triglyph.model import Model
from triglyph.pipeline import Pipeline, Trace, find_candidates
from triglyph.presets import PaperPreset
from triglyph.stages.features import measure
from triglyph.stages.probability import Mixture
from triglyph.stages.scoring import Scorer

FEATURES = ("spacing_ratio", "area_ratio", "density")
POSITIVES, NEGATIVES = 958, 5973  # the paper's training triples
AS_PUBLISHED: dict[str, Any] = {"components": 3, "beta": 1.02, "optimizer": "steepest", "pull": 0.0, "iterations": 500}


class Picture(NamedTuple):
    trace: Trace
    words: tuple[Region, ...]
    truth: np.ndarray  # the stroke mask
    labels: np.ndarray  # for each component: YES, NO or UNKNOWN
    blob_labels: np.ndarray


def traced(pipeline: Pipeline, folder: Path) -> Iterator[Picture]:
    for image in read_set(folder):
        if image.mask_path is None:
            raise SystemExit(f"{image.path} has no stroke mask")
        pixels, truth = read_image(image.path), read_mask(image.mask_path)
        trace = pipeline.score(pixels, find_candidates(pipeline.stages, pixels, pipeline.stages.locate(pixels, map)))
        yield Picture(trace, image.regions, truth, *label_by_ink(trace.candidates.components, truth))


def labelled_triples(picture: Picture, features: Sequence[str] = FEATURES) -> tuple[np.ndarray, np.ndarray]:
    """The features of the triples to learn from, and which are positive.

    A negative holds something that is not text. A positive is three whole characters in a row within a word, like
    those that the authors picked by hand. Other triples of text, with a dot or from two rows, are left out.
    """
    trace, words, _, labels, _ = picture
    components, triples = trace.candidates.components, trace.candidates.triples
    if not len(triples):
        return np.empty((0, len(features))), np.empty(0, bool)
    word_of = np.full(len(components), -1)
    for index, word in enumerate(words):
        low, high = word.points.min(axis=0), word.points.max(axis=0)
        height, is_inside = high[1] - low[1], ((components.centre > low) & (components.centre < high)).all(axis=1)
        is_whole = (components.height > 0.4 * height) & (components.width < 1.3 * height)
        word_of[is_inside & is_whole & (labels == YES)] = index
    a, b, c = word_of[triples].T
    is_in_order = np.diff(components.centre[:, 0][triples], axis=1).prod(axis=1) > 0
    is_positive = (a >= 0) & (a == b) & (b == c) & is_in_order
    is_used = is_positive | (labels[triples] == NO).any(axis=1)
    return measure(components, triples[is_used], features), is_positive[is_used]


def fit_at_paper_ratio(
    features: np.ndarray, is_positive: np.ndarray, *, seed: int, positive_weight: float = 1.0, **options: Any
) -> Mixture:
    """Fit to as many triples as the paper did, drawn at random; a class that has fewer is drawn with repeats."""
    rng = np.random.default_rng(seed)
    pools = ((np.flatnonzero(is_positive), POSITIVES), (np.flatnonzero(~is_positive), NEGATIVES))
    rows = np.concatenate([rng.choice(pool, count, replace=len(pool) < count) for pool, count in pools])
    weights = np.where(is_positive[rows], positive_weight, 1.0)
    return fit_mixture(features[rows], is_positive[rows], weights=weights, seed=seed, **options)


def train(folder: Path, seed: int = 0) -> Model:
    unfitted = Mixture(np.zeros(1), np.zeros((1, 3)), np.zeros((1, 3)), 0.0)
    pictures = traced(Pipeline(Model(PaperPreset(), Scorer(FEATURES, unfitted))), folder)
    features, is_positive = map(np.concatenate, zip(*map(labelled_triples, pictures), strict=True))
    mixture = fit_at_paper_ratio(features, is_positive, seed=seed, **AS_PUBLISHED)
    return Model(PaperPreset(), Scorer(FEATURES, mixture))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds `train`")
    parser.add_argument("--output", type=Path, default=Path(triglyph.__file__).parent / "models/paper.triglyph")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    train(arguments.data / "train/strokes", arguments.seed).save(arguments.output)
    print(f"Wrote {arguments.output}")


if __name__ == "__main__":
    main()
