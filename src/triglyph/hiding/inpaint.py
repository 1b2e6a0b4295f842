"""Fill holes with the smoothest surface that meets their edges."""

import cv2
import numpy as np

_NEIGHBOURS = np.array([[1, 4, 1], [4, 0, 4], [1, 4, 1]], np.float32) / 20
_SWEEPS = 6  # at each size: the size below has done the long-range work
_SQUARE = 16  # holes closer than this many pixels are filled together


def smooth_fill(values: np.ndarray, known: np.ndarray) -> np.ndarray:
    """A copy of float32 `values`, of up to four channels, that solves Laplace's equation where `known` is 0."""
    if known.all() or not known.any():
        return values.copy()
    height, width = known.shape
    weight = cv2.pyrDown(known.astype(np.float32))
    coarse = cv2.pyrDown(cv2.copyTo(values, known))
    coarse = coarse / np.maximum(weight, 1e-6).reshape(coarse.shape[:2] + (1,) * (coarse.ndim - 2))
    coarse = smooth_fill(coarse, (weight >= min(0.4, weight.max())).view(np.uint8)) if weight.size > 1 else coarse
    filled = cv2.copyTo(values, known, cv2.pyrUp(coarse, dstsize=(width, height)))
    for _ in range(_SWEEPS):
        filled = cv2.copyTo(values, known, cv2.filter2D(filled, -1, _NEIGHBOURS, borderType=cv2.BORDER_REPLICATE))
    return filled


def inpaint(samples: np.ndarray, holes: np.ndarray) -> np.ndarray:
    """A copy of an image with its holes filled. With two or four channels, the last is alpha."""
    result = samples.copy()
    squares = cv2.dilate(holes.view(np.uint8), np.ones((_SQUARE, _SQUARE), np.uint8), anchor=(0, 0))[
        ::_SQUARE, ::_SQUARE
    ]
    _, groups, boxes, _ = cv2.connectedComponentsWithStats(squares)
    for group, (x, y, across, down, _) in enumerate(boxes[1:].tolist(), 1):
        left, top = max(x - 1, 0), max(y - 1, 0)
        window = np.s_[_SQUARE * top : _SQUARE * (y + down + 1), _SQUARE * left : _SQUARE * (x + across + 1)]
        own = (groups[top : y + down + 1, left : x + across + 1] == group).repeat(_SQUARE, 0).repeat(_SQUARE, 1)
        hole = holes[window]
        own = own[: len(hole), : hole.shape[1]] & hole
        filled = _fill_window(samples[window].astype(np.float32), ~hole)[own]
        result[window][own] = filled if samples.dtype.kind == "f" else np.rint(filled)
    return result


def _fill_window(values: np.ndarray, known: np.ndarray) -> np.ndarray:
    if not known.any():  # all of the image is text
        return np.broadcast_to(np.median(values, axis=(0, 1)), values.shape)
    if values.ndim == 2 or values.shape[2] == 3:
        return smooth_fill(values, known.view(np.uint8))
    values[..., :-1] *= values[..., -1:]  # the colour of clear pixels must not bleed
    filled = smooth_fill(values, known.view(np.uint8))
    filled[..., :-1] /= np.maximum(filled[..., -1:], 1e-3)
    return filled
