"""Tell subtitles from logos and from text in the scene.

A subtitle proves itself by being switched on or off while the picture goes on. One that comes and goes with cuts is
known by its likeness to proven ones, or failing that by its place.
"""

from collections import deque
from typing import NamedTuple

import numpy as np

from triglyph.video.events import Event
from triglyph.video.tracker import LONGEST_SUBTITLE, Track
from triglyph.video.windows import Window, centre, is_centred, sides

_LONGEST_DOUBTFUL = 12.0  # seconds
_TALLEST = 0.16  # of the frame's shorter side
_MOST_SLANT = np.radians(5)
_SHORT = 2.2  # heights: lamps, mouths and buttons pass for a character or two
_STARK = 130  # grey levels between ink and ground, which such things seldom have
_LOWER_PART = 0.7


class _Style(NamedTuple):
    box: Window
    height: float
    contrast: float
    light: float  # the level of the lighter of ink and outline, since a mask may hold either

    @classmethod
    def of(cls, track: Track) -> "_Style":
        probes = track.probes
        return cls(track.view.box, probes.height, probes.contrast, probes.ink + probes.contrast * (probes.sign < 0))

    def looks_like(self, other: "_Style") -> bool:
        return 0.62 < self.height / other.height < 1.6 and abs(self.light - other.light) < 30

    def sits_like(self, other: "_Style") -> bool:
        (x, y), (other_x, other_y) = centre(self.box), centre(other.box)
        offsets = x - other_x, self.box[0] - other.box[0], self.box[2] - other.box[2]
        return abs(y - other_y) < 1.5 * other.height and min(map(abs, offsets)) < other.height


class Judge:
    def __init__(self, size: tuple[int, int], region: Window) -> None:
        self._size, self._region = size, region
        self._styles: deque[_Style] = deque(maxlen=64)

    def could_be(self, track: Track) -> bool:
        """Whether it is level or upright, and neither too tall nor too lasting."""
        polygon, height = track.view.line.polygon, track.probes.height
        run = np.abs(polygon[len(polygon) // 2 - 1] - polygon[0])
        is_straight = run.min() < np.tan(_MOST_SLANT) * run.max() + 0.25 * height
        return bool(is_straight and height < _TALLEST * min(self._size) and track.length < LONGEST_SUBTITLE)

    def _is_plain_to_see(self, track: Track) -> bool:
        is_sure = track.view.line.score > 0.8 and not track.view.is_retry
        is_in_place = track.opening is track.closing is Event.SWITCH and is_centred(track.view.box, self._region)
        return track.probes.contrast > _STARK and (is_sure or is_in_place)

    def proves(self, track: Track) -> bool:
        """Whether a finished track is a subtitle by its own conduct. If so, its style is noted."""
        events = track.opening, track.closing
        switches, is_short = events.count(Event.SWITCH), track.probes.elongation < _SHORT
        switches += events.count(Event.FADE) * track.outlasted_picture
        if not self.could_be(track) or not switches or Event.MOVE in events:
            return False
        if switches == 1 and (is_short or track.length > _LONGEST_DOUBTFUL):
            return False
        if not is_short:
            self._styles.append(_Style.of(track))
        return not is_short or self._is_plain_to_see(track)

    def resembles(self, track: Track) -> bool:
        """Whether a track without proof is a subtitle all the same."""
        style, events = _Style.of(track), {track.opening, track.closing}
        if not self.could_be(track) or events == {Event.MOVE}:
            return False
        alike = [other for other in self._styles if style.looks_like(other)]
        if (track.probes.elongation < _SHORT or track.view.is_retry) and not self._is_plain_to_see(track):
            least = 0.75 if Event.SWITCH in events else 0.9
            alike = [other for other in alike if style.contrast > least * other.contrast]
            return any(style.sits_like(other) for other in alike)
        if events != {Event.LIMIT} and any(style.sits_like(other) for other in alike):
            return True
        if Event.MOVE in events or track.length > _LONGEST_DOUBTFUL or (self._styles and not alike):
            return False
        whole = (0, 0, *self._size)
        is_low = centre(style.box)[1] > _LOWER_PART * self._size[1] or sides(self._region)[1] < self._size[1] / 3
        is_laid_over = track.outlasted_picture and events != {Event.LIMIT}
        return (is_centred(style.box, whole) or is_centred(style.box, self._region)) and (is_low or is_laid_over)
