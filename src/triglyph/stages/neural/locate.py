"""Find the areas that may hold text, with the locator network, at every scale that text can have."""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise, product

import numpy as np
from onnxruntime import InferenceSession

from triglyph.runtime import sessions
from triglyph.stages.columns import Areas, join_areas
from triglyph.stages.neural.cores import Look, follow_cores
from triglyph.stages.neural.joins import join_bands
from triglyph.stages.neural.maps import CHANNEL_MULTIPLE, COARSE_STRIDE, SIZE_MULTIPLE
from triglyph.stages.neural.overlaps import drop_repeats
from triglyph.stages.neural.resample import border_colour, quarter, scale_window

Spread = Callable[[Callable, Iterable], Iterator]  # `map`, perhaps on several threads

USUAL_PIXELS = 640 * 480  # larger images are shrunk towards this
SMALLEST_SCALE = 0.625  # and no further: 12 px text must stay legible
TILE, TILE_MARGIN = 1280, 64  # in the network's pixels
TALLEST_TEXT = 128  # that one look can see whole; each next look is a quarter of the size
# Text may fill a small look, and the locator wants some ground round it. Only the last look can be that small.
FRAME, FRAMED_BELOW = 12, 64
SHORTEST_COARSE_TEXT = 15  # below this a coarse look adds nothing to the one before


def base_scale(height: int, width: int) -> float:
    return min(max(math.sqrt(USUAL_PIXELS / (height * width)), SMALLEST_SCALE), 1.0)


def _round_up(size: int) -> int:
    return -(-size // SIZE_MULTIPLE) * SIZE_MULTIPLE


def _tile_spans(size: int) -> Iterable[tuple[int, int]]:
    step = _round_up(math.ceil(size / math.ceil(size / TILE)))
    return pairwise([*range(0, size, step), size])


def _look(
    image: np.ndarray, scale: tuple[float, float], session: InferenceSession, spread: Spread
) -> tuple[np.ndarray, np.ndarray]:
    """The answer for a scaled image, and that image at a quarter of its size. Tiles are joined before any text is
    followed, so their borders cut nothing."""
    width, height = round(image.shape[1] * scale[0]), round(image.shape[0] * scale[1])
    rows, columns = -(-height // COARSE_STRIDE), -(-width // COARSE_STRIDE)
    answer, smaller = np.empty((rows, columns, CHANNEL_MULTIPLE), np.uint8), np.empty((rows, columns, 3), np.uint8)
    fill = np.tile(border_colour(image), (min(width, TILE) + 3 * TILE_MARGIN, 1))  # a row: broadcasting a pixel is slow

    def look_at(tile: tuple[tuple[int, int], tuple[int, int]]) -> None:
        (top, bottom), (left, right) = tile
        x, y = max(left - TILE_MARGIN, 0), max(top - TILE_MARGIN, 0)
        across, down = min(right + TILE_MARGIN, width) - x, min(bottom + TILE_MARGIN, height) - y
        pixels = np.empty((_round_up(down), _round_up(across), 3), np.uint8)
        scale_window(image, scale, (x, y), (across, down), pixels)
        pixels[:down, across:], pixels[down:] = fill[across : pixels.shape[1]], fill[: pixels.shape[1]]
        kept = np.s_[top // 4 : -(-bottom // 4), left // 4 : -(-right // 4)]
        within = np.s_[(top - y) // 4 : -((y - bottom) // 4), (left - x) // 4 : -((x - right) // 4)]
        answer[kept], smaller[kept] = sessions.run(session, pixels)[within], quarter(pixels)[within]

    list(spread(look_at, product(_tile_spans(height), _tile_spans(width))))
    return answer, smaller


def _fitted(size: int, scale: float) -> float:
    """A scale near the given one that leaves no padding to pay for."""
    fitted = round(size * scale / SIZE_MULTIPLE) * SIZE_MULTIPLE
    return fitted / size if scale < 1 and 8 * SIZE_MULTIPLE <= fitted <= size else scale


def _framed(image: np.ndarray) -> np.ndarray:
    framed = np.tile(border_colour(image), (image.shape[0] + 2 * FRAME, image.shape[1] + 2 * FRAME, 1))
    framed[FRAME:-FRAME, FRAME:-FRAME] = image
    return framed


def take_looks(image: np.ndarray, session: InferenceSession, spread: Spread = map) -> Iterator[Look]:
    """Looks from fine to coarse, until one could hold a letter as large as the image."""
    height, width = image.shape[:2]
    scale = base_scale(height, width)
    step = scale_x, scale_y = _fitted(width, scale), _fitted(height, scale)
    while True:
        side = min(height * scale_y, width * scale_x)
        is_framed = side < FRAMED_BELOW
        answer, smaller = _look(_framed(image) if is_framed else image, step, session, spread)
        yield Look(
            answer, scale_x, scale_y, -is_framed * FRAME * step[0] / scale_x, -is_framed * FRAME * step[1] / scale_y
        )
        if side <= TALLEST_TEXT:
            return
        image, step, scale_x, scale_y = smaller, (1, 1), scale_x / 4, scale_y / 4


def locate(image: np.ndarray, session: InferenceSession, spread: Spread = map) -> Areas:
    """Areas with the evidence `chance`, `look` and `seen_height`, the text's height in that look's pixels."""
    parts = []
    for index, look in enumerate(take_looks(image, session, spread)):
        areas = join_bands(follow_cores(look))
        evidence = {**areas.evidence, "look": np.full(len(areas), index), "seen_height": areas.height * look.scale_y}
        areas = Areas(areas.rungs, areas.starts, evidence)
        parts.append(areas.take(np.flatnonzero(evidence["seen_height"] > SHORTEST_COARSE_TEXT)) if index else areas)
    return drop_repeats(join_areas(parts))
