"""Cluster edge pixels into outlines, each the possible rim of one character."""

from typing import NamedTuple

import cv2
import numpy as np

from triglyph.geometry.groups import group_sums

_SMALLEST_SIDE, _FEWEST_PIXELS = 5, 10
_MOST_IMBALANCE = 0.35
_LEAST_ROUNDNESS = 0.06
_SOBEL_GAIN = 3.0  # about what Sobel answers to a slightly soft step of one level


class Outlines(NamedTuple):
    boxes: np.ndarray  # (n, 4) left, top, right, bottom
    axis: np.ndarray  # (n, 3) the unit step in colour from the ground outside to the ink inside
    colour: np.ndarray  # (n, 3) the mean on the edge, halfway between the two
    contrast: np.ndarray  # (n,) about how far apart they are
    winding: np.ndarray  # (n,) length over the box's perimeter: 1 for a bar or a disc, more for most letters


def find_outlines(image: np.ndarray, dx: np.ndarray, dy: np.ndarray, threshold: float) -> Outlines:
    """The chains of touching edge pixels that go round something. `dx` and `dy` are the int16 RGB Sobel images."""
    edges = cv2.Canny(dx, dy, 0.6 * _SOBEL_GAIN * threshold, _SOBEL_GAIN * threshold, L2gradient=True)
    _, labels, stats, centres = cv2.connectedComponentsWithStats(edges)
    is_large = (stats[:, 2:4].max(axis=1) >= _SMALLEST_SIDE) & (stats[:, 4] >= _FEWEST_PIXELS)
    is_large[0] = False
    at = np.flatnonzero(edges.view(bool))
    owners: np.ndarray = labels.ravel()
    at = at[is_large[owners[at]]]
    chain = (np.cumsum(is_large) - 1)[owners[at]]
    stats, centres, count = stats[is_large], centres[is_large], int(is_large.sum())
    y, x = np.divmod(at, image.shape[1])
    colours, along_x, along_y = (plane.reshape(-1, 3).take(at, axis=0).astype(np.float32) for plane in (image, dx, dy))

    # Round a closed curve, the colour gradient towards the centre adds up to a multiple of inside less outside.
    inward = along_x * (centres[chain, 0] - x)[:, None] + along_y * (centres[chain, 1] - y)[:, None]
    axis = group_sums(chain, inward, count)
    axis = axis / np.maximum(np.linalg.norm(axis, axis=1, keepdims=True), 1e-9)
    gx, gy = (np.einsum("ij,ij->i", plane, axis[chain]) for plane in (along_x, along_y))
    strength = np.sqrt(gx * gx + gy * gy) + 1e-9
    steps = (np.abs(gx) + np.abs(gy)) / np.maximum(np.maximum(np.abs(gx), np.abs(gy)), 1e-9)
    terms = np.column_stack([gx, gy, (gx * gx - gy * gy) / strength, 2 * gx * gy / strength, strength, steps])
    sum_x, sum_y, sum_cos, sum_sin, total, length = group_sums(chain, terms, count).T

    # A rim's gradients cancel out, and do not all lie along one line.
    is_rim = (np.hypot(sum_x, sum_y) < _MOST_IMBALANCE * total) & (
        np.hypot(sum_cos, sum_sin) < (1 - _LEAST_ROUNDNESS) * total
    )
    outlines = Outlines(
        boxes=np.column_stack([stats[:, :2], stats[:, :2] + stats[:, 2:4]]).astype(float),
        axis=axis,
        colour=group_sums(chain, colours, count) / stats[:, 4:],
        contrast=total / stats[:, 4] / _SOBEL_GAIN,
        winding=length / (2 * stats[:, 2:4].sum(axis=1)),
    )
    return Outlines(*(column[is_rim] for column in outlines))
