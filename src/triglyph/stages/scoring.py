"""Score triples, and the components that no triple holds."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from triglyph.stages.components import Components
from triglyph.stages.features import measure
from triglyph.stages.probability import Mixture, pseudo_probability


@dataclass(frozen=True, eq=False)
class Scorer:
    """A pseudo-probability, and the features that it is of."""

    features: tuple[str, ...]
    mixture: Mixture
    rising: tuple[str, ...] = ()  # the features that are evidence of text: more of one never lowers f

    @cached_property
    def is_rising(self) -> np.ndarray:
        return np.array([name in self.rising for name in self.features])

    def f(self, table: np.ndarray) -> np.ndarray:
        """For each row of (samples, features)."""
        return pseudo_probability(self.mixture, table, self.is_rising)

    def score(self, components: Components, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For (groups, members) indices: the (groups, features) table, and each group's f."""
        if not len(groups):
            return np.empty((0, len(self.features))), np.empty(0)
        features = measure(components, groups, self.features)
        return features, self.f(features)


class Probabilities(NamedTuple):
    """The pseudo-probability f of each triple and of each component."""

    triples: np.ndarray  # (n, 3) components
    of_triples: np.ndarray
    of_components: np.ndarray
