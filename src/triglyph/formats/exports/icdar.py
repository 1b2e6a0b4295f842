"""ICDAR 2015 text files, one per image: a row is four corners, then the transcription."""

import re

import numpy as np

from triglyph.formats.exports.outlines import whole_pixels
from triglyph.result import Result


def _quadrilateral(band: np.ndarray) -> np.ndarray:
    """The smallest rectangle around a curved band, clockwise from the corner where its text starts."""
    if len(band) == 4:
        return band
    import cv2

    corners = cv2.boxPoints(cv2.minAreaRect(band.astype(np.float32)))
    ends = band[[0, len(band) // 2 - 1, len(band) // 2, -1]]
    return min((np.roll(corners, shift, axis=0) for shift in range(4)), key=lambda ring: np.square(ring - ends).sum())


def record(result: Result, name: str) -> str:
    """The competition's scripts refuse a row with more than eight fields unless they expect text."""
    is_read = any(line.confidence is not None or line.text for line in result.lines)
    rows = []
    for line in result.lines:
        fields = list(map(str, whole_pixels(_quadrilateral(line.polygon), result).ravel()))
        text = " ".join((line.text or "").split())
        if re.search('[,;"]', text):
            text = '"' + re.sub(r'([\\"])', r"\\\1", text) + '"'
        rows.append(",".join([*fields, text] if is_read else fields) + "\n")
    return "".join(rows)
