"""Label a pipeline's candidates from a picture's regions or mask, and fit its scorers to them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from triglyph.adaptation.strip_targets import NO, UNKNOWN, YES, text_target
from triglyph.adaptation.targets import Example
from triglyph.formats.masks import INK
from triglyph.formats.masks import UNKNOWN as UNKNOWN_INK
from triglyph.geometry.groups import count_up, group_sums
from triglyph.geometry.straightening import place_columns
from triglyph.learning.fitting import fit_mixture
from triglyph.pipeline import Candidates
from triglyph.stages.components import Components
from triglyph.stages.features import measure
from triglyph.stages.neural.characters import Characters
from triglyph.stages.scoring import Scorer

PULL = 1e-4  # as `fit_mixture` takes it


class Sample(NamedTuple):
    candidates: Candidates
    truth: np.ndarray  # for each component: NO, YES or UNKNOWN
    weight: float = 1.0

    def known_groups(self, *, of_loners: bool) -> tuple[np.ndarray, np.ndarray]:
        """The triples, or the components that no triple holds, whose labels are known; and which are all characters."""
        groups = self.candidates.loners if of_loners else self.candidates.triples
        groups = groups[(self.truth[groups] != UNKNOWN).all(axis=1)]
        return groups, (self.truth[groups] == YES).all(axis=1)


def label_along_bands(example: Example, candidates: Candidates) -> np.ndarray:
    """A component of a located band is a character when that band runs along labelled text there."""
    areas, components = candidates.areas, candidates.components
    if not len(components):
        return np.empty(0, np.uint8)
    assert isinstance(components, Characters)
    along = (components.extents.first + components.extents.last) / 2
    return text_target(example, place_columns(areas, components.area, along, band_rows=1))


def label_by_ink(components: Components, truth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """YES, NO or UNKNOWN for each component and for each blob, by what most of its ink lies on in the true mask."""
    holder, blob = components.members.T
    row, start, stop, owner = components.runs
    run, step = count_up(stop - start)
    under = truth[row[run], start[run] + step]
    verdicts = np.select([under == INK, under == UNKNOWN_INK], [YES, UNKNOWN], NO)
    kinds = np.array([UNKNOWN, NO, YES])  # a candidate without ink is neither
    of_blobs = np.column_stack([np.bincount(owner[run], verdicts == kind, blob.max(initial=-1) + 1) for kind in kinds])
    of_components = group_sums(holder, of_blobs[blob], len(components))
    return kinds[of_components.argmax(axis=1)], kinds[of_blobs.argmax(axis=1)]


def fit_scorer(
    samples: Sequence[Sample],
    features: tuple[str, ...],
    *,
    rising: tuple[str, ...] = (),
    of_loners: bool = False,
    method: str = "mms",
    seed: int = 0,
) -> Scorer:
    """Fit to the triples, or to the components that no triple holds."""
    tables, labels, weights = [], [], []
    for sample in samples:
        groups, is_positive = sample.known_groups(of_loners=of_loners)
        if len(groups):
            tables.append(measure(sample.candidates.components, groups, features))
            labels.append(is_positive)
            weights.append(np.full(len(groups), sample.weight))
    table, is_positive, row_weights = map(np.concatenate, (tables, labels, weights))
    is_rising = np.array([name in rising for name in features])
    mixture = fit_mixture(
        table, is_positive, method=method, weights=row_weights, is_rising=is_rising, pull=PULL, seed=seed
    )
    return Scorer(features, mixture, tuple(name for name in features if name in rising))
