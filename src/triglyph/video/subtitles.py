"""Tell subtitles from logos and from text in the scene.

A subtitle proves itself by being switched on or off while the picture goes on. One that comes and goes with cuts is
known by its likeness to proven ones, or failing that by its place.
"""

from collections import deque
from typing import NamedTuple

import numpy as np

from triglyph.video.search import View
from triglyph.video.tracks import HEIGHT_RATIO, LONGEST_SUBTITLE, Edge, Track
from triglyph.video.windows import Window, centre, usual_place

_TALLEST = 0.12  # of the frame's longer side, which cropping to the subtitles' band leaves as it is
_MOST_SLANT = np.tan(np.radians(5))
_LIGHT_STEP = 30  # grey levels; lines of one colour differ less
_LONGEST_UNPROVEN = 12.0  # seconds; spoken lines are briefer
_STYLES = 64  # how many proven lines are remembered


class _Style(NamedTuple):
    box: Window
    height: float
    light: float
    is_centred: bool

    def looks_like(self, other: _Style) -> bool:
        is_of_size = 1 / HEIGHT_RATIO < self.height / other.height < HEIGHT_RATIO
        return is_of_size and abs(self.light - other.light) < _LIGHT_STEP

    def sits_like(self, other: _Style) -> bool:
        """In its row or the next, and aligned with it."""
        x, y = np.subtract(centre(self.box), centre(other.box))
        offsets = [x] if other.is_centred else np.subtract(self.box, other.box)[::2]
        return bool(max(abs(y) / HEIGHT_RATIO, min(map(abs, offsets))) < other.height)


def _is_level_or_upright(view: View) -> bool:
    polygon = view.line.polygon
    run = np.abs(polygon[len(polygon) // 2 - 1] - polygon[0])
    return bool(run.min() < _MOST_SLANT * run.max() + view.height / 4)


class Judge:
    def __init__(self, size: tuple[int, int], region: Window) -> None:
        self._size, self._places = size, [usual_place(window, size) for window in (region, (0, 0, *size))]
        self._styles: deque[_Style] = deque(maxlen=_STYLES)

    def _style(self, track: Track) -> _Style:
        is_centred = any(left < centre(track.view.box)[0] < right for left, _, right, _ in self._places)
        return _Style(track.view.box, track.view.height, track.probes.light, is_centred)

    def could_be(self, track: Track) -> bool:
        """Whether it is neither too tall nor too lasting, and straight in a view: a lone character's slant varies."""
        is_modest = track.view.height < _TALLEST * max(self._size) and track.length < LONGEST_SUBTITLE
        return is_modest and any(map(_is_level_or_upright, track.views))

    def proves(self, track: Track) -> bool:
        """Whether a finished track is a subtitle by its own conduct. If so, its style is noted.

        That takes three of four signs: it is switched on, it is switched off, it is legible, it is long.
        """
        edges = track.opening, track.closing
        switches = edges.count(Edge.SWITCH) + edges.count(Edge.GRADUAL) * track.outlasted_picture
        signs = switches + track.is_long
        if Edge.MOVE in edges or signs < 2 or not self.could_be(track) or (signs == 2 and not track.is_legible):
            return False
        self._styles.append(self._style(track))
        return True

    def resembles(self, track: Track) -> bool:
        """Whether a track without proof is a subtitle all the same."""
        edges, style = {track.opening, track.closing}, self._style(track)
        if not self.could_be(track) or track.is_glimpse:
            return False
        alike = [other for other in self._styles if style.looks_like(other)]
        if any(map(style.sits_like, alike)):
            return edges == {Edge.SWITCH} or track.is_long or track.is_legible
        has_moved = Edge.MOVE in edges and Edge.SWITCH not in edges
        if has_moved or track.length > _LONGEST_UNPROVEN or (self._styles and not alike):
            return False
        is_low = centre(style.box)[1] > self._places[0][1]
        is_laid_over = track.outlasted_picture and edges != {Edge.LIMIT}
        return style.is_centred and ((is_laid_over and track.is_legible) or (is_low and track.is_long))
