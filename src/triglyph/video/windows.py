"""Upright boxes of whole pixels."""

from collections.abc import Sequence

import numpy as np

Window = tuple[int, int, int, int]  # left, top, right, bottom
SAME_PLACE = 0.45  # the overlap from which two boxes may hold the same line; those of two rows have less
_CENTRED, _LOWER_PART = 0.04, 0.7  # of the width and of the height
_BAND = 4  # times as wide as high: no film is, so it was cut to its subtitles


def area(window: Window) -> int:
    return max(window[2] - window[0], 0) * max(window[3] - window[1], 0)


def sides(window: Window) -> tuple[int, int]:
    return window[2] - window[0], window[3] - window[1]


def centre(window: Window) -> tuple[float, float]:
    return (window[0] + window[2]) / 2, (window[1] + window[3]) / 2


def union(*windows: Window) -> Window:
    lefts, tops, rights, bottoms = zip(*windows, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def overlap(one: Window, other: Window) -> float:
    """As a share of the smaller."""
    common = max(one[0], other[0]), max(one[1], other[1]), min(one[2], other[2]), min(one[3], other[3])
    return area(common) / max(min(area(one), area(other)), 1)


def widened(box: Sequence[float], margin_x: float, margin_y: float, size: tuple[int, int]) -> Window:
    """No further than the frame, whose width and height are `size`."""
    left, top, right, bottom = box
    low = max(round(left - margin_x), 0), max(round(top - margin_y), 0)
    return *low, min(round(right + margin_x), size[0]), min(round(bottom + margin_y), size[1])


def joined(windows: Sequence[Window]) -> list[Window]:
    """The same ground, covered by windows that do not overlap."""
    apart: list[Window] = []
    for window in windows:
        while touching := [other for other in apart if overlap(window, other)]:
            apart, window = [other for other in apart if other not in touching], union(window, *touching)
        apart.append(window)
    return apart


def usual_place(region: Window, size: tuple[int, int]) -> Window:
    """Where a subtitle's centre usually is: low in the middle of the frame, or at any height of a band."""
    x, (width, height) = centre(region)[0], sides(region)
    top = region[1] if width > _BAND * height else round(_LOWER_PART * size[1])
    return round(x - _CENTRED * width), top, round(x + _CENTRED * width), size[1]


def cut_out(pixels: np.ndarray, window: Window) -> np.ndarray:
    left, top, right, bottom = window
    return pixels[top:bottom, left:right]
