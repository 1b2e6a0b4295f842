"""Polygons as arrays of valid Shapely geometries, and the areas that they share."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import shapely

from triglyph.evaluation.checks import checked_polygons


class Overlaps(NamedTuple):
    """Pairs of shapes that share some area, ordered by the first and then by the second."""

    first: np.ndarray
    second: np.ndarray
    area: np.ndarray


def to_shapes(polygons: Iterable[np.ndarray]) -> np.ndarray:
    """A polygon that crosses itself keeps every lobe, and one without area becomes empty."""
    rings = [ring if len(ring) > 2 else np.zeros((3, 2)) for ring in checked_polygons(polygons)]
    if not rings:
        return np.empty(0, object)
    # Shapely closes a ring only if its ends differ, and wants four points in all.
    closed = [np.concatenate([ring, ring[:1]]) for ring in rings]
    owners = np.repeat(np.arange(len(closed)), [len(ring) for ring in closed])
    shapes = shapely.polygons(shapely.linearrings(np.concatenate(closed), indices=owners))
    invalid = ~shapely.is_valid(shapes)
    shapes[invalid] = shapely.buffer(shapely.make_valid(shapes[invalid]), 0)
    return shapes


def shared_area(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return shapely.area(shapely.intersection(first, second))


def find_overlaps(first: np.ndarray, second: np.ndarray) -> Overlaps:
    ours, theirs = shapely.STRtree(second).query(first, "intersects")
    area = shared_area(first[ours], second[theirs])
    order = np.lexsort((theirs, ours))
    order = order[area[order] > 0]
    return Overlaps(ours[order], theirs[order], area[order])


def thickness(shapes: np.ndarray) -> np.ndarray:
    """A rectangle's sides are the roots of x² - (perimeter / 2) x + area. This is the smaller, and at least a pixel."""
    mean_side = shapely.length(shapes) / 4
    return np.maximum(mean_side - np.sqrt(np.maximum(mean_side**2 - shapely.area(shapes), 0)), 1)


def squares_along(shapes: np.ndarray) -> np.ndarray:
    """How many square characters each shape has room for."""
    return np.maximum(np.rint(shapely.area(shapes) / thickness(shapes) ** 2), 1).astype(int)


def groups(keys: np.ndarray, count: int) -> list[np.ndarray]:
    """For each of the keys 0 to count - 1, the places where it occurs."""
    return np.split(np.argsort(keys, kind="stable"), np.cumsum(np.bincount(keys, minlength=count)))[:count]
