"""The chains A-B-C that neighbours form."""

import numpy as np

from triglyph.geometry.groups import count_up


def chains(edges: np.ndarray) -> np.ndarray:
    """(triples, 3): each pair of edges that meet, with the component that they share in the middle."""
    both_ways = np.concatenate([edges[:, ::-1], edges])
    middle, end = both_ways[np.argsort(both_ways[:, 0], kind="stable")].T
    first, skipped = count_up(np.searchsorted(middle, middle, "right") - np.arange(len(middle)) - 1)
    return np.column_stack([end[first], middle[first], end[first + 1 + skipped]])
