"""Turn labelled polygons into the rungs of bands, and words into lines."""

from collections.abc import Sequence
from itertools import combinations

import cv2
import numpy as np

from triglyph.geometry.bands import length_of, thickness_of, to_rungs
from triglyph.labelled import Region

SURE_GAP, DOUBTFUL_GAP = 1.0, 2.0  # between words of one line, in text heights
_MOST_CORNERS = 20
_PROBE = np.linspace(0, 1, 9)


def _resample(side: np.ndarray, fractions: np.ndarray) -> np.ndarray:
    travelled = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(side, axis=0).T))])
    return np.column_stack([np.interp(fractions * travelled[-1], travelled, side[:, axis]) for axis in (0, 1)])


def _quad_band(corners: np.ndarray, characters: int) -> np.ndarray:
    bands = [to_rungs(ring) for ring in (corners, np.roll(corners, 1, axis=0))]
    along, across = sorted(bands, key=length_of, reverse=True)
    (run, rise), aspect = np.abs(np.diff(along.mean(axis=1), axis=0)[0]), length_of(along) / length_of(across)
    # A lone letter or a narrow pair is taller than wide, and is still no column.
    is_short = characters == 1 or aspect < (2.2 if characters == 2 else 1.4)
    return across if is_short and rise > run else along


def to_band(region: Region) -> np.ndarray:
    """The pairing of the polygon's two long sides whose rungs are shortest."""
    corners: np.ndarray = region.points.astype(np.float32)
    tolerance = 0.002 * cv2.arcLength(corners, True) + 1e-3
    while len(corners) > _MOST_CORNERS:
        corners, tolerance = cv2.approxPolyDP(corners, tolerance, True)[:, 0], 1.5 * tolerance
    if len(corners) < 4:
        corners = cv2.boxPoints(cv2.minAreaRect(region.points.astype(np.float32)))
    if len(corners) == 4:
        return _quad_band(corners.astype(float), len(region.text))
    ring, count = np.concatenate([corners, corners]).astype(float), len(corners)
    ends = [(i, j) for i, j in combinations(range(count), 2) if 1 < j - i < count - 1]
    pairings = [(ring[i + 1 : j + 1], ring[j + 1 : i + count + 1][::-1]) for i, j in ends]

    def rung_cost(sides: tuple[np.ndarray, np.ndarray]) -> float:
        return float(np.hypot(*(_resample(sides[0], _PROBE) - _resample(sides[1], _PROBE)).T).mean())

    sides = min(pairings, key=rung_cost)
    fractions = np.linspace(0, 1, max(map(len, sides)) + 2)
    return np.stack([_resample(side, fractions) for side in sides], axis=1)


def find_joins(bands: Sequence[np.ndarray]) -> list[tuple[int, int, float]]:
    """Ends of bands that continue each other, and their gap in heights. End 2i starts band i, and 2i + 1 closes it."""
    if not bands:
        return []
    spines = [band.mean(axis=1) for band in bands]
    tips = np.array([spine[end] for spine in spines for end in (0, -1)])
    outward = tips - [spine[inner] for spine in spines for inner in (1, -2)]
    outward /= np.maximum(np.hypot(*outward.T), 1e-6)[:, None]
    heights = np.repeat([thickness_of(band) for band in bands], 2)
    offers = []
    for end, (tip, (dx, dy), height) in enumerate(zip(tips, outward, heights, strict=True)):
        taller = np.maximum(heights, height)
        gap, drift = (tips - tip) @ (dx, dy) / taller, np.abs((tips - tip) @ (-dy, dx)) / taller
        fits = (gap > -0.4) & (gap < DOUBTFUL_GAP) & (drift < 0.33 + 0.1 * gap) & (outward @ (dx, dy) < -0.75)
        fits &= taller < 1.9 * np.minimum(heights, height)
        offers += [(float(gap[other]), end, int(other)) for other in np.flatnonzero(fits) if other // 2 != end // 2]
    joins, used = [], set()
    for gap_size, end, other in sorted(offers):
        if end not in used and other not in used:
            used |= {end, other}
            joins.append((end, other, gap_size))
    return joins


def bridge(bands: Sequence[np.ndarray], end: int, other: int) -> np.ndarray:
    """The band across the gap between two ends."""
    first, second = (bands[index // 2][-(index % 2)] for index in (end, other))
    return np.array([first, second if np.dot(first[1] - first[0], second[1] - second[0]) > 0 else second[::-1]])
