"""Guess the stroke mask of a picture that has only polygons."""

from collections.abc import Sequence

import cv2
import numpy as np

from triglyph.formats.masks import INK, UNKNOWN
from triglyph.geometry.polygons import polygon_mask, window_of
from triglyph.labelled import Region

_SURROUND = 3  # px beyond a polygon that show what its ground is like
_LIGHTING_REACH = 1.0  # in text heights


def _plainest_shades(pixels: np.ndarray, inside: np.ndarray) -> np.ndarray:
    """The channel that varies most inside, for red on green may be even in grey, less its glare and shadows."""
    reach = round(_LIGHTING_REACH * inside.sum() / max(inside.shape)) + 3
    channels = [cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), *cv2.split(pixels)]
    evened = (cv2.addWeighted(it, 0.5, cv2.blur(it, (reach, reach)), -0.5, 128) for it in channels)
    return max(evened, key=lambda channel: channel[inside].std())


def guess_mask(image: np.ndarray, regions: Sequence[Region]) -> np.ndarray:
    """Otsu's threshold inside each polygon. The ink is the side of it that is commoner there than just outside."""
    mask = np.zeros(image.shape[:2], np.uint8)
    for region in sorted(regions, key=lambda region: not region.ignore):
        window = window_of(region.points, _SURROUND, mask.shape)
        if not mask[window].size:
            continue
        inside = polygon_mask([region.points - (window[1].start, window[0].start)], mask[window].shape)
        if not inside.any():
            continue
        if region.ignore:
            mask[window][inside] = UNKNOWN
            continue
        around = (cv2.dilate(inside.view(np.uint8), np.ones((3, 3), np.uint8), iterations=_SURROUND) > 0) & ~inside
        shades = _plainest_shades(image[window], inside)
        is_light = shades > cv2.threshold(shades[inside], 0, 1, cv2.THRESH_OTSU)[0]
        ink_is_light = is_light[inside].mean() > is_light[around].mean() if around.any() else is_light.mean() < 0.5
        mask[window][inside] = INK * (is_light == ink_is_light)[inside]
    return mask
