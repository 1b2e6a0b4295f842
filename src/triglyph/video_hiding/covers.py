"""Decide what to cover in each frame of a video.

Whatever is new in a frame gets a quick search, and now and then a thorough one. What either finds is followed forwards
and backwards for as long as it can be recognised, which covers it in the frames where the search fails.
"""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import NamedTuple

import cv2
import numpy as np
import shapely

from triglyph.hiding.redacting import cover_of
from triglyph.hiding.spans import UNREAD, Span
from triglyph.result import Box, Line
from triglyph.video.frames import Frame
from triglyph.video_hiding.changes import Watch, bands_round
from triglyph.video_hiding.tracking import Patch

_PLAIN, _FAINT = 16, 3  # levels by which a pixel must change to call for a quick search, and for a thorough one
_THOROUGH_EVERY = 1.0  # seconds, while the picture keeps changing; such a search costs as much as ten quick ones
_REST = 0.15  # seconds without change, after which a picture is searched thoroughly at once
_GRACE = 0.2  # seconds that a cover outlasts its text, which may be blurred or fading and still be legible
_LOOK_BACK_SECONDS, _LOOK_BACK_BYTES = 30.0, 160 * 2**20
_CONTEXT = (
    1 / 8
)  # of the frame's height, above and below new rows: enough for their lines and those that they wrap from
_LEAST_CONTEXT = 48  # pixels

# What to cover in some RGB pixels. Given a test of which lines to consider, it takes one quick look.
Search = Callable[[np.ndarray, Callable[[Line], bool] | None], list[Span]]


@dataclass(frozen=True, eq=False)
class Cover:
    """Its polygons are relative to the patch's corner."""

    patch: Patch
    text: np.ndarray
    outline: np.ndarray
    reason: str
    is_thorough: bool
    lost_at: float | None = None  # the time since which, or going backwards until which, its text was not recognised

    @cached_property
    def text_shape(self) -> shapely.Geometry:
        return shapely.make_valid(shapely.polygons(self.text + self.patch.corner))

    @cached_property
    def outline_shape(self) -> shapely.Geometry:
        return shapely.make_valid(shapely.polygons(self.outline + self.patch.corner))

    def followed(self, luma: np.ndarray, scroll: int, time: float) -> list[Cover]:
        if patches := self.patch.followed(luma, scroll):
            return [replace(self, patch=patch, lost_at=None) for patch in patches]
        lost_at = time if self.lost_at is None else self.lost_at
        if abs(time - lost_at) > _GRACE:
            return []
        return [replace(self, patch=self.patch.moved(self.patch.velocity), lost_at=lost_at)]


class Find(NamedTuple):
    """Some text, when it was first found."""

    frame: int  # from 0
    polygon: np.ndarray
    reason: str


@dataclass(eq=False)
class _Still:
    """A picture, for as many frames as show it."""

    luma: np.ndarray
    start: float
    end: float
    scroll: int  # from the one before
    covers: list[Cover] = field(default_factory=list)

    def hides(self, cover: Cover) -> bool:
        """Whether the covers that are sure to stay leave nothing of another's text."""
        near = [
            other.outline_shape
            for other in _meeting(self.covers, cover.patch.box)
            if other.lost_at is None and (other.reason != UNREAD or cover.reason == UNREAD)
        ]
        text = shapely.clip_by_rect(cover.text_shape, 0, 0, *self.luma.shape[::-1])
        return bool(text.is_empty or shapely.covers(near, text).any() or shapely.union_all(near).covers(text))

    def outlines(self, time: float) -> list[np.ndarray]:
        showing = (it for it in self.covers if it.lost_at is None or abs(time - it.lost_at) <= _GRACE)
        return [cover.outline + cover.patch.corner for cover in showing]


def _meeting(covers: Iterable[Cover], box: Box) -> list[Cover]:
    left, top, right, bottom = box
    return [
        it for it in covers if (own := it.patch.box)[1] < bottom and own[3] > top and own[0] < right and own[2] > left
    ]


class Coverer:
    """`rows` flags those that are to be searched."""

    def __init__(self, search: Search, rows: np.ndarray) -> None:
        self._search, self._rows = search, rows
        self._quick, self._thorough = Watch(_PLAIN, is_lenient=True), Watch(_FAINT)
        self._stills: deque[_Still] = deque()
        self._waiting: deque[tuple[float, _Still]] = deque()  # each frame's time and picture
        self._changed_at = self._searched_at = -math.inf  # when there was last something new, and a thorough search
        self.finds: list[Find] = []

    def outlines(self, frames: Iterable[Frame]) -> Iterator[list[np.ndarray]]:
        """The polygons to cover in each frame. They come some seconds late, when no later find can add to them."""
        for frame in frames:
            self._add(frame)
            while self._is_full(frame):
                if self._waiting[0][0] > self._searched_at:
                    self._search_thoroughly(frame)
                yield self._oldest()
        self._search_thoroughly(frame)
        while self._waiting:
            yield self._oldest()

    def _is_full(self, frame: Frame) -> bool:
        is_large = (len(self._stills) - 1) * self._stills[0].luma.nbytes > _LOOK_BACK_BYTES
        return is_large or frame.start - self._waiting[0][0] > _LOOK_BACK_SECONDS

    def _oldest(self) -> list[np.ndarray]:
        time, still = self._waiting.popleft()
        if self._waiting and self._waiting[0][1] is not still:
            self._stills.popleft()
        return still.outlines(time)

    def _add(self, frame: Frame) -> None:
        luma, last = np.array(frame.luma, order="C"), self._stills[-1] if self._stills else None
        is_new = np.zeros(len(luma), bool)
        if last is None or cv2.norm(luma, last.luma, cv2.NORM_INF) > _FAINT:
            is_new = self._quick.new_rows(luma)
            self._stills.append(still := _Still(luma, frame.start, frame.end, self._quick.scroll))
            for cover in last.covers if last else ():
                for number, moved in enumerate(cover.followed(luma, still.scroll, frame.start)):
                    if not (number and still.hides(moved)):
                        still.covers.append(moved)
                    if moved.lost_at == frame.start and still.scroll:  # its text may be among what passed for scrolled
                        top = cover.patch.corner[1] + still.scroll
                        is_new[max(top, 0) : max(top + len(cover.patch.looks.pixels), 0)] = True
        self._stills[-1].end = frame.end
        self._waiting.append((frame.start, self._stills[-1]))
        if is_new.any() or (self._stills[-1] is not last and self._quick.scroll):
            self._changed_at = frame.start
        has_settled = self._searched_at < self._changed_at < frame.end - _REST
        self._search_rows(frame, is_new, thoroughly=False)
        if has_settled or frame.start - self._searched_at >= _THOROUGH_EVERY:
            self._search_thoroughly(frame)

    def _search_thoroughly(self, frame: Frame) -> None:
        self._searched_at = frame.start
        self._search_rows(frame, self._thorough.new_rows(self._stills[-1].luma), thoroughly=True)

    def _search_rows(self, frame: Frame, is_new: np.ndarray, *, thoroughly: bool) -> None:
        is_new, still = is_new & self._rows, self._stills[-1]
        if not is_new.any():
            return

        def is_in_question(cover: Cover) -> bool:
            _, top, _, bottom = cover.patch.box
            return bool(is_new[max(top, 0) : max(bottom, 0)].any())

        # A line that could not be read gets another chance, or all that ever scrolled in would stay covered.
        doubts = [it for it in still.covers if it.reason == UNREAD and thoroughly >= it.is_thorough]
        doubts = list(filter(is_in_question, doubts))
        still.covers = [cover for cover in still.covers if cover not in doubts]
        pixels = frame.rgb()
        for band in bands_round(is_new, max(round(_CONTEXT * len(pixels)), _LEAST_CONTEXT)):
            # A line that is cut through is slow to read and is misread. If it scrolls, it will be seen whole.
            is_wanted = partial(_is_whole_or_new, is_new[band] & (not still.scroll))
            for span in self._search(pixels[band], None if thoroughly else is_wanted):
                cover = _cover(span, band.start, still.luma, thoroughly)
                if (cover.reason != UNREAD or is_in_question(cover)) and not still.hides(cover):
                    self._take(cover, frame.number, doubts)

    def _take(self, cover: Cover, number: int, doubts: list[Cover]) -> None:
        still, outline = self._stills[-1], cover.outline_shape
        touched = _meeting([*still.covers, *doubts], outline.bounds)
        if not any(it.reason == cover.reason and outline.covers(it.text_shape.centroid) for it in touched):
            self.finds.append(Find(number, cover.outline + cover.patch.corner, cover.reason))
        outgrown = [it for it in touched if cover.reason != UNREAD and outline.covers(it.text_shape)]
        still.covers = [*(other for other in still.covers if other not in outgrown), cover]
        if cover.reason != UNREAD:
            self._cover_earlier(cover)

    def _cover_earlier(self, cover: Cover) -> None:
        stills, covers = reversed(self._stills), [cover]
        later = next(stills)
        for still in stills:
            candidates = [it for cover in covers for it in cover.followed(still.luma, -later.scroll, still.end)]
            covers, later = [], still
            for candidate in candidates:
                if not still.hides(candidate):
                    covers.append(candidate)
                    still.covers.append(candidate)
            if not covers:
                return


def _is_whole_or_new(is_new: np.ndarray, line: Line) -> bool:
    _, top, _, bottom = line.box
    return bool(1 <= top < bottom <= len(is_new) - 1 or is_new[int(top) : math.ceil(bottom)].any())


def _cover(span: Span, top: int, luma: np.ndarray, is_thorough: bool) -> Cover:
    text = span.polygon() + (0, top)
    patch = Patch.of(luma, text, span.band.height)
    return Cover(patch, text - patch.corner, cover_of(span) + (0, top) - patch.corner, span.reason, is_thorough)
