"""Neighbours along a band, and the chains A-B-C that neighbours form."""

import numpy as np

from triglyph.stages.columns import Components, count_up


def band_neighbors(components: Components) -> np.ndarray:
    """(edges, 2). Within a band one character high, the Voronoi cells that touch are those of successive characters."""
    return np.flatnonzero(components.layer[1:] == components.layer[:-1])[:, None] + np.arange(2)


def chains(edges: np.ndarray) -> np.ndarray:
    """(triples, 3): each pair of edges that meet, with the component that they share in the middle."""
    both_ways = np.concatenate([edges[:, ::-1], edges])
    middle, end = both_ways[np.argsort(both_ways[:, 0], kind="stable")].T
    first, skipped = count_up(np.searchsorted(middle, middle, "right") - np.arange(len(middle)) - 1)
    return np.column_stack([end[first], middle[first], end[first + 1 + skipped]])
