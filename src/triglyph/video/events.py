"""Work out what happened to a line between two frames."""

from enum import Enum, auto
from typing import NamedTuple

import cv2
import numpy as np

from triglyph.video.frames import Frame
from triglyph.video.probes import Probes
from triglyph.video.windows import Window, cut_out, widened

_CHANGED = 14  # grey levels


class Event(Enum):
    """How an appearance began or ended."""

    SWITCH = auto()  # on, off, faded or wholly replaced while the picture went on, as only laid-over text is
    MOVE = auto()  # it came from or went to another place, as text in the scene does
    CUT = auto()  # with the picture round it, or in some way that proves nothing
    LIMIT = auto()  # with the video


class Step(NamedTuple):
    """Frames on either side of the moment when a line came or went. `outer` is the one without it."""

    deep: Frame  # some way from that moment
    inner: Frame  # next to `edge`
    edge: Frame
    outer: Frame


def _changed_share(one: np.ndarray, other: np.ndarray) -> float:
    return np.count_nonzero(np.abs(one.astype(np.int16) - other) > _CHANGED) / max(one.size, 1)


def picture_change(one: Frame, other: Frame) -> float:
    """The share of the picture that differs."""
    step = max(min(one.luma.shape) // 30, 1)
    return _changed_share(one.luma[::step, ::step], other.luma[::step, ::step])


def _has_moved(probes: Probes, box: Window, edge: Frame, outer: Frame) -> bool:
    """Whether the line is whole in the outer frame, a little way off."""
    reach, step = widened(box, 1.5 * probes.height, probes.height, edge.size), max(int(probes.height / 10), 1)
    patch, field = cut_out(edge.luma, box), cut_out(outer.luma, reach)
    small = [cv2.resize(a, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA) for a in (field, patch)]
    _, likeness, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(small[0], small[1], cv2.TM_CCOEFF_NORMED))
    if likeness < 0.6:
        return False
    near = (max(x - 1, 0) * step, max(y - 1, 0) * step)
    field = field[near[1] : near[1] + len(patch) + 2 * step, near[0] : near[0] + patch.shape[1] + 2 * step]
    if field.shape[0] < patch.shape[0] or field.shape[1] < patch.shape[1]:
        return False
    x, y = cv2.minMaxLoc(cv2.matchTemplate(field, patch, cv2.TM_CCOEFF_NORMED))[3]
    shift = (reach[0] + near[0] + x - box[0], reach[1] + near[1] + y - box[1])
    return shift != (0, 0) and probes.loss(outer, shift).share < min(0.1, 0.2 / probes.elongation)


def _is_cut(step: Step) -> bool:
    return picture_change(step.edge, step.outer) > 0.15 + 1.5 * picture_change(step.inner, step.edge)


def explain_step(probes: Probes, box: Window, step: Step) -> Event:
    if _is_cut(step):
        return Event.CUT
    if _has_moved(probes, box, step.edge, step.outer):
        return Event.MOVE
    last, beyond = probes.loss(step.edge), probes.loss(step.outer)
    is_sudden = last.share < 0.05 and beyond.share > 0.2
    is_fade = last.has_changed.mean() > 0.8 and last.has_contrast.mean() > 0.6
    dimming = abs(float(step.deep.luma[::16, ::16].mean()) / (step.outer.luma[::16, ::16].mean() + 1) - 1)
    return Event.SWITCH if is_sudden or (is_fade and dimming < 0.2) else Event.CUT


def is_new_text(old: Probes, new: Probes, box: Window, before: Frame, after: Frame) -> bool:
    """Whether ink came or went between two frames, or only the background that a mask mistook for ink."""
    places = []
    for probes, shown, other in (old, before, after), (new, after, before):
        loss = probes.loss(other)
        if loss.is_gone:
            return True
        if len(flaw := probes.flaws(loss)) and probes.is_sudden(loss, before, after):
            if loss.share * probes.elongation > 1 or not _may_be_background(flaw, probes, box, shown, other):
                return True
            places.append(np.median(flaw, axis=0))
    return len(places) == 2 and bool(np.abs(places[0] - places[1]).max() < new.height)


def _may_be_background(points: np.ndarray, probes: Probes, box: Window, shown: Frame, other: Frame) -> bool:
    """Whether, just above or below these points of a line, the picture had the ink's level and then changed."""
    reach = probes.height / 3
    left, top, right, bottom = widened(
        (points[:, 0].min(), box[1], points[:, 0].max(), box[3]), reach, reach, shown.size
    )
    for strip in (left, top, right, box[1]), (left, box[3], right, bottom):
        levels, others = (cut_out(frame.luma, strip).astype(np.int16) for frame in (shown, other))
        is_like_ink = probes.sign * (probes.ink - levels) < 0.3 * probes.contrast
        if np.count_nonzero(is_like_ink & (np.abs(levels - others) > _CHANGED)) > 0.02 * levels.size:
            return True
    return False
