"""The polygons of a chain of characters: its band, its words and each character's rectangle."""

from itertools import pairwise

import numpy as np
import shapely

from triglyph.geometry.bands import to_polygon
from triglyph.result import Line

_MARGIN = 0.1  # in heights
_MOST_BOW = 0.3  # of a line that still counts as straight, in character sizes
_REACH = 2  # characters on either side that set a curve's course


def shape_line(chain: list[np.ndarray], marks: list[np.ndarray], score: float) -> Line:
    """`chain` holds the (n, 2) ink points of two or more characters in order; `marks` those of loose bits by them."""
    centres = np.array([(ink.min(axis=0) + ink.max(axis=0)) / 2 for ink in chain], float)
    run, rise = centres[-1] - centres[0]
    if (rise if abs(rise) > 2 * abs(run) else run) < 0:
        chain, centres = chain[::-1], centres[::-1]
    origins, frames, is_curved = _course(centres, float(np.median([np.ptp(ink, axis=0).max() for ink in chain])))

    def extent(ink: np.ndarray, place: int) -> np.ndarray:
        local = (ink - origins[place]) @ frames[place].T
        return np.array([local.min(axis=0), local.max(axis=0)])

    # A character is a place on the course, and an extent in that place's frame.
    characters = [(place, extent(ink, place)) for place, ink in enumerate(chain)]
    finder = shapely.STRtree(shapely.points(centres))
    for ink in marks:
        place = int(finder.nearest(shapely.Point(ink.mean(axis=0))))
        mark, host = extent(ink, place), characters[place][1]
        if host[0, 0] <= mark[:, 0].mean() <= host[1, 0]:
            host[:] = np.minimum(host[0], mark[0]), np.maximum(host[1], mark[1])
        else:
            characters.append((place, mark))
    characters.sort(key=lambda character: (character[0] * is_curved, character[1][:, 0].mean()))
    places, extents = map(np.array, zip(*characters, strict=True))
    rectangles = origins[places, None] + extents[:, [[0, 0], [1, 0], [1, 1], [0, 1]], [0, 1]] @ frames[places]
    height = float(np.median(extents[:, 1, 1] - extents[:, 0, 1]))

    def band(first: int, stop: int) -> np.ndarray:
        own, spans = places[first:stop], extents[first:stop]
        low, high = spans[:, 0].min(axis=0) - _MARGIN * height, spans[:, 1].max(axis=0) + _MARGIN * height
        rungs = np.concatenate([own[:1], np.unique(own)[1:-1] if is_curved else own[:0], own[-1:]])
        local = np.zeros((len(rungs), 2, 2))
        local[0, :, 0], local[-1, :, 0], local[..., 1] = low[0], high[0], (low[1], high[1])
        points = origins[rungs, None] + local @ frames[rungs]
        return to_polygon(points).astype(np.float32)

    steps = rectangles[1:, [0, 3]].mean(axis=1) - rectangles[:-1, [1, 2]].mean(axis=1)
    gaps = np.einsum("ij,ij->i", steps, frames[places[1:], 0])
    word_starts = (0, *(np.flatnonzero(gaps > np.median(gaps) + 0.22 * height) + 1).tolist())
    words = tuple(band(*span) for span in pairwise([*word_starts, len(places)]))
    return Line(band(0, len(places)), score, rectangles.astype(np.float32), words, word_starts)


def _course(centres: np.ndarray, size: float) -> tuple[np.ndarray, np.ndarray, bool]:
    """For each character an origin, and a frame whose rows point along and down the line; and whether it curves.

    A straight line has one origin and frame throughout.
    """
    count, middle = len(centres), centres.mean(axis=0)
    direction = np.linalg.svd(centres - middle, full_matrices=False)[2][0]
    direction *= 1 if direction @ (centres[-1] - centres[0]) > 0 else -1
    if abs(direction[1]) * np.ptp(centres[:, 0]) < 0.25 * size and abs(direction[0]) > 0.9:
        direction = np.array([1.0, 0.0])  # ascenders and descenders tilt the centres of a level word this much
    index = np.arange(count)
    reach = np.minimum(np.minimum(index, index[::-1]), 1)
    smooth = (centres[index - reach] + centres + centres[index + reach]) / 3
    is_curved = count > 4 and np.abs((smooth - middle) @ (-direction[1], direction[0])).max() > _MOST_BOW * size
    if is_curved:
        origins, tangents = (
            smooth,
            centres[np.minimum(index + _REACH, count - 1)] - centres[np.maximum(index - _REACH, 0)],
        )
        tangents /= np.maximum(np.linalg.norm(tangents, axis=1, keepdims=True), 1e-6)
    else:
        origins, tangents = np.tile(middle, (count, 1)), np.tile(direction, (count, 1))
    return origins, np.stack([tangents, tangents[:, ::-1] * (-1, 1)], axis=1), bool(is_curved)
