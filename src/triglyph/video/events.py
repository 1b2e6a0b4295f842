"""Work out what happened to a line between two frames."""

from enum import Enum, auto
from typing import NamedTuple

import cv2
import numpy as np

from triglyph.video.frames import Frame
from triglyph.video.probes import Probes
from triglyph.video.windows import Window, area, cut_out, sides, widened

_CHANGED = 14  # grey levels
_LEAST_SWITCH = 0.2  # of a line's probes; another line in its place hits the others by chance


class Event(Enum):
    """How an appearance began or ended."""

    SWITCH = auto()  # on, off, faded or wholly replaced while the picture went on, as only laid-over text is
    FADE = auto()  # while the picture changed, so perhaps along with it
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


def _picture_change(one: Frame, other: Frame) -> float:
    """The share of the picture that differs."""
    step = max(min(one.size) // 30, 1)
    return _changed_share(one.luma[::step, ::step], other.luma[::step, ::step])


def _change_around(box: Window, height: float, one: Frame, other: Frame) -> float:
    """The share that differs above a line or below it, whichever is less. A plate or a second row does not count."""
    near, far = widened(box, 0, 0.5 * height, one.size), widened(box, 0, 1.5 * height, one.size)
    strips = [strip for strip in ((*far[:3], near[1]), (far[0], near[3], *far[2:])) if area(strip)]
    pairs = ([cut_out(frame.luma, strip)[::3, ::3] for frame in (one, other)] for strip in strips)
    return min((_changed_share(*pair) for pair in pairs), default=0.0)


def outlasts_picture(probes: Probes, box: Window, one: Frame, other: Frame) -> bool:
    """Whether a line stood just as it was while the picture round it changed."""
    return _change_around(box, probes.height, one, other) > 0.1 and probes.is_steady(one, other)


def _best_shift(box: Window, height: float, edge: Frame, outer: Frame) -> tuple[int, int] | None:
    """How far the picture in a box has gone, if it is still nearby: found on small copies, then to the pixel."""
    reach, step = widened(box, 1.5 * height, height, edge.size), max(int(min(height, *sides(box)) / 10), 1)
    patch, field = cut_out(edge.luma, box), cut_out(outer.luma, reach)
    small = [cv2.resize(a, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA) for a in (field, patch)]
    _, likeness, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(small[0], small[1], cv2.TM_CCOEFF_NORMED))
    left, top = max(x - 1, 0) * step, max(y - 1, 0) * step
    field = field[top : top + len(patch) + 2 * step, left : left + patch.shape[1] + 2 * step]
    if likeness < 0.6 or field.shape[0] < patch.shape[0] or field.shape[1] < patch.shape[1]:
        return None
    x, y = cv2.minMaxLoc(cv2.matchTemplate(field, patch, cv2.TM_CCOEFF_NORMED))[3]
    return reach[0] + left + x - box[0], reach[1] + top + y - box[1]


def explain_step(probes: Probes, box: Window, step: Step) -> Event:
    change = _picture_change(step.edge, step.outer)
    is_cut = change > 0.15 + 1.5 * _picture_change(step.inner, step.edge)
    is_covered = _change_around(box, probes.height, step.edge, step.outer) > 0.08 + 2 * change
    last, beyond = probes.loss(step.edge), probes.loss(step.outer)
    if is_cut or is_covered or beyond.share < _LEAST_SWITCH:
        return Event.CUT
    if (shift := _best_shift(box, probes.height, step.edge, step.outer)) not in (None, (0, 0)):
        displaced = probes.loss(step.outer, shift)
        if displaced.share < _LEAST_SWITCH:
            return Event.CUT if len(probes.flaws(displaced)) else Event.MOVE
    if probes.is_dimmed(step.edge) and last.has_contrast.mean() > 0.6:
        return Event.SWITCH if _change_around(box, probes.height, step.deep, step.outer) < 0.15 else Event.FADE
    is_switch = last.share < 0.05 and probes.is_throughout(beyond) and probes.is_sudden(beyond, step.edge, step.outer)
    return Event.SWITCH if is_switch else Event.CUT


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
