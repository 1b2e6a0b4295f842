"""One appearance of one line, and what it does against the picture round it.

Text that is laid over a video is independent of the picture: one changes while the other stays. A sign in the scene
comes, goes and moves with its surroundings.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from triglyph.video.frames import Frame
from triglyph.video.probes import Probes
from triglyph.video.search import View
from triglyph.video.windows import Window, area, centre, cut_out, widened

LONGEST_SUBTITLE = 30.0  # seconds
HEIGHT_RATIO = 1.6  # lines of one font differ less, by their ascenders and descenders
_FEW = 2  # characters, and heights
_CHANGED, _CHANGED_SHARE = 14, 0.1  # grey levels, and the share of its pixels, by which a picture has changed
_CUT_SHARE = 0.4  # of a whole frame: a black bar or a dark wall beside a line stays even through a cut
_ASTRAY_SHIFTED, _ASTRAY_SCALED = 0.12, 0.25  # shares of the probes that may miss; scaling thins the strokes
# A step in either moves a word by about a pixel. The anchors are in heights from the line's middle.
_POPPING_SCALES, _POPPING_ANCHORS = np.geomspace(0.4, 1.4, 100), np.linspace((0, -0.25), (0, 0.75), 13)


class Edge(Enum):
    """How an appearance began or ended."""

    SWITCH = auto()  # on, off or faded, while the picture stayed
    GRADUAL = auto()  # by fading or word by word, so perhaps along with the picture
    MOVE = auto()  # from or to a place nearby
    PART = auto()  # some of it was there before, or stayed
    CUT = auto()  # with the picture, or in some way that proves nothing
    LIMIT = auto()  # with the video


def _changed_share(one: Frame, other: Frame, window: Window, step: int) -> float:
    before, after = (cut_out(frame.luma, window)[::step, ::step].astype(np.int16) for frame in (one, other))
    return np.count_nonzero(np.abs(before - after) > _CHANGED) / before.size


@dataclass(eq=False)
class Track:
    views: list[View]  # the first few, and the latest
    probes: Probes
    start: float
    opening: Edge = Edge.CUT
    end: float = math.inf
    closing: Edge = Edge.LIMIT
    outlasted_picture: bool = False  # it stood as it was while the picture changed

    @property
    def view(self) -> View:
        """The longest: the detector more often misses part of a line than adds to it."""
        return max(self.views, key=lambda view: view.line.score * view.length)

    @property
    def latest(self) -> View:
        return self.views[-1]

    @property
    def length(self) -> float:
        return self.end - self.start

    @property
    def is_long(self) -> bool:
        """Whether it has more characters than lamps, mouths and fences pass for, and was found more than once."""
        view = self.view
        return len(self.views) > 1 and len(view.line.character_polygons) > _FEW and view.length > _FEW * view.height

    @property
    def is_glimpse(self) -> bool:
        """A lone character that was found once and never switched. A shape in the picture can pass for that much."""
        is_switched = Edge.SWITCH in (self.opening, self.closing)
        return len(self.views) == len(self.view.line.character_polygons) == 1 and not is_switched

    @property
    def is_legible(self) -> bool:
        return any(view.is_legible for view in self.views)

    def has_picture_changed(self, one: Frame, other: Frame) -> bool:
        """Both above the line and below it, so that a plate or a second row does not count; failing those, beside."""
        box, height = self.latest.box, self.latest.height
        near, far = (widened(box, reach * height, reach * height, one.size) for reach in (0.5, 1.5))
        across = (box[0], far[1], box[2], near[1]), (box[0], near[3], box[2], far[3])
        along = (far[0], box[1], near[0], box[3]), (near[2], box[1], far[2], box[3])
        strips = [*filter(area, across)] or [*filter(area, along)]
        return bool(strips) and all(_changed_share(one, other, strip, 3) > _CHANGED_SHARE for strip in strips)

    def is_popping(self, frame: Frame) -> bool:
        """Whether a frame shows the line at another size, about its middle or its foot."""
        anchors = centre(self.latest.box) + self.latest.height * _POPPING_ANCHORS
        poses = [np.column_stack([_POPPING_SCALES, np.outer(1 - _POPPING_SCALES, anchor)]) for anchor in anchors]
        return self.probes.fit(frame, np.vstack(poses), _ASTRAY_SCALED)

    def edge(self, outer: Frame, inward: Sequence[Frame]) -> Edge:
        """From a frame without the line, and the frames with it in the order of their distance from that."""
        if not self.probes.match(outer).is_gone:
            return Edge.PART
        reach = round(self.latest.height / 2)
        shifts = np.mgrid[1:2, -reach : reach + 1, -reach : reach + 1].reshape(3, -1).T
        if self.probes.fit(outer, shifts, _ASTRAY_SHIFTED):
            return Edge.MOVE
        steady = next((place for place, frame in enumerate(inward) if self.probes.match(frame).is_steady), None)
        if steady is None or _changed_share(inward[0], outer, (0, 0, *outer.size), 16) > _CUT_SHARE:
            return Edge.CUT
        # A line seems steady before it has faded in fully, and until then a dissolve has changed too little to tell.
        is_fading = not self.probes.match(inward[0]).is_gone  # else it pops up
        if not self.has_picture_changed(inward[min(2 * steady, len(inward) - 1) if is_fading else steady], outer):
            return Edge.SWITCH
        return Edge.GRADUAL if steady else Edge.CUT
