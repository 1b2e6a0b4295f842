"""Show HDR as an ordinary screen would. Left as it is stored, its white is a middle grey."""

from functools import cache

import cv2
import numpy as np

_PQ, _HLG = 16, 18  # transfer characteristics, as ITU-T H.273 numbers them
_KNEE = 0.7  # of reference white; brighter light is pressed into what is left of the range


def _pq_light(signal: np.ndarray) -> np.ndarray:
    """SMPTE ST 2084, in units of reference white, which is 203 cd/m²."""
    power = signal ** (32 / 2523)
    light: np.ndarray = (np.maximum(power - 107 / 128, 0) / (2413 / 128 - 299 / 16 * power)) ** (8192 / 1305)
    return light * 10_000 / 203


def _hlg_light(signal: np.ndarray) -> np.ndarray:
    """ITU-R BT.2100, on a display of 1,000 cd/m², in the same units."""
    scene = np.where(signal < 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
    return scene**1.2 * 1000 / 203


@cache
def _table(transfer: int, black: int, white: int) -> np.ndarray:
    signal = np.clip((np.arange(256) - black) / (white - black), 0, 1)
    light = (_pq_light if transfer == _PQ else _hlg_light)(signal)
    shown = np.minimum(light, _KNEE) + (1 - _KNEE) * np.tanh(np.maximum(light - _KNEE, 0) / (1 - _KNEE))
    return np.rint(black + (white - black) * np.power(shown, 1 / 2.2)).astype(np.uint8)


def tone_mapped(pixels: np.ndarray, transfer: int, black: int = 0, white: int = 255) -> np.ndarray:
    """The bytes to show for those of a signal that runs from `black` to `white`. Only HDR changes."""
    return cv2.LUT(pixels, _table(transfer, black, white)) if transfer in (_PQ, _HLG) else pixels
