"""Binarise the areas that edge clustering found, each in its own colours, into one binary image."""

from typing import NamedTuple

import cv2
import numpy as np

from triglyph.stages.paper.edge_clusters import EdgeClusters

_LEAST_QUALITY = -2.7  # lower keeps a little more text and much more clutter
_LEAST_DEPTH = 0.3  # how far past the threshold a blob must be, as a share of how far its area's ink is
_SMALLEST_DOT, _THICKEST_BLOB = 0.07, 3.0  # in character sizes


class _Cut(NamedTuple):
    quality: float
    window: tuple[slice, slice]
    ink: np.ndarray  # uint8, 1 on blobs that may be characters


def binarize_areas(image: np.ndarray, areas: EdgeClusters) -> np.ndarray:
    """An int32 image of 1 + the area that each pixel is ink of, and 0 elsewhere. No two areas' blobs touch.

    The cleanest areas claim their blobs first. That drops second sightings of a letter, and its holes and shadow.
    """
    cuts = {index: cut for index in range(len(areas)) if (cut := _cut_area(image, areas, index))}
    owners, is_claimed = np.zeros(image.shape[:2], np.int32), np.zeros(image.shape[:2], bool)
    for index, (_, window, ink) in sorted(cuts.items(), key=lambda item: -item[1].quality):
        labels = cv2.connectedComponents(ink)[1].astype(np.intp)
        is_free = np.arange(labels.max() + 1) > 0
        is_free[labels[is_claimed[window]]] = False
        if is_free.any():
            fresh = is_free.take(labels)
            owners[window][fresh] = index + 1
            is_claimed[window] |= cv2.dilate(_with_holes(fresh), np.ones((3, 3), np.uint8)) > 0
    return owners


def _with_holes(ink: np.ndarray) -> np.ndarray:
    canvas = np.pad(ink.view(np.uint8), 1)
    cv2.floodFill(canvas, None, (0, 0), (2,))
    return (canvas[1:-1, 1:-1] != 2).view(np.uint8)


def _follow_lighting(levels: np.ndarray, size: float) -> np.ndarray:
    """Shift `levels` so that they are 0 on the edges nearby, not only on the area's edges as a whole."""
    energy = cv2.Sobel(levels, -1, 1, 0) ** 2 + cv2.Sobel(levels, -1, 0, 1) ** 2
    reach = (2 * int(size / 2) + 1,) * 2
    return levels - cv2.blur(energy * levels, reach) / (cv2.blur(energy, reach) + 0.2 * energy.mean() + 1e-6)


def _cut_area(image: np.ndarray, areas: EdgeClusters, index: int) -> _Cut | None:
    """An area's blobs, unless the result does not look like ink on a ground."""
    (left, top), _, (right, bottom), _ = areas.polygon(index).astype(int)
    size, axis = areas.size[index], areas.ink_axis[index]
    x0, y0, x1, y1 = areas.inner_box[index].astype(int) - (left, top, left, top)
    window, inner = np.s_[top:bottom, left:right], np.s_[y0:y1, x0:x1]
    projection = np.append(axis, -axis @ areas.edge_colour[index])
    levels = _follow_lighting(cv2.transform(image[window].astype(np.float32), projection[None]), size)
    is_ink = levels > 0
    ink_levels, ground_levels = levels[inner][is_ink[inner]], levels[inner][~is_ink[inner]]
    if not len(ink_levels) or not len(ground_levels):
        return None

    # Two flat colours are better evidence than the contrast that the likeness counted, so most of that is taken back.
    contrast = ink_levels.mean() - ground_levels.mean()
    scatter = np.hypot(ink_levels.std(), ground_levels.std()) / contrast
    quality = areas.likeness[index] - 8 * (scatter - 0.4) - 1.2 * np.log(contrast / 130)
    quality -= 2 * max(np.log(size / 100), 0)  # a signboard must not be claimed before the letters on it
    if quality < _LEAST_QUALITY:
        return None

    count, labels, stats, _ = cv2.connectedComponentsWithStats(is_ink.view(np.uint8))
    is_image_border = np.array([left == 0, top == 0, right == image.shape[1], bottom == image.shape[0]])
    depths = np.bincount(labels[is_ink].astype(int), levels[is_ink], count)
    is_kept = depths > _LEAST_DEPTH * ink_levels.mean() * stats[:, 4]
    is_kept[is_kept] = _may_be_characters(labels, stats, np.flatnonzero(is_kept), size, is_image_border)
    if not is_kept.any():
        return None
    ink = is_kept.take(labels)
    leaked = 1 - np.count_nonzero(ink[inner]) / len(ink_levels)
    specks = np.mean(stats[is_kept, 2:4].max(axis=1) < 0.4 * size)
    quality -= 4 * leaked + 5 * (specks - 0.1)
    return _Cut(float(quality), window, ink.view(np.uint8)) if quality >= _LEAST_QUALITY else None


def _may_be_characters(
    labels: np.ndarray, stats: np.ndarray, blobs: np.ndarray, size: float, is_image_border: np.ndarray
) -> np.ndarray:
    """Which of `blobs` end inside the area, have a fitting size, and are not a plate with letters cut out of it."""
    low, sides, pixels = stats[blobs, :2], stats[blobs, 2:4], stats[blobs, 4]
    longer, shorter = sides.max(axis=1), sides.min(axis=1)
    touches = np.hstack([low == 0, low + sides == labels.shape[::-1]])
    fits = ~(touches & ~is_image_border).any(axis=1) & ~(touches.any(axis=1) & (longer > 2 * size))
    fits &= (pixels >= max(2, (_SMALLEST_DOT * size) ** 2)) & (shorter < _THICKEST_BLOB * size)
    for slab in np.flatnonzero(
        fits & (longer > 2.5 * shorter) & (shorter > 0.6 * size) & (pixels > 0.4 * longer * shorter)
    ):
        (x, y), (width, height) = low[slab], sides[slab]
        filled = _with_holes(labels[y : y + height, x : x + width] == blobs[slab])
        fits[slab] = filled.mean() < 0.85 or filled.sum() < 1.2 * pixels[slab]
    return fits
