"""Groups of things, held in arrays."""

import numpy as np


def starts_of(counts: np.ndarray) -> np.ndarray:
    """For groups of these sizes laid end to end: where each starts, and lastly where they end."""
    starts = np.zeros(len(counts) + 1, int)
    np.add.accumulate(counts, out=starts[1:])
    return starts


def count_up(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For groups of these sizes laid end to end: each item's group, and its place within it."""
    group = np.arange(len(counts)).repeat(counts)
    return group, np.arange(len(group)) - (counts.cumsum() - counts).repeat(counts)


def connected_groups(count: int, links: np.ndarray) -> np.ndarray:
    """A group number from 0 for each of `count` things, such that the (links, 2) pairs share theirs."""
    roots = np.arange(count)
    while len(links := links[links[:, 0] != links[:, 1]]):
        np.minimum.at(roots, links.max(axis=1), links.min(axis=1))
        while not np.array_equal(roots, further := roots[roots]):
            roots = further
        links = roots[links]
    return np.unique(roots, return_inverse=True)[1]


def group_sums(groups: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    """The rows of (n, columns) `values` added up by group, as (count, columns)."""
    return np.column_stack([np.bincount(groups, column, count) for column in values.T])


def group_bounds(groups: np.ndarray, boxes: np.ndarray, count: int) -> np.ndarray:
    """The box round each group's (n, 4) boxes of left, top, right, bottom."""
    low, high = np.full((count, 2), np.inf), np.full((count, 2), -np.inf)
    np.minimum.at(low, groups, boxes[:, :2])
    np.maximum.at(high, groups, boxes[:, 2:])
    return np.hstack([low, high])
