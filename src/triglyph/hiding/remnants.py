"""Find what a mask of text has left behind. On a smooth ground, the faintest remnant would show as a ghost."""

import cv2
import numpy as np

from triglyph.hiding.canvas import grown
from triglyph.hiding.inpaint import smooth_fill

_VISIBLE = 4  # levels of difference from the ground
_MOST_CLUTTER = 0.2  # the share of a plain neighbourhood that differs so
_ROUGHER, _FAR_ROUGHER = 1.5, 6  # than the ground: a rim as a whole, and a lone pixel
_SAMPLES = 4  # to a line's height, at which the ground is estimated


def specks(pixels: np.ndarray, halo: np.ndarray, near: np.ndarray, height: float) -> np.ndarray:
    """The marks outside `halo` that lie wholly in `near`. A table's rules and a button's edge run out of it."""
    size = halo.shape[::-1]
    coarse_size = [max(round(side * _SAMPLES / height), 1) for side in size]

    def coarse(values: np.ndarray) -> np.ndarray:
        return cv2.resize(values.astype(np.float32), coarse_size, interpolation=cv2.INTER_AREA)

    clear = (~grown(halo, 1.5)).view(np.uint8)
    weight = coarse(clear)
    ground = coarse(cv2.copyTo(pixels, clear)) / np.maximum(weight, 1e-3)[..., None]
    ground = cv2.medianBlur(smooth_fill(ground, (weight > 0.5).view(np.uint8)), 5)
    difference = cv2.absdiff(pixels, cv2.resize(cv2.convertScaleAbs(ground), size))
    marks = (np.maximum.reduce(cv2.split(difference)) > _VISIBLE) & ~halo

    around = (3 * _SAMPLES + 1,) * 2
    is_plain = cv2.blur(coarse(marks & clear), around) < _MOST_CLUTTER * cv2.blur(weight, around)
    is_plain = cv2.resize(is_plain.view(np.uint8), size, interpolation=cv2.INTER_NEAREST).view(bool)
    count, labels = cv2.connectedComponents(marks.view(np.uint8))
    is_speck = np.arange(count) > 0
    is_speck[labels[marks & ~(near & is_plain)]] = False
    return is_speck[labels]


def with_rough_rim(pixels: np.ndarray, halo: np.ndarray, near: np.ndarray, height: float) -> np.ndarray:
    """Widen a halo while its rim is rougher than the ground, as a thin outline or compression's ripples make it."""
    grey, side = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY).astype(np.float32), (2 * round(height / 16) + 3,) * 2
    beyond = grown(near, 3) & ~grown(halo, 2 + height / 16)
    for _ in range(round(height / 16) + 1):
        clear = (~halo).astype(np.float32)
        roughness = np.abs(grey - cv2.blur(grey * clear, side) / (cv2.blur(clear, side) + 1e-4))
        rim = cv2.dilate(halo.view(np.uint8), np.ones((3, 3), np.uint8)).view(bool) & ~halo
        if not (rim.any() and beyond.any()):
            break
        usual = roughness[beyond].mean()
        if roughness[rim].mean() <= _ROUGHER * usual + 0.5:
            break
        halo = halo | rim | (near & (roughness > _FAR_ROUGHER * usual + 5 * _VISIBLE))
    return halo
