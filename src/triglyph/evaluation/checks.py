"""Check what a caller gives to be scored, since a wrong kind of value would often just give a wrong score."""

from collections.abc import Iterable

import numpy as np

from triglyph.errors import OptionError
from triglyph.formats.fields import MAX_COORDINATE
from triglyph.formats.masks import INK, UNKNOWN
from triglyph.labelled import Region


def _as_list(values: Iterable, what: str) -> list:
    if not isinstance(values, Iterable):
        raise OptionError(f"expected a list of {what}, not {type(values).__name__}")
    return list(values)


def checked_regions(regions: Iterable[Region]) -> list[Region]:
    regions = _as_list(regions, "regions")
    for region in regions:
        if not isinstance(region, Region):
            raise OptionError(f"a label must be a Region, not {type(region).__name__}")
        if not isinstance(region.text, str):
            raise OptionError(f"a region's text must be a string, not {type(region.text).__name__}")
    return regions


def checked_polygon(polygon: np.ndarray) -> np.ndarray:
    """(n, 2) floats."""
    try:
        points = np.asarray(polygon, float)
    except ValueError, TypeError, OverflowError:
        raise OptionError(
            f"a polygon must be x, y pairs of numbers, which this {type(polygon).__name__} is not"
        ) from None
    if not points.size:
        return points.reshape(0, 2)
    if points.shape[1:] != (2,):
        raise OptionError(f"a polygon must be x, y pairs, of shape (n, 2), not of shape {points.shape}")
    if not np.abs(points).max() <= MAX_COORDINATE:
        raise OptionError(f"a polygon's coordinates must be numbers within {MAX_COORDINATE:,} pixels")
    return points


def checked_polygons(polygons: Iterable[np.ndarray]) -> list[np.ndarray]:
    return list(map(checked_polygon, _as_list(polygons, "polygons")))


def _checked_plane(plane: np.ndarray, name: str) -> np.ndarray:
    if not isinstance(plane, np.ndarray) or plane.ndim != 2 or not plane.size or plane.dtype.kind not in "biuf":
        given = f"{plane.dtype} of shape {plane.shape}" if isinstance(plane, np.ndarray) else type(plane).__name__
        raise OptionError(f"{name} must be an array of shape (height, width), not {given}")
    return plane


def checked_truth(truth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where the ink is, and where the truth is known, as (height, width) bool."""
    if _checked_plane(truth, "the true mask").dtype == bool:
        return truth, np.ones_like(truth)
    ink, known = truth == INK, truth != UNKNOWN
    if (known & ~ink & (truth != 0)).any():
        raise OptionError(f"the true mask must be boolean, or hold only 0, {UNKNOWN} and {INK} as `read_mask` gives")
    return ink, known


def checked_mask(mask: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """(height, width) bool."""
    if _checked_plane(mask, "the predicted mask").shape != shape:
        raise OptionError(f"the predicted mask has shape {mask.shape}, but the true one has {shape}")
    if mask.dtype != bool and not ((mask == 0) | (mask == 1) | (mask == INK)).all():
        raise OptionError("the predicted mask must be boolean; compare it with a threshold first")
    return mask.astype(bool, copy=False)
