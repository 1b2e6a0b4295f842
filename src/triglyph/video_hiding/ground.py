"""Fill the holes of a run of frames with the ground that their neighbours show.

Each hole starts with a fill from its own frame. A sweep backwards and one forwards then carry pixels from frame to
frame along the optical flow. Every filled pixel has a doubt, its expected squared error in levels, and the less
doubtful of two answers wins. So ground that was once seen is kept for as long as it can be followed, and what had to be
invented is handed on, which keeps it from flickering.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from triglyph.hiding.inpaint import inpaint
from triglyph.hiding.laplace import smooth_fill
from triglyph.video.windows import Window, cut_out, sides, widened
from triglyph.video_hiding.planes import Planes, shrunk

_MOST_FRAMES, _MOST_BYTES = 100, 200 * 2**20  # that wait for what later frames show
_HELD_BACK = 1 / 4  # of a full queue: these are swept again with the next frames, so that no seam shows
_CELL = 4  # pixels, at which motion and doubt are measured
_RIM = 3 * _CELL  # pixels round a hole, by which a guess at it is judged
_NOISE = 2.0  # squared levels by which a frame differs from the last when nothing has changed
_LEAST_MOVE = 0.15  # pixels; less is noise in the flow, and following it would only blur
_MISMATCH_SHARE = 0.5  # of the squared difference round a hole, that carrying pixels into it adds to their doubt
_CAREFUL_SHARE = 0.5  # of a smooth fill's doubt, that a photo's fill has
_DEEPEST = 8  # pixels from the rim, past which a fill gets no worse


class Opening(NamedTuple):
    context: Window  # in which motion is measured, and from which ground may come
    window: Window  # close round the holes
    is_clear: np.ndarray  # for each cell of the window: whether it has no part in a hole


@dataclass(eq=False)
class Holed:
    """A frame, and its holes."""

    planes: Planes
    openings: list[Opening] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.doubt = np.zeros(self.planes.size[::-1], np.float32)  # 0 where it was seen; untouched rows take no memory
        self._moves: dict[Window, np.ndarray] = {}  # towards the next frame, for each context

    def fill(self, context: Window, holes: np.ndarray, *, carefully: bool) -> None:
        """Open the holes that a mask of a window has, and fill them from this frame: smoothly, or as in a photo."""
        x, y, width, height = cv2.boundingRect(holes.view(np.uint8))
        if not width:
            return
        part = widened((x - x % 2, y - y % 2, x + width, y + height), _RIM, _RIM, sides(context))
        window, hole = _shifted(part, *context[:2]), cut_out(holes, part)
        values, is_clear = smooth_fill(self.planes.read(window), (~hole).view(np.uint8)), _clear_cells(hole)
        self.planes.write(window, values, hole)
        luma = _cells(values[..., 0])
        roughness = smooth_fill(np.square(luma - cv2.blur(luma, (3, 3))), is_clear.view(np.uint8))
        roughness = cv2.resize(roughness, sides(window))
        depth = cv2.distanceTransform(hole.view(np.uint8), cv2.DIST_L2, 3).clip(0, _DEEPEST)
        doubt = depth * (roughness + _NOISE)  # the error grows with each pixel from the rim
        if carefully:
            rgb = cv2.cvtColor(cv2.convertScaleAbs(self.planes.read(context)[..., [0, 2, 1]]), cv2.COLOR_YCrCb2RGB)
            painted = cv2.cvtColor(inpaint(rgb, holes), cv2.COLOR_RGB2YCrCb)[..., [0, 2, 1]]
            self.planes.write(context, painted.astype(np.float32), holes)
        np.copyto(cut_out(self.doubt, window), _CAREFUL_SHARE * doubt if carefully else doubt, where=hole)
        self.openings.append(Opening(context, window, is_clear))

    def learn_from_next(self, other: Holed, flow: cv2.DISOpticalFlow) -> None:
        for opening in self.openings:
            if opening.context not in self._moves:
                self._moves[opening.context] = self._motion(other, opening.context, flow)
            self._learn(other, opening, self._moves[opening.context])

    def learn_from_last(self, other: Holed, flow: cv2.DISOpticalFlow) -> None:
        for opening in self.openings:
            known = other._moves.get(opening.context)
            self._learn(other, opening, self._motion(other, opening.context, flow) if known is None else -known)

    def _motion(self, other: Holed, context: Window, flow: cv2.DISOpticalFlow) -> np.ndarray:
        """How far each cell has moved in another frame. In a hole, the ground moves as it does round about."""
        holes = (cut_out(self.doubt, context) > 0) | (cut_out(other.doubt, context) > 0)
        is_clear, is_seen = _clear_cells(holes), _clear_cells(holes, _CELL // 2).view(np.uint8)
        height, width = is_clear.shape
        least = 4 * flow.getPatchSize()  # OpenCV crashes on less
        padding = 0, max(least - 2 * height, 1), 0, max(least - 2 * width, 1)
        # What one frame hides is wiped from both, or the flow would bend to match a fill with the real ground.
        halves = cv2.merge([shrunk(frame.planes.luma(context), _CELL // 2, _CELL // 2) for frame in (self, other)])
        halves = cv2.convertScaleAbs(smooth_fill(halves.astype(np.float32), is_seen))
        own, theirs = cv2.split(cv2.copyMakeBorder(halves, *padding, cv2.BORDER_REPLICATE))
        moves = flow.calc(own, theirs, None)  # type: ignore[call-overload]
        moves = _CELL / 2 * cv2.resize(moves[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)
        moves[np.abs(moves) < _LEAST_MOVE] = 0
        return smooth_fill(moves, cv2.erode(is_clear.view(np.uint8), np.ones((3, 3), np.uint8)))

    def _learn(self, other: Holed, opening: Opening, moves: np.ndarray) -> None:
        context, window, is_clear = opening
        part = left, top, right, bottom = _shifted(window, -context[0], -context[1])
        sources = cut_out(cv2.resize(moves, sides(context)), part).copy()
        sources[..., 0] += np.arange(left, right, dtype=np.float32)
        sources[..., 1] += np.arange(top, bottom, dtype=np.float32)[:, None]
        own = self.planes.read(window)
        carried = cv2.remap(other.planes.read(context), sources, None, cv2.INTER_CUBIC, None, cv2.BORDER_REPLICATE)
        doubt = cv2.remap(cut_out(other.doubt, context), sources, None, cv2.INTER_LINEAR, borderValue=255**2)
        difference = own - carried
        cells = np.dstack([_cells(difference), _cells(np.square(difference[..., 0]))])
        cells = smooth_fill(cells, is_clear.view(np.uint8))
        carried = carried + cv2.resize(cells[..., :3], sides(window))  # light changes, and no rim may show
        doubt = doubt + cv2.resize(_MISMATCH_SHARE * np.maximum(cells[..., 3] - _NOISE, _NOISE / 100), sides(window))
        self._weigh(window, own, carried, doubt)

    def consider(self, window: Window, luma: np.ndarray, doubt: np.ndarray) -> None:
        """Take in another guess at the ground's lightness."""
        own = self.planes.read(window)
        self._weigh(window, own, np.dstack([luma, own[..., 1:]]), doubt)

    def _weigh(self, window: Window, own: np.ndarray, other: np.ndarray, other_doubt: np.ndarray) -> None:
        """An answer with half the doubt of the other replaces it, and between those they are mixed."""
        doubt = cut_out(self.doubt, window)
        share = (0.5 + 0.5 * np.log2(np.maximum(doubt, 1e-9) / other_doubt)).clip(0, 1)
        self.planes.write(window, cv2.blendLinear(other, own, share, 1 - share), share > 0)
        doubt += share * (other_doubt - doubt)


def _cells(values: np.ndarray) -> np.ndarray:
    return shrunk(values, _CELL, _CELL)


def _clear_cells(hole: np.ndarray, side: int = _CELL) -> np.ndarray:
    return shrunk(hole.view(np.uint8) * np.uint8(255), side, side) == 0


def _shifted(window: Window, x: int, y: int) -> Window:
    return window[0] + x, window[1] + y, window[2] + x, window[3] + y


def filled(frames: Iterable[Holed]) -> Iterator[Holed]:
    """The same frames, once each has learned what it can from the others."""
    flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
    flow.setFinestScale(0)
    waiting: deque[Holed] = deque()
    last: Holed | None = None

    def finished(count: int) -> Iterator[Holed]:
        nonlocal last
        for later, frame in pairwise(reversed(waiting)):
            frame.learn_from_next(later, flow)
        for _ in range(count):
            frame = waiting.popleft()
            if last:
                frame.learn_from_last(last, flow)
            yield (last := frame)

    for frame in frames:
        waiting.append(frame)
        if not frame.openings:
            yield from finished(len(waiting))
        elif len(waiting) >= min(_MOST_FRAMES, _MOST_BYTES / frame.planes.nbytes):
            yield from finished(len(waiting) - int(_HELD_BACK * len(waiting)))
    yield from finished(len(waiting))
