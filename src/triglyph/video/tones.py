"""Show HDR as an ordinary screen would. Left as it is stored, its white is a middle grey."""

from functools import cache

import numpy as np

PQ, HLG = 16, 18  # transfer characteristics, as ITU-T H.273 numbers them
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
def tone_table(transfer: int, black: int = 0, white: int = 255) -> np.ndarray:
    """For each byte of a PQ or HLG signal that runs from `black` to `white`, the byte to show."""
    signal = np.clip((np.arange(256) - black) / (white - black), 0, 1)
    light = (_pq_light if transfer == PQ else _hlg_light)(signal)
    shown = np.minimum(light, _KNEE) + (1 - _KNEE) * np.tanh(np.maximum(light - _KNEE, 0) / (1 - _KNEE))
    table: np.ndarray = np.rint(black + (white - black) * shown ** (1 / 2.2)).astype(np.uint8)
    return table
