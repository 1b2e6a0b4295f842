"""The features of groups of components: of triples, or of single components that no triple holds.

A model names the ones it uses. Beside those below, each of the components' `measured` columns is one: its mean over
the group. `log_NAME` is the log of a feature below.
"""

from collections.abc import Callable, Sequence

import numpy as np

from triglyph.stages.components import Components

# Each takes (members, groups) indices.
Feature = Callable[[Components, np.ndarray], np.ndarray]


def _sides(components: Components, groups: np.ndarray) -> np.ndarray:
    """The lengths of AB, BC and CA, from centroid to centroid."""
    x, y = components.centre[:, 0][groups], components.centre[:, 1][groups]
    return np.sqrt(np.square(x - x[[1, 2, 0]]) + np.square(y - y[[1, 2, 0]])) + 1e-3


def spacing_ratio(components: Components, groups: np.ndarray) -> np.ndarray:
    """The paper's x1, |AB| / |BC| with AC the longest side. A and C may swap, so the shorter goes on top."""
    sides = _sides(components, groups)
    shortest = sides.min(axis=0)
    return shortest / (sides.sum(axis=0) - shortest - sides.max(axis=0))


def area_ratio(components: Components, groups: np.ndarray) -> np.ndarray:
    """The paper's x2."""
    pixels = components.pixels[groups]
    return pixels.max(axis=0) / pixels.min(axis=0)


def density(components: Components, groups: np.ndarray) -> np.ndarray:
    """The paper's x3."""
    return np.minimum(components.pixels / (components.width * components.height), 1)[groups].mean(axis=0)


GEOMETRY: dict[str, Feature] = {feature.__name__: feature for feature in (spacing_ratio, area_ratio, density)}


def is_geometry(name: str, members: int) -> bool:
    """Whether a feature can be measured from the shapes of a group of this size."""
    feature = GEOMETRY.get(name.removeprefix("log_"))
    return feature is not None and (members == 3 or feature is density)


def measure(components: Components, groups: np.ndarray, names: Sequence[str]) -> np.ndarray:
    """(groups, features) for (groups, members) indices."""
    members, table = np.ascontiguousarray(groups.T), np.empty((len(names), len(groups)))
    measured = components.measured
    for row, name in zip(table, names, strict=True):
        if name in measured:
            row[:] = measured[name][members].sum(axis=0) / len(members)
        elif name in GEOMETRY:
            row[:] = GEOMETRY[name](components, members)
        else:
            row[:] = np.log(GEOMETRY[name.removeprefix("log_")](components, members))
    return table.T
