"""Bring samples of any type to 8 bits. Files and arrays seldom say what white is, so the values decide."""

import numpy as np

from triglyph.errors import ImageError


def to_bytes(samples: np.ndarray) -> np.ndarray:
    """The samples as uint8, in the same shape."""
    if samples.dtype == np.uint8:
        return samples
    if samples.dtype == bool:
        return np.multiply(samples, np.uint8(255))
    if samples.dtype.kind not in "uif":
        raise ImageError(f"an array of {samples.dtype} is not an image")
    low, high = _finite_range(samples)
    scaled = np.empty(samples.shape, np.uint8)
    if samples.dtype.kind in "ui" and low >= 0 and high > 1:
        return np.right_shift(samples, bits_used(high) - 8, out=scaled, casting="unsafe")
    black, white = _black_and_white(low, high)
    rows = max(1, 2**20 // samples[0].size)
    for top in range(0, len(samples), rows):
        levels = (samples[top : top + rows].astype(np.float64).clip(black, white) - black) * (255 / (white - black))
        scaled[top : top + rows] = np.nan_to_num(levels, copy=False).round()
    return scaled


def bits_used(highest: float) -> int:
    """The depth that whole numbers up to `highest` are taken to have. Sensors give 8, 10, 12, 14 or 16 bits."""
    return max(8, 2 * -(-int(highest).bit_length() // 2))


def _finite_range(samples: np.ndarray) -> tuple[float, float]:
    low, high = float(samples.min()), float(samples.max())
    if np.isfinite(low) and np.isfinite(high):
        return low, high
    finite = samples[np.isfinite(samples)]
    return _finite_range(finite) if finite.size else (0.0, 0.0)


def _black_and_white(low: float, high: float) -> tuple[float, float]:
    for white in (1, 255):
        if low >= -0.25 * white and 0.125 * white <= high <= 1.25 * white:  # resampling and sharpening overshoot
            return 0, white
    return (low, high) if high > low else (0, 1)
