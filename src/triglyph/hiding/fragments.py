"""Lines that a match needs besides those that were found: put together, taken apart, or turned over."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import shapely

from triglyph.geometry.bands import Band
from triglyph.hiding.flow import PARALLEL, heading
from triglyph.reading.letters import LIKELY_SPACE, Letter

# In line heights:
_TOUCHING = 0.4  # the widest gap between fragments: less than a space
_ASTRAY = 0.85  # how far a fragment's corners may lie from the line's middle
_LEAST_GAIN = 0.4  # of length: a narrow letter
_GUTTER = 0.65  # a gap that is wider than a monospaced font's space


def mended_lines(polygons: Sequence[np.ndarray]) -> Iterator[np.ndarray]:
    """Each line that overlaps or touches others in its own direction, lengthened over them. They may lie across it."""
    if not len(polygons):
        return
    bands, points = list(map(Band, polygons)), np.concatenate(polygons) @ (1, 1j)
    firsts = np.cumsum([0, *map(len, polygons[:-1])])
    is_used = np.zeros(len(bands), bool)
    for index in np.argsort([-band.length for band in bands]):
        band = bands[index]
        if is_used[index]:
            continue
        left, right = heading(band)
        seen = (points - left) * np.exp(-1j * np.angle(right - left))
        starts, ends = np.minimum.reduceat(seen.real, firsts), np.maximum.reduceat(seen.real, firsts)
        is_in_row = np.maximum.reduceat(np.abs(seen.imag), firsts) < _ASTRAY * band.height
        start, end, gap = 0.0, abs(right - left), _TOUCHING * band.height
        while (joins := is_in_row & (starts < end + gap) & (ends > start - gap)).any():
            start, end = min(start, starts[joins].min()), max(end, ends[joins].max())
            is_used |= joins
            is_in_row &= ~joins
        if (beyond := end - abs(right - left)) - start > _LEAST_GAIN * band.height:
            yield band.part(start, band.length + beyond)


def bridging_lines(others: Sequence[np.ndarray], polygons: Sequence[np.ndarray]) -> list[np.ndarray]:
    """Those of another search's lines that hold two or more of the polygons."""
    middles = np.reshape([polygon.mean(axis=0) for polygon in polygons], (-1, 2))
    return [it for it in others if shapely.contains_xy(shapely.Polygon(it), middles).sum() > 1]


def parted_at_gutters(band: Band, letters: Sequence[Letter]) -> Iterator[tuple[Band, Sequence[Letter]]]:
    """A line's pieces between its wide gaps, since it may have been found across columns. Letters keep their places."""
    places = band.length * np.array([(letter.start, letter.stop) for letter in letters])
    widths = np.abs(places[:, 1] - places[:, 0])
    gaps = np.pad(widths[:-1] + widths[1:] - 2 * np.median(widths), 1)  # letters share the gap between them
    is_spaced = np.array([letter.space > LIKELY_SPACE for letter in letters] + [False])
    cuts = np.flatnonzero(gaps > np.where(is_spaced, 1, 2) * _GUTTER * band.height).tolist()
    for first, after in pairwise([0, *cuts, len(letters)]):
        insets = gaps[[first, after]] / 2
        start, stop = places[first, 0], places[after - 1, 1]
        ends = np.array([start, stop]) + np.sign(stop - start) * insets.clip(0, abs(stop - start) / 3) * (1, -1)
        yield Band(band.part(ends.min(), ends.max())), letters[first:after]


def turned_lines(bands: Sequence[Band], lines: Sequence[Sequence[Letter]]) -> Iterator[np.ndarray]:
    """Each line that was read the other way up from most of the text along it, as a polygon that runs with that text.

    Numbers and short words read well either way: 1689 on a page that is upside down is 6891.
    """
    ends = np.array(list(map(heading, bands, lines, strict=True)), complex).reshape(-1, 2)
    directions, weights = np.exp(1j * np.angle(ends[:, 1] - ends[:, 0])), np.array(list(map(len, lines)))
    for band, line, direction in zip(bands, lines, directions, strict=True):
        cosines = (directions * direction.conjugate()).real
        if weights[cosines < -PARALLEL].sum() > weights[cosines > PARALLEL].sum():
            polygon, was_turned = band.part(0, band.length), bool(line) and line[0].start > line[-1].stop
            yield polygon if was_turned else np.roll(polygon, len(polygon) // 2, axis=0)
