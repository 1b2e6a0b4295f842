"""Follow lines from frame to frame.

The detector runs a little after a line appears. Its probes then find the first frame among the recent ones, and the
last frame when it comes.
"""

import math
from collections import deque
from dataclasses import dataclass

from triglyph.video.changes import Watcher
from triglyph.video.ends import with_ends
from triglyph.video.events import Event, Step, explain_step, is_new_text, outlasts_picture
from triglyph.video.frames import Frame
from triglyph.video.probes import Probes
from triglyph.video.search import Search, View
from triglyph.video.windows import Window, area, is_centred, overlap, sides, union

LONGEST_SUBTITLE = 30.0  # seconds
_MEMORY_SECONDS, _MEMORY_PIXELS, _LEAST_MEMORY = 1.0, 200e6, 4  # how many frames are kept
_SAME_PLACE = 0.45
_DEEP = 8  # frames


@dataclass(eq=False)
class Track:
    """One appearance of one line."""

    view: View  # the best so far
    probes: Probes
    start: float
    opening: Event
    end: float = math.inf
    closing: Event = Event.LIMIT
    flawed_since: Frame | None = None  # some of its ink is missing, and the detector has yet to say why
    has_successor: bool = False
    alarms: int = 0  # sightings in a row that showed no switch, as those of an animated logo do
    rests_until: float = 0.0
    outlasted_picture: bool = False  # it stood while the picture behind it changed

    @property
    def is_open(self) -> bool:
        return self.end == math.inf

    @property
    def length(self) -> float:
        return self.end - self.start


class Tracker:
    """Give it each frame in turn. Two glances fall within any `shortest` seconds, enough to see text hold still."""

    def __init__(self, first: Frame, search: Search, shortest: float) -> None:
        self.tracks: list[Track] = []
        self._search, self._pause = search, shortest / 2
        self._watcher = Watcher(first, search.region)
        self._recent: deque[Frame] = deque()
        self._first_number, self._last_glance = first.number, first
        self._glances = self._glances_before(first.start) + 1
        self._patience = 3.5 * self._pause
        self.add(first)

    @property
    def horizon(self) -> float:
        """Nothing before this time can change any more."""
        return self._recent[0].start

    def _glances_before(self, time: float) -> int:
        return math.ceil(time / self._pause - 1e-6)

    def add(self, frame: Frame) -> None:
        recent = self._recent
        recent.append(frame)
        while len(recent) > _LEAST_MEMORY and (
            recent[_LEAST_MEMORY].start < frame.start - max(_MEMORY_SECONDS, 2 * self._patience)
            or len(recent) * frame.stored.size > _MEMORY_PIXELS
        ):
            recent.popleft()
        # A frame of a variable rate may last through two glances by itself.
        glances = min(self._glances_before(frame.end) - self._glances, 2)
        for track in self.tracks:
            if track.is_open and (glances > 0 or frame.start - track.start < LONGEST_SUBTITLE):
                self._follow(track, frame)
        for _ in range(glances):
            self._glance(frame)
            self._glances = self._glances_before(frame.end)

    def take_finished(self) -> list[Track]:
        finished = [track for track in self.tracks if track.end < self.horizon]
        self.tracks = [track for track in self.tracks if track.end >= self.horizon]
        return finished

    def finish(self) -> list[Track]:
        """Every track that has not been taken, ended with the last frame at the latest."""
        for track in self.tracks:
            track.end = min(track.end, self._recent[-1].end)
        return self.tracks

    def _step(self, outer: int, inward: int) -> Step:
        """The frames at a line's first or last moment, by the place of the outer one among the recent."""
        places = (outer + inward * distance for distance in (_DEEP, 2, 1, 0))
        return Step(*(self._recent[min(max(place, 0), len(self._recent) - 1)] for place in places))

    def _follow(self, track: Track, frame: Frame) -> None:
        loss = track.probes.fault(frame)
        if loss is None:
            track.flawed_since = None
        elif loss.is_gone:
            step = self._step(len(self._recent) - 1, -1)
            track.end, track.closing = frame.start, explain_step(track.probes, track.view.box, step)
            self._watcher.forget(track.view.box)
        elif track.flawed_since is None:
            track.flawed_since = frame
            if track.probes.is_sudden(loss, self._recent[-2], frame):
                self._watcher.forget(track.view.box)
        elif frame.start - track.flawed_since.end > self._patience:
            track.probes, track.flawed_since = track.probes.sound_in(frame), None

    def _glance(self, frame: Frame) -> None:
        earlier, self._last_glance = self._last_glance, frame
        followed = [track for track in self.tracks if track.is_open]
        deep = self._recent[max(len(self._recent) - 1 - _DEEP, 0)]
        for track in followed:
            if not track.outlasted_picture and track.start <= earlier.start < track.start + LONGEST_SUBTITLE:
                since = deep if track.start <= deep.start else earlier  # a slow pan takes some frames to show
                track.outlasted_picture = outlasts_picture(track.probes, track.view.box, since, frame)
        resting, changes = [track.view.box for track in followed if frame.start < track.rests_until], []
        for change in self._watcher.changes(frame):
            if any(overlap(change.strokes, box) and area(change.strokes) < 2 * area(box) for box in resting):
                self._watcher.forget(change.strokes)
            else:
                changes.append(change)
        if changes:
            for view, probes in self._search(changes, [track.view.box for track in followed], frame, earlier):
                self._admit(view, probes)

    def _first_place(self, probes: Probes, place: int, *, allow_flaws: bool) -> int:
        """Going back from a recent frame that shows a line, the first of those that do."""
        while place:
            loss = probes.fault(self._recent[place - 1])
            if loss and (loss.is_gone or not allow_flaws):
                break
            place -= 1
        return place

    def _admit(self, view: View, probes: Probes) -> None:
        """A line that was found is one already followed, its successor, or new."""
        recent = self._recent
        whole = self._first_place(probes, len(recent) - 1, allow_flaws=False)
        first = self._first_place(probes, whole, allow_flaws=True)
        rivals = [
            t for t in self.tracks if t.end >= recent[first].start and overlap(t.view.box, view.box) > _SAME_PLACE
        ]
        same, replaced = [], []
        for track in rivals:
            moment = self._moment_of_change(track, probes, view.box, whole)
            if moment is not None:
                replaced.append((track, moment))
            else:
                same.append(track)
        since = min((track.start for track in same), default=-math.inf)
        replaced = [(track, moment) for track, moment in replaced if recent[moment].start > since]  # else old news
        for track, moment in replaced:
            first, track.has_successor = max(first, moment), True
            if track.end > recent[moment].start:
                track.end = recent[moment].start
                track.closing = explain_step(track.probes, track.view.box, self._step(moment, -1))
        if same and not replaced:
            for track in self._merge(same, view, probes):
                self._count_alarm(track, same)
            return
        for track in same:  # a piece of the new line, which the detector had found apart
            track.end, track.closing = min(track.end, recent[first].start), Event.CUT
        if first:
            opening = explain_step(probes, view.box, self._step(first - 1, 1))
            view = with_ends(view, probes, recent[first - 1], recent[first], recent[-1])
        else:
            opening = Event.LIMIT if recent[0].number == self._first_number else Event.CUT
        self.tracks.append(Track(view, probes, recent[first].start, opening))
        if replaced and opening is not Event.SWITCH:
            self._count_alarm(self.tracks[-1], rivals)

    def _count_alarm(self, track: Track, forerunners: list[Track]) -> None:
        """Glance less often at a restless line in an odd place, yet often enough to trace a change to its frame."""
        track.alarms = max(other.alarms for other in forerunners) + 1
        if track.alarms > 2 and not is_centred(track.view.box, self._search.region):
            track.rests_until = self._recent[-1].start + 0.7 * _MEMORY_SECONDS

    def _moment_of_change(self, track: Track, probes: Probes, box: Window, whole: int) -> int | None:
        """The place among the recent frames where other text took the track's place, if any did."""
        recent = self._recent
        if track.has_successor:
            return next(n for n, frame in enumerate(recent) if frame.start >= track.end)
        times = {recent[whole].start, track.end, track.flawed_since.start if track.flawed_since else math.inf}
        # Text that alters sooner than a cue can end is still being typed out, or has background in its mask.
        settled = track.start + (1.99 * self._pause if track.is_open else 0)
        places = (n for n, frame in enumerate(recent) if frame.start in times and settled < frame.start <= track.end)
        return next((n for n in places if n and is_new_text(track.probes, probes, box, recent[n - 1], recent[n])), None)

    def _merge(self, tracks: list[Track], view: View, probes: Probes) -> list[Track]:
        """Take a new sighting of a line that is followed already, whole or in pieces."""
        known = union(*(track.view.box for track in tracks))
        is_whole = max(sides(view.box)) > 0.87 * max(sides(union(known, view.box)))
        if is_whole:
            kept = min(tracks, key=lambda track: track.start)
            if len(tracks) > 1 or view.quality > kept.view.quality:
                kept.view, kept.probes = view, probes
            elif kept.flawed_since or not kept.is_open:
                kept.probes = probes
            self.tracks, tracks = [track for track in self.tracks if track is kept or track not in tracks], [kept]
        for track in tracks:
            if not is_whole and (track.flawed_since or not track.is_open):
                track.probes = track.probes.sound_in(self._recent[-1])
            track.end, track.closing, track.flawed_since = math.inf, Event.LIMIT, None
        return tracks
