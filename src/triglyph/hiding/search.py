"""Search harder than `detect` does, since a line that redaction misses is given away."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import cv2
import numpy as np

from triglyph.crops import crop_line
from triglyph.geometry.bands import Band
from triglyph.hiding.canvas import local_mask
from triglyph.hiding.contrast import raised, steepness, without_edges
from triglyph.result import Line, Result

Detect = Callable[[np.ndarray, float], Result]

LEANING = 0.1  # the share of the usual threshold that small text must reach
SMALL = 24  # pixels of height; above it the bar rises, because a false cover hides more
ZOOM = 2.4
TALLEST_ENLARGED = 40  # pixels; the enlarged copy adds only false lines above it
FAINT = 12  # levels between neighbouring pixels; the detector sees steeper text unaided
TALLEST_FAINT = 64  # pixels in a raised copy, whose window hollows out larger letters; the next copy has those
CALM_SHARE = 0.75  # of a small faint line that is given the benefit of the doubt; a marker's edge may cross the rest
SHRINK = 3  # from one copy to the next
_SLICE_PIXELS = 2_000_000  # copied at once


class Sighting(NamedTuple):
    polygon: np.ndarray
    crop: np.ndarray | None = None  # of a faint line: level and raised, to be read in place of the image


def visible_lines(detect: Detect, pixels: np.ndarray, threshold: float) -> list[Sighting]:
    """The image's own lines, in reading order."""
    lines = detect(pixels, LEANING * threshold).lines
    return [Sighting(line.polygon) for line in lines if _passes(line, 1, threshold)]


def tiny_lines(detect: Detect, pixels: np.ndarray, threshold: float) -> Iterator[Sighting]:
    """The lines that an enlarged copy shows, most of them visible ones again."""
    for top, part in _slices(pixels, TALLEST_ENLARGED):
        for line in detect(cv2.resize(part, None, None, ZOOM, ZOOM, cv2.INTER_CUBIC), LEANING * threshold).lines:
            if Band(line.polygon).height < ZOOM * TALLEST_ENLARGED and _passes(line, ZOOM, threshold):
                yield Sighting(line.polygon / ZOOM + (0, top))


def large_lines(detect: Detect, pixels: np.ndarray, threshold: float) -> Iterator[Sighting]:
    """The clear lines of a shrunken copy. At full size, large rough type falls to pieces and some are lost."""
    if min(pixels.shape[:2]) >= SHRINK * TALLEST_FAINT:
        for line in detect(_shrunken(pixels), 1 - LEANING * (1 - threshold)).lines:
            if SHRINK * Band(line.polygon).height > TALLEST_ENLARGED and len(line.character_polygons) > 2:
                yield Sighting(SHRINK * line.polygon)


def faint_lines(detect: Detect, pixels: np.ndarray, threshold: float) -> Iterator[Sighting]:
    """The lines that show once all that is plainly visible has been taken out and the rest raised, at every size."""
    scale = 1
    while True:
        for top, part in _slices(pixels, TALLEST_FAINT):
            is_calm = steepness(part) <= FAINT
            copy = raised(without_edges(part, is_calm))
            for line in detect(copy, LEANING * threshold).lines:
                # The scraps of calm in a texture resemble letters, but faint text lies wholly in a calm area.
                share = _share(line.polygon, is_calm)
                is_text = line.score * share > threshold or (share > CALM_SHARE and _passes(line, 1 / scale, threshold))
                if is_text and Band(line.polygon).height < TALLEST_FAINT:
                    yield Sighting(scale * (line.polygon + (0, top)), crop_line(copy, line))
        if min(pixels.shape[:2]) < TALLEST_FAINT:
            return
        pixels, scale = _shrunken(pixels), SHRINK * scale


def _shrunken(pixels: np.ndarray) -> np.ndarray:
    return cv2.resize(pixels, None, None, 1 / SHRINK, 1 / SHRINK, cv2.INTER_AREA)


def _passes(line: Line, zoom: float, threshold: float) -> bool:
    return line.score > threshold * min(LEANING * max(Band(line.polygon).height / zoom / SMALL, 1) ** 2, 1)


def _slices(pixels: np.ndarray, overlap: int) -> Iterator[tuple[int, np.ndarray]]:
    rows = max(_SLICE_PIXELS // pixels.shape[1], 4 * overlap)
    return ((top, pixels[top : top + rows + overlap]) for top in range(0, max(len(pixels) - overlap, 1), rows))


def _share(polygon: np.ndarray, mask: np.ndarray) -> float:
    """The share of a polygon's pixels that are true."""
    window, own = local_mask(polygon, mask.shape)
    return float((own & mask[window]).sum() / max(own.sum(), 1))
