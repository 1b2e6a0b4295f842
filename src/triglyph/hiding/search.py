"""Search harder than `detect` does, since a line that redaction misses is given away."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import cv2
import numpy as np

from triglyph.geometry.bands import Band
from triglyph.hiding.canvas import local_mask
from triglyph.hiding.contrast import raised, steepness
from triglyph.reading import Reading, Recognizer
from triglyph.result import Line, Result

Detect = Callable[[np.ndarray, float], Result]

LEANING = 0.1  # the share of the usual threshold that small text must reach
SMALL = 24  # pixels of height; above it the bar rises, because a false cover hides more
ZOOMS = 1.6, 2.4  # the least undoes the detector's own shrinking of a large image
_ENLARGED_PIXELS = 4_500_000  # between those, the size of the enlarged copy
TALLEST_ENLARGED = 40  # pixels; the enlarged copy adds only false lines above it
FAINT = 12  # levels between neighbouring pixels; the detector sees steeper text unaided
_SHARP = 4 * FAINT  # text that is less steep may have been seen only in part
TALLEST_FAINT = 64  # pixels in a raised copy, whose window hollows out larger letters; the next copy has those
CALM_SHARE = 0.75  # of a small faint line that is given the benefit of the doubt; a marker's edge may cross the rest
_RIPPLES = 0.25  # how far round a character its ripples are strong, as a share of its narrower side
SHRINK = 3  # from one copy to the next
_MOST_STRETCHED = 600_000  # pixels; a larger image is flattened instead, which costs a quarter as much
_MOST_FLATTENED = 2_500_000  # pixels; a larger image is mostly a page, where the copy would cost a fifth more time
_SLICE_PIXELS = 2_000_000  # copied at once


class Sighting(NamedTuple):
    polygon: np.ndarray
    score: float
    is_found: bool = False  # `detect` would give it too
    characters: np.ndarray = np.empty((0, 4, 2))  # the corners of each, if it is found
    raised: tuple[np.ndarray, np.ndarray] | None = None  # of a faint line: the copy that shows it, and its place there

    def read(self, reader: Recognizer, pixels: np.ndarray) -> Reading:
        return reader.read_line(*self.raised or (pixels, self.polygon))


def found_lines(detect: Detect, pixels: np.ndarray, threshold: float) -> list[Sighting]:
    """What `detect` finds, and no more."""
    return [Sighting(line.polygon, line.score, is_found=True) for line in detect(pixels, threshold).lines]


def visible_lines(detect: Detect, pixels: np.ndarray, threshold: float) -> list[Sighting]:
    """The image's own lines, in reading order."""
    return [
        Sighting(it.polygon, it.score, True, it.character_polygons)
        if it.score > threshold
        else Sighting(it.polygon, it.score)
        for it in detect(pixels, LEANING * threshold).lines
        if _passes(it, 1, threshold)
    ]


def tiny_lines(detect: Detect, pixels: np.ndarray, threshold: float) -> Iterator[Sighting]:
    """The lines that an enlarged copy shows. The detector looks closer by itself only where much print is small."""
    zoom = float(np.clip(np.sqrt(_ENLARGED_PIXELS / pixels[..., 0].size), *ZOOMS))
    for top, part in _slices(pixels, TALLEST_ENLARGED):
        for line in detect(cv2.resize(part, None, None, zoom, zoom, cv2.INTER_CUBIC), LEANING * threshold).lines:
            if Band(line.polygon).height < zoom * TALLEST_ENLARGED and _passes(line, zoom, threshold):
                yield Sighting(line.polygon / zoom + (0, top), line.score)


def large_lines(detect: Detect, pixels: np.ndarray, threshold: float) -> Iterator[Sighting]:
    """The clear lines of a shrunken copy. At full size, large rough type falls to pieces and some are lost."""
    if min(pixels.shape[:2]) >= SHRINK * TALLEST_FAINT:
        for line in _clear_lines(detect, _shrunken(pixels), threshold):
            if SHRINK * Band(line.polygon).height > TALLEST_ENLARGED:
                yield Sighting(SHRINK * line.polygon, line.score)


def narrow_lines(detect: Detect, pixels: np.ndarray, threshold: float) -> Iterator[Sighting]:
    """The clear lines of a copy whose letters are twice as wide. Condensed capitals can pass for stripes."""
    height, width = pixels.shape[:2]
    if height * width > _MOST_FLATTENED:
        return
    size = (2 * width, height) if height * width < _MOST_STRETCHED else (width, -(-height // 2))
    for line in _clear_lines(detect, cv2.resize(pixels, size, interpolation=cv2.INTER_AREA), threshold):
        if Band(polygon := line.polygon * (width, height) / size).height > SMALL:
            yield Sighting(polygon, line.score)


def _clear_lines(detect: Detect, pixels: np.ndarray, threshold: float) -> list[Line]:
    return [line for line in detect(pixels, 1 - LEANING * (1 - threshold)).lines if len(line.character_polygons) > 2]


def faint_lines(detect: Detect, pixels: np.ndarray, threshold: float, visible: list[Sighting]) -> Iterator[Sighting]:
    """The lines that show once all that is plainly visible has been taken out and the rest raised, at every size."""
    corners = np.concatenate([np.empty((0, 4, 2)), *(line.characters for line in visible)])
    boxes, is_sharp, scale = np.hstack([corners.min(axis=1), corners.max(axis=1)]), np.zeros(len(corners), bool), 1
    while True:
        for top, part in _slices(pixels, TALLEST_FAINT):
            steps = steepness(part)
            is_calm = steps <= FAINT
            places = boxes / scale - (0, top, 0, top)
            is_sharp |= _are_sharp(places, steps < _SHARP)  # and stays so in the copies that blur it
            _leave_out(places[is_sharp], is_calm)
            copy = raised(part, is_calm)
            for line in detect(copy, LEANING * threshold).lines:
                # The scraps of calm in a texture resemble letters, but faint text lies wholly in a calm area.
                share = _share(line.polygon, is_calm)
                is_text = line.score * share > threshold or (share > CALM_SHARE and _passes(line, 1 / scale, threshold))
                if is_text and Band(line.polygon).height < TALLEST_FAINT:
                    yield Sighting(scale * (line.polygon + (0, top)), line.score, raised=(copy, line.polygon))
        if min(pixels.shape[:2]) < TALLEST_FAINT:
            return
        pixels, scale = _shrunken(pixels), SHRINK * scale


def _are_sharp(boxes: np.ndarray, is_soft: np.ndarray) -> np.ndarray:
    """Which of the characters in (n, 4) boxes are plainly visible. A marker that was taken for one is soft inside."""
    inner = 0.75 * boxes + 0.25 * np.roll(boxes, 2, axis=1)
    left, top, right, bottom = inner.round().clip(0, 2 * is_soft.shape[::-1]).astype(int).T
    sums = cv2.integral(is_soft.view(np.uint8))
    soft = sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]
    return np.less(soft, CALM_SHARE * (right - left) * (bottom - top))


def _leave_out(boxes: np.ndarray, is_calm: np.ndarray) -> None:
    """The ripples round visible characters would be found as faint text."""
    reach = _RIPPLES * (boxes[:, 2:] - boxes[:, :2]).min(axis=1, keepdims=True) + 1
    for left, top, right, bottom in (boxes + reach * (-1, -1, 1, 1)).round().clip(0).astype(int).tolist():
        is_calm[top:bottom, left:right] = False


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
