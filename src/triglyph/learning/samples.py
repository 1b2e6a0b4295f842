"""Label a pipeline's candidates from a picture's regions, and fit its scorers to them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from triglyph.learning.fitting import fit_mixture
from triglyph.learning.strip_targets import UNKNOWN, YES, text_target
from triglyph.learning.targets import Example
from triglyph.model import Scorer
from triglyph.pipeline import Candidates
from triglyph.stages.features import measure
from triglyph.stages.maps import STRIP_TEXT_ROWS
from triglyph.stages.probability import Mixture


class Sample(NamedTuple):
    candidates: Candidates
    truth: np.ndarray  # for each component: NO, YES or UNKNOWN
    weight: float = 1.0


def label_along_bands(example: Example, candidates: Candidates) -> np.ndarray:
    """A component of a located band is a character when that band runs along labelled text there."""
    areas, components = candidates.areas, candidates.components
    if not len(components):
        return np.empty(0, np.uint8)
    along = (components.evidence["first"] + components.evidence["last"]) / 2
    centre, below = areas.point(components.area, along, np.array([[0], [1 / STRIP_TEXT_ROWS]]))
    return text_target(example, centre, below - centre)


def fit_scorer(
    samples: Sequence[Sample],
    features: tuple[str, ...],
    *,
    of_loners: bool = False,
    method: str = "mms",
    start: Mixture | None = None,
    pull: float = 1e-4,
    negative_weight: float = 1.0,
    seed: int = 0,
) -> Scorer:
    """Fit to the triples, or to the components that no triple holds. A triple is positive when all its members are."""
    tables, labels, weights = [], [], []
    for candidates, truth, weight in samples:
        groups = candidates.loners if of_loners else candidates.triples
        groups = groups[(truth[groups] != UNKNOWN).all(axis=1)]
        if len(groups):
            tables.append(measure(candidates.components, groups, features))
            labels.append((truth[groups] == YES).all(axis=1))
            weights.append(weight * np.where(labels[-1], 1, negative_weight))
    table, is_positive, row_weights = map(np.concatenate, (tables, labels, weights))
    mixture = fit_mixture(table, is_positive, method=method, weights=row_weights, start=start, pull=pull, seed=seed)
    return Scorer(features, mixture)
