"""Give a filled hole the grain of its surroundings, with fine detail borrowed from matching patches nearby."""

import cv2
import numpy as np

from triglyph.hiding.laplace import smooth_fill
from triglyph.hiding.rays import grey_of, tint_of
from triglyph.runtime.kernel import inner, kernel

_PATCH, _STRIDE = 16, 8  # px
_TAPER = np.outer(*[np.hanning(_PATCH + 2)[1:-1] ** 2] * 2).astype(np.float32)  # the blend of overlapping patches
_SEARCH = np.random.default_rng(0).normal(0, 24, (96, 2)).round().astype(np.int64)  # offsets that every patch tries
_REFINEMENTS = np.array([(y * step, x * step) for step in (2, 1) for y in (-1, 0, 1) for x in (-1, 0, 1) if x or y])
_FRINGE = np.ones((5, 5), np.uint8)  # round a hole, where traces of the text may be; nothing is borrowed from there
_DETAIL_SIZE = 2.5  # px; the blur that detail is taken against
_FULL_DEPTH = 4.0  # px into a hole; nearer its edge the fill has some detail of its own
_STRONGEST = 4.0  # times the grain; more is a piece of some edge, and no texture
_FAINTEST = 0.15  # levels of grain that are worth a search
_GAIN = 0.9  # of borrowed detail, which looks right but adds to the error

# How much a patch's planes count, on its known pixels and in its holes.
_PLANES = 5  # brightness, its blur, blurred tint, grain, and being a hole, of which a source should have none
_ON_KNOWN = np.array([1, 0, 1, 12, 0], np.float32)
_IN_HOLES = np.array([0, 1, 1, 12, 600], np.float32)


@inner
def _mismatch(planes: np.ndarray, target: np.ndarray, weights: np.ndarray, top: int, left: int) -> float:
    if top < 0 or left < 0 or top + _PATCH > planes.shape[0] or (left + _PATCH) * _PLANES > planes.shape[1]:
        return np.inf
    total = np.float32(0)
    for row in range(_PATCH // 2):  # every other row tells enough
        source, wanted, weight = planes[top + 2 * row, left * _PLANES :], target[row], weights[row]
        for index in range(_PATCH * _PLANES):
            difference = source[index] - wanted[index]
            total += weight[index] * difference * difference
    return total  # type: ignore[return-value]


@inner
def _describe(planes: np.ndarray, top: int, left: int, target: np.ndarray, weights: np.ndarray) -> None:
    for row in range(_PATCH // 2):
        for column in range(_PATCH):
            first, last = column * _PLANES, (column + 1) * _PLANES - 1
            pixel = planes[top + 2 * row, left * _PLANES + first :]
            for plane in range(_PLANES):
                target[row, first + plane] = pixel[plane]
                weights[row, first + plane] = _IN_HOLES[plane] if pixel[_PLANES - 1] else _ON_KNOWN[plane]
            target[row, last] = 0


@kernel
def _match(
    planes: np.ndarray, corners: np.ndarray, target: np.ndarray, weights: np.ndarray, offsets: np.ndarray
) -> None:
    """For each patch, the offset to its best source. It tries the last patch's too, which keeps texture coherent."""
    best_y, best_x = 0, 0
    for patch in range(len(corners)):
        top, left = corners[patch, 0], corners[patch, 1]
        _describe(planes, top, left, target, weights)
        least = _mismatch(planes, target, weights, top + best_y, left + best_x)
        if least == np.inf:
            best_y, best_x = 0, 0
        for trial in range(len(_SEARCH) + len(_REFINEMENTS)):
            if trial < len(_SEARCH):
                y, x = _SEARCH[trial, 0], _SEARCH[trial, 1]
            else:
                y, x = best_y + _REFINEMENTS[trial - len(_SEARCH), 0], best_x + _REFINEMENTS[trial - len(_SEARCH), 1]
            mismatch = _mismatch(planes, target, weights, top + y, left + x)
            if mismatch < least:
                least, best_y, best_x = mismatch, y, x
        offsets[patch, 0], offsets[patch, 1] = best_y, best_x


@kernel
def _paste(
    detail: np.ndarray,
    holes: np.ndarray,
    corners: np.ndarray,
    offsets: np.ndarray,
    sums: np.ndarray,
    totals: np.ndarray,
) -> None:
    for patch in range(len(corners)):
        down, across = offsets[patch, 0], offsets[patch, 1]
        for row in range(_PATCH):
            for column in range(_PATCH):
                y, x = corners[patch, 0] + row, corners[patch, 1] + column
                if holes[y, x] and not holes[y + down, x + across]:
                    totals[y, x] += _TAPER[row, column]
                    for channel in range(detail.shape[2]):
                        sums[y, x, channel] += _TAPER[row, column] * detail[y + down, x + across, channel]


def _grain(grey: np.ndarray, holes: np.ndarray) -> np.ndarray:
    """How many levels the ground typically strays from its local median, which a lone edge or rule hardly raises."""
    known = (~holes).astype(np.float32)
    root = cv2.blur(cv2.sqrt(cv2.absdiff(grey, cv2.medianBlur(grey, 5))) * known, (7, 7))
    share = cv2.blur(known, (7, 7))
    return smooth_fill((root / np.maximum(share, 0.01)) ** 2, (~holes & (share > 0.3)).view(np.uint8))


def borrowed_detail(values: np.ndarray, depth: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """What to add to the `wanted` pixels of filled `values`, row by row. `depth` is how far a pixel lies in a hole."""
    grey, (height, width) = grey_of(values), depth.shape
    holes = cv2.dilate((depth > 0).view(np.uint8), _FRINGE).view(bool)
    if min(height, width) < _PATCH:
        return np.zeros_like(values[wanted])
    blurred, grain = cv2.GaussianBlur(values, (13, 13), _DETAIL_SIZE).reshape(values.shape), _grain(grey, holes)
    planes = cv2.merge([grey, grey_of(blurred), tint_of(blurred), grain, holes.astype(np.float32)])
    starts = [np.append(np.arange(0, size - _PATCH, _STRIDE), size - _PATCH) for size in (height, width)]
    is_grainy = (wanted & (grain > _FAINTEST)).view(np.uint8)
    is_needed = cv2.dilate(is_grainy, np.ones((_PATCH, _PATCH), np.uint8), anchor=(0, 0))[np.ix_(*starts)]
    corners = np.column_stack([start[index] for start, index in zip(starts, np.nonzero(is_needed), strict=True)])
    offsets, (target, weights) = np.empty_like(corners), np.empty((2, _PATCH // 2, _PATCH * _PLANES), np.float32)
    _match(planes.reshape(height, -1), corners, target, weights, offsets)
    detail, sums, totals = values - blurred, np.zeros_like(values), np.zeros_like(grey)
    _paste(detail, holes, corners, offsets, sums, totals)

    borrowed, own = sums[wanted] / np.maximum(totals[wanted], 0.01)[:, None], detail[wanted]
    borrowed -= borrowed.clip(np.minimum(own, 0), np.maximum(own, 0))  # what the fill has drawn is not drawn twice
    limit = _STRONGEST * grain[wanted][:, None]
    return borrowed.clip(-limit, limit) * (_GAIN * np.minimum(depth[wanted] / _FULL_DEPTH, 1))[:, None]
