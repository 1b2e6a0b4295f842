"""Outlines in whole pixels, inside the image."""

from collections.abc import Sequence

import numpy as np

from triglyph.formats.fields import box_corners
from triglyph.geometry.bands import Band
from triglyph.result import Block, Result

_MARGINS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32)  # pixels, tried in turn round a bent band that its parts poke out of


def whole_pixels(points: np.ndarray, result: Result) -> np.ndarray:
    return np.clip(np.rint(points), 0, (result.width, result.height)).astype(int)


def outline_around(band: np.ndarray, parts: Sequence[np.ndarray], result: Result) -> np.ndarray:
    """A (2k, 2) band in whole pixels, grown if need be to have an area, not to cross itself, and to hold its parts.

    The parts are such outlines too. Growing the whole, and not trimming the parts, cuts off no ink.
    """
    import shapely

    shapes = [shapely.polygons(part) for part in parts]

    def is_sound(outline: np.ndarray) -> bool:
        shape = shapely.polygons(outline)
        return bool(shape.is_valid and shapely.covers(shape, shapes).all())

    if is_sound(outline := whole_pixels(band, result)):
        return outline
    hull = _hull(np.concatenate([outline, *parts]), result)
    if len(band) > 4:  # the hull of a bent band may take in its neighbours
        widened = (whole_pixels(Band(band).widened(margin, margin), result) for margin in _MARGINS)
        return min(hull, next(filter(is_sound, widened), hull), key=lambda ring: shapely.polygons(ring).area)
    return hull


def block_outline(block: Block, line_outlines: Sequence[np.ndarray], result: Result) -> np.ndarray:
    return line_outlines[0] if len(line_outlines) == 1 else outline_around(block.polygon, line_outlines, result)


def _hull(points: np.ndarray, result: Result) -> np.ndarray:
    """Clockwise, from the corner nearest the first point. With under four corners, which readers refuse, a box."""
    import cv2

    corners = cv2.convexHull(points.astype(np.int32))[:, 0].astype(int)
    if len(corners) < 4:
        left, top = np.minimum(points.min(axis=0), (result.width - 1, result.height - 1))
        corners = box_corners(left, top, *np.maximum(points.max(axis=0), (left + 1, top + 1))).astype(int)
    return np.roll(corners, -np.square(corners - points[0]).sum(axis=1).argmin(), axis=0)
