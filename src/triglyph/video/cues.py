"""Gather the tracks of lines into cues."""

import bisect
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from triglyph.layout.order import reading_order
from triglyph.reading import Recognizer
from triglyph.result import Line
from triglyph.video.search import View
from triglyph.video.subtitles import Judge
from triglyph.video.tracks import LONGEST_SUBTITLE, Edge, Track
from triglyph.video.windows import SAME_PLACE, Window, overlap, sides, union, widened

UNREAD = "[unread]"
_DOUBTFUL = 0.8  # the confidence of a reading whose length counts neither for it nor against it
_WORD_GAP, _ROW_GAP = 3, 1.2  # heights between the lines of one cue, at most
_WAIT_FOR_LIKENESS = 10.0  # seconds for which a track without proof waits for a subtitle that looks like it


@dataclass(frozen=True, eq=False)
class Cue:
    """One appearance of some text."""

    start: float  # seconds: the time of its first frame
    end: float  # the time of the first frame without it
    lines: tuple[Line, ...] = field(repr=False)  # in reading order, in pixels of the frame as displayed
    box: Window  # left, top, right, bottom of `crop`
    crop: np.ndarray = field(repr=False)  # RGB, from the frame that showed it best
    is_subtitle: bool = True

    @property
    def text(self) -> str | None:
        """A row of text for each row on the screen, or None without a recogniser."""
        if all(line.confidence is None for line in self.lines):
            return None
        words = [" ".join((line.text or UNREAD).split()) for line in self.lines]
        breaks = [" " if _share_a_row(one, other) else "\n" for one, other in pairwise(self.lines)]
        return "".join(gap + text for gap, text in zip(["", *breaks], words, strict=True))


def _worth(line: Line) -> float:
    """A sure character adds to a reading, and a doubtful one takes away."""
    return len(line.text) * ((line.confidence or 0) - _DOUBTFUL) if line.text else -math.inf


def _share_a_row(one: Line, other: Line) -> bool:
    return one.box[1] < (other.box[1] + other.box[3]) / 2 < one.box[3]


class Assembler:
    """Takes finished tracks, and gives subtitles in the order of their starts. Other text comes when it has ended."""

    def __init__(
        self, size: tuple[int, int], region: Window, shortest: float, recognizer: Recognizer | None, everything: bool
    ) -> None:
        self._size, self._judge, self._recognizer, self._everything = size, Judge(size, region), recognizer, everything
        self._blink = shortest / 2
        self._doubtful: list[Track] = []
        self._subtitles: list[Track] = []
        self._ready: list[Cue] = []  # by their starts

    def add(self, finished: Sequence[Track], unfinished: Sequence[Track], horizon: float) -> Iterator[Cue]:
        """No track that is still to be found starts before `horizon`."""
        for track in filter(lambda track: track.length > self._blink, finished):
            (self._subtitles if self._judge.proves(track) else self._doubtful).append(track)
        others = self._settle_doubts(horizon)
        if self._everything:
            for block in self._blocks(others, together=True):
                start, end = min(track.start for track in block), max(track.end for track in block)
                yield self._cue([self._best(track) for track in block], start, end, is_subtitle=False)
        pending = [*self._doubtful, *(track for track in unfinished if track.start > horizon - LONGEST_SUBTITLE)]
        for block in self._blocks(self._subtitles, together=False):
            if not any(self._adjoin(track, other, together=False) for track in block for other in pending):
                self._subtitles = [track for track in self._subtitles if track not in block]
                for cue in self._slices(block):
                    self._queue(cue)
        earliest = min([horizon, *(track.start for track in (*pending, *self._subtitles))])
        while self._ready and self._ready[0].end + self._blink < earliest:
            yield self._ready.pop(0)

    def _queue(self, cue: Cue) -> None:
        """Neighbours with the same text in the same place become one."""
        for other in [other for other in self._ready if cue.text and other.text == cue.text]:
            gap = max(cue.start, other.start) - min(cue.end, other.end)
            if gap < self._blink and overlap(cue.box, other.box) > SAME_PLACE:
                self._ready.remove(other)
                cue = replace(cue, start=min(cue.start, other.start), end=max(cue.end, other.end))
        bisect.insort(self._ready, cue, key=lambda it: it.start)

    def _settle_doubts(self, horizon: float) -> list[Track]:
        """Returns the tracks that turn out to be no subtitles."""
        waiting, others = list[Track](), list[Track]()
        for track in self._doubtful:
            is_unlikely = track.opening is track.closing is Edge.MOVE or not self._judge.could_be(track)
            is_last_chance = is_unlikely or track.end + _WAIT_FOR_LIKENESS < horizon
            is_further_row = any(self._adjoin(track, other, together=True) for other in self._subtitles)
            is_further_row = is_further_row and (track.is_long or track.is_legible)
            if is_further_row or (is_last_chance and self._judge.resembles(track)):
                self._subtitles.append(track)
            else:
                (others if is_last_chance else waiting).append(track)
        self._doubtful = waiting
        return others

    def _adjoin(self, one: Track, other: Track, *, together: bool) -> bool:
        """Whether two lines are side by side at some time or, with `together`, from start to end."""
        if together and max(abs(one.start - other.start), abs(one.end - other.end)) > self._blink:
            return False
        if min(one.end, other.end) - max(one.start, other.start) < self._blink:
            return False
        height = min(one.view.height, other.view.height)
        return overlap(widened(one.view.box, _WORD_GAP * height, _ROW_GAP * height, self._size), other.view.box) > 0

    def _blocks(self, tracks: Sequence[Track], *, together: bool) -> list[list[Track]]:
        blocks: list[list[Track]] = []
        for track in tracks:
            near = [block for block in blocks if any(self._adjoin(track, other, together=together) for other in block)]
            blocks = [block for block in blocks if block not in near]
            blocks.append([*(other for block in near for other in block), track])
        return blocks

    def _slices(self, block: Sequence[Track]) -> Iterator[Cue]:
        """A cue for each stretch in which the block's rows stay the same."""
        times: list[float] = []
        for time in sorted({time for track in block for time in (track.start, track.end)}):
            if not times or time - times[-1] > self._blink:  # rows that fade need not vanish in the same frame
                times.append(time)
        best = {track: self._best(track) for track in sorted(block, key=lambda track: track.start)}
        for start, end in pairwise(times):
            if rows := [best[track] for track in best if track.start <= start + self._blink < track.end]:
                yield self._cue(rows, start, end, is_subtitle=True)

    def _cue(self, rows: Sequence[tuple[View, Line]], start: float, end: float, *, is_subtitle: bool) -> Cue:
        views, lines = zip(*rows, strict=True)
        margin = min(view.height for view in views) / 4
        left, top, right, bottom = box = widened(union(*(view.box for view in views)), margin, margin, self._size)
        crop = np.zeros((*sides(box)[::-1], 3), np.uint8)
        for view in views:  # the newest row's frame, which shows the others too, goes on top
            first, stop = max(view.strip_top, top), min(view.strip_top + len(view.strip), bottom)
            crop[first - top : stop - top] = view.strip[first - view.strip_top : stop - view.strip_top, left:right]
        return Cue(start, end, reading_order(lines), box, crop, is_subtitle)

    def _best(self, track: Track) -> tuple[View, Line]:
        """The best reading of a line's views, which are read until two of them give it."""
        if self._recognizer is None:
            return track.view, track.view.line
        readings: list[tuple[View, Line]] = []
        for view in sorted(track.views, key=lambda view: -view.length):
            readings.append((view, view.read(self._recognizer)))
            best = max(readings, key=lambda reading: _worth(reading[1]))
            if sum(line.text == best[1].text for _, line in readings) > 1 and best[1].text:
                break
        return best
