"""Follow lines from frame to frame.

The detector runs a little after a line appears. Its probes then find the first frame among the recent ones, and the
last frame when it comes.
"""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np

from triglyph.video.changes import Watcher
from triglyph.video.frames import Frame
from triglyph.video.probes import Probes
from triglyph.video.search import Search, View
from triglyph.video.tracks import HEIGHT_RATIO, LONGEST_SUBTITLE, Edge, Track
from triglyph.video.windows import SAME_PLACE, overlap, sides, union

_MEMORY_SECONDS, _MEMORY_PIXELS, _LEAST_MEMORY = 1.0, 200_000_000, 4  # how many frames are kept
_LOPSIDED = 4  # times as much ink lost as gained, or the reverse
_PARTLY = Edge.PART, Edge.MOVE  # how a line seems to end when words are added, at its end or before it
_NARROWEST = 0.25  # heights that a character adds to a line
_MOST_PICTURE = 1.5  # characters' worth of probes that may come and go with bits of the picture, mistaken for ink


@dataclass(eq=False)
class _Followed:
    """A track that may yet change."""

    track: Track
    seen_in: Frame  # where its probes were placed
    bare: Frame | None  # the frame before its first, if that has nothing like it
    since: float  # when it took its present wording
    next_look: float
    is_flawed: bool = False


class Tracker:
    """Give it each frame in turn. Two glances fall within any `shortest` seconds, enough to see text hold still.

    It searches for each line again until it has `views` of it.
    """

    def __init__(self, first: Frame, search: Search, shortest: float, views: int) -> None:
        self._followed: list[_Followed] = []
        self._search, self._shortest, self._pause, self._views = search, shortest, shortest / 2, views
        self._watcher = Watcher(first, search.region)
        self._recent: deque[Frame] = deque(maxlen=max(_MEMORY_PIXELS // math.prod(first.size), _LEAST_MEMORY))
        self._first_number, self._last_glance = first.number, first
        self._glances = round(first.start / self._pause) + 1
        self.add(first)

    @property
    def tracks(self) -> list[Track]:
        return [line.track for line in self._followed]

    @property
    def horizon(self) -> float:
        """Nothing before this time can change any more."""
        return self._recent[0].start - self._pause

    def add(self, frame: Frame) -> None:
        recent, earliest = self._recent, frame.start - max(_MEMORY_SECONDS, 3 * self._shortest)
        recent.append(frame)
        while len(recent) > _LEAST_MEMORY and recent[_LEAST_MEMORY].start < earliest:
            recent.popleft()
        for line in self._followed:
            if line.track.end == math.inf:
                self._follow(line, frame)
        due = math.ceil(round(frame.end / self._pause, 6))
        for _ in range(min(due - self._glances, 2)):  # a frame of a variable rate may last through two by itself
            self._glance(frame)
            self._glances = due

    def take_finished(self) -> list[Track]:
        finished = [track for track in self.tracks if track.end < self.horizon]
        self._followed = [line for line in self._followed if line.track not in finished]
        return finished

    def finish(self) -> list[Track]:
        """Every track that has not been taken, ended with the last frame at the latest."""
        for track in self.tracks:
            track.end = min(track.end, self._recent[-1].end)
        return self.tracks

    def _follow(self, line: _Followed, frame: Frame) -> None:
        match = line.track.probes.match(frame)
        if match.is_gone:
            self._close(line.track, len(self._recent) - 1)
        if match.is_gone or (match.is_flawed and not line.is_flawed):
            self._watcher.expected.append(line.track.latest.box)
        line.is_flawed = match.is_flawed

    def _close(self, track: Track, place: int) -> None:
        """End a track before one of the recent frames."""
        frames = list(self._recent)
        track.end, track.closing = frames[place].start, track.edge(frames[place], frames[:place][::-1])

    def _glance(self, frame: Frame) -> None:
        earlier, self._last_glance = self._last_glance, frame
        for line in self._followed:
            if (track := line.track).end < math.inf or frame.start - track.start > LONGEST_SUBTITLE:
                continue
            if not track.outlasted_picture and track.has_picture_changed(line.seen_in, frame):
                track.outlasted_picture = track.probes.match(frame).is_steady
            if frame.start >= line.next_look:
                line.next_look = math.inf
                self._watcher.expected.append(track.latest.box)
        if changes := self._watcher.changes(frame):
            known = [track.latest for track in self.tracks if track.end > frame.start - self._shortest]
            for view, probes in self._search(changes, known, frame, earlier):
                self._admit(view, probes, earlier)

    def _first_place(self, track: Track) -> int:
        """The first of the recent frames from which a line has been there, perhaps while it grew to its size."""
        recent, place = self._recent, len(self._recent) - 1
        while place and not track.probes.match(recent[place - 1]).is_gone:
            place -= 1
        earliest = recent[place].start - self._shortest
        while place and recent[place - 1].start > earliest and track.is_popping(recent[place - 1]):
            place -= 1
        return place

    def _admit(self, view: View, probes: Probes, earlier: Frame) -> None:
        """A line that was found is one already followed, its successor, or new."""
        frames, track = list(self._recent), Track([view], probes.of_ink(earlier, None), math.inf)
        first, same, forerunners = self._first_place(track), list[_Followed](), []
        for line in sorted(self._followed, key=lambda line: -line.since):
            old = line.track
            if overlap(old.latest.box, view.box) < SAME_PLACE or old.end < frames[first].start - self._pause:
                continue
            if line.seen_in is frames[-1]:
                return
            if any(old.end <= other.since for other in same):
                continue
            if (place := self._change(line, view, probes)) is None:
                same.append(line)
                continue
            forerunners.append(line)
            first = max(first, place) if old.end > frames[first].start else first
            if old.end > frames[first].start:
                self._close(old, first)
        if same:
            self._merge(same, view, probes, earlier)
            return
        bare = frames[first - 1] if first and probes.match(frames[first - 1]).is_gone else None
        track.probes, track.start = probes.of_ink(earlier, bare), frames[first].start
        if first:
            track.opening = track.edge(frames[first - 1], frames[first:])
        elif frames[0].number == self._first_number:
            track.opening = Edge.LIMIT
        for line in forerunners:
            self._succeed(line, track)
        next_look = math.inf if track.opening is Edge.MOVE else frames[-1].start
        self._followed.append(_Followed(track, frames[-1], bare, frames[first].start, next_look))

    def _succeed(self, line: _Followed, track: Track) -> None:
        """A line that gains or loses words has not moved, and if that was at once it is still being typed out."""
        old = line.track
        growth = (track.view.length - old.view.length) / track.view.height
        if growth > _NARROWEST and old.closing in _PARTLY and old.end - line.since < self._shortest:
            track.start, track.opening = old.start, old.opening
            self._followed.remove(line)
        elif abs(growth) > _NARROWEST:
            old.closing, track.opening = (Edge.GRADUAL if it in _PARTLY else it for it in (old.closing, track.opening))

    def _change(self, line: _Followed, view: View, probes: Probes) -> int | None:
        """The place of the recent frame in which other text took a line's place, or None if it is the same text.

        The pixels decide where they agree or differ throughout. In between the reader does, if it can.
        """
        old = line.track.probes
        matches = old.match(self._recent[-1]), probes.match(line.seen_in)
        if not any(match.is_flawed for match in matches):
            return None
        less, more = sorted(match.lost for match in matches)
        is_as_long = abs(view.length - line.track.latest.length) < line.track.latest.height / 2
        if is_as_long and more > max(_MOST_PICTURE / probes.squares, _LOPSIDED * less) and not matches[0].is_gone:
            return None  # other words would both take ink away and add some; a change of colour does one of these
        frames = [frame for frame in self._recent if frame.number >= line.seen_in.number]
        steps = np.diff([old.match(it).lost * old.squares - probes.match(it).lost * probes.squares for it in frames])
        is_same = less + more < 1 and view.reads_like(line.track.latest)
        if is_same or (is_same is None and steps.max() < min(_MOST_PICTURE, probes.squares / 2)):
            return None
        return len(self._recent) - len(steps) + int(steps.argmax())

    def _merge(self, lines: list[_Followed], view: View, probes: Probes, earlier: Frame) -> None:
        """Take a new sighting of a line that is followed already, whole or in pieces."""
        line = min(lines, key=lambda line: line.track.start)
        track, frame = line.track, self._recent[-1]
        known = max((other.track.latest for other in lines), key=lambda other: other.length)
        has_picture_in_it = view.height > HEIGHT_RATIO * known.height and view.line.score < known.line.score
        if has_picture_in_it or view.length < known.length - 2 * view.height:  # or is only a piece
            whole = union(view.box, known.box)
            if not has_picture_in_it and max(sides(whole)) > known.length + 2 * view.height:
                self._watcher.expected.append(whole)  # it shows that the line is longer than it was found
            return
        self._followed = [other for other in self._followed if other is line or other not in lines]
        track.end, track.closing = math.inf, Edge.LIMIT
        is_growing = view.length > track.view.length + view.height / 2  # so the next window may show more again
        if is_growing and probes.match(line.seen_in).is_flawed:
            line.since = earlier.start
        track.views = [*track.views[: self._views], view] if len(lines) == 1 else [view]
        track.probes, line.seen_in, line.is_flawed = probes.of_ink(earlier, line.bare), frame, False
        line.next_look = 2 * frame.start - track.start if is_growing or len(track.views) < self._views else math.inf
