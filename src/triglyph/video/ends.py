"""Lengthen a line over the marks that appeared with it: in one frame, a full stop or a 一 is easily missed."""

from dataclasses import replace

import numpy as np

from triglyph.geometry.bands import Band
from triglyph.video.frames import Frame
from triglyph.video.probes import Probes
from triglyph.video.search import View
from triglyph.video.windows import cut_out, sides, widened

_REACH, _WIDEST_GAP, _MARGIN = 1.3, 0.5, 0.12  # heights
_MOST_INK = 0.45  # of the pixels beyond an end; more is background


def _extent(is_ink: np.ndarray, height: float) -> float:
    """How far ink goes on, given flags whose columns lead away from the line."""
    if np.count_nonzero(is_ink) > _MOST_INK * is_ink.size:
        return 0.0
    columns = np.flatnonzero(is_ink.any(axis=0))
    columns = columns[np.cumsum(np.diff(columns, prepend=0) > _WIDEST_GAP * height) == 0]
    return columns[-1] + _MARGIN * height if len(columns) > 1 else 0.0


def with_ends(view: View, probes: Probes, without: Frame, first: Frame, last: Frame) -> View:
    """`without` is the frame before the line appeared, and `first` and `last` show it."""
    height = probes.height
    if sides(view.box)[1] > 1.4 * height:  # not level
        return view
    window = widened(view.box, _REACH * height, -0.1 * height, last.size)
    before, early, late = (cut_out(frame.luma, window).astype(np.int16) for frame in (without, first, last))
    is_ink = np.maximum(np.abs(early - probes.ink), np.abs(late - probes.ink)) < 0.3 * probes.contrast
    is_ink &= np.abs(late - before) > 0.35 * probes.contrast
    left = _extent(is_ink[:, : view.box[0] - window[0]][:, ::-1], height)
    right = _extent(is_ink[:, view.box[2] - window[0] :], height)
    if not left and not right:
        return view
    band = Band(view.line.polygon)
    line = replace(view.line, polygon=band.part(-left, band.length + right))
    return replace(view, line=line, box=widened(line.box, 0, 0, last.size))
