"""From a video file to its cues."""

import math
import os
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from numbers import Real

import numpy as np

from triglyph.detector import Detector
from triglyph.errors import ImageError, OptionError, check_threshold
from triglyph.reading import Recognizer
from triglyph.result import Box
from triglyph.video.cues import Assembler, Cue
from triglyph.video.frames import Video
from triglyph.video.search import Search
from triglyph.video.tracker import Tracker
from triglyph.video.windows import Window, area, widened

_FRAMES_BETWEEN_REPORTS = 25
_VIEWS, _VIEWS_TO_READ = 2, 3  # of each line: the detector may miss an end of it, and two readings may differ


class DamagedVideoError(ImageError):
    """Part of a video could not be decoded. The cues of the rest came before this error."""


def _checked_region(region: Box) -> Box:
    with suppress(TypeError, ValueError):
        left, top, right, bottom = np.array(region, float).tolist()
        if np.ndim(left) == 0 and left < right and top < bottom:
            return left, top, right, bottom
    raise OptionError(f"a region is left, top, right, bottom, with some width and height, not {region!r}")


def _clipped(region: Box | None, size: tuple[int, int]) -> Window:
    window = widened(np.clip(region or (0, 0, *size), 0, size * 2).tolist(), 0, 0, size)
    if not area(window):
        where = ",".join(f"{side:g}" for side in region or ())
        raise OptionError(f"the region {where} holds no part of the {size[0]}×{size[1]} frame")
    return window


def find_cues(
    path: str | os.PathLike[str],
    *,
    recognizer: Recognizer | None = None,
    detector: Detector | None = None,
    threshold: float = 0.5,
    region: Box | None = None,
    shortest: float = 0.2,
    everything: bool = False,
    progress: Callable[[float, float | None], None] | None = None,
) -> Iterator[Cue]:
    """A cue for each appearance of a subtitle, in order and as the video is decoded. A `recognizer` adds their text.

    `region` is the left, top, right and bottom of the part to search. Text that lasts `shortest` seconds is sure to be
    looked at. `everything` adds logos and text in the scene. `progress` is told the seconds done and, if the file
    states it, their total. A damaged file gives the cues that it can, and then raises `DamagedVideoError`.
    """
    if not (isinstance(shortest, Real) and 0 < shortest < math.inf):
        raise OptionError(f"shortest must be above 0 seconds, not {shortest!r}")
    check_threshold(threshold)
    region = None if region is None else _checked_region(region)
    with closing(Video(path)) as video:
        frames = iter(video)
        frame = next(frames)
        window = _clipped(region, frame.size)
        search = Search(detector or Detector(), threshold, window)
        views = _VIEWS_TO_READ if recognizer else _VIEWS
        tracker = Tracker(frame, search, shortest, views)
        assembler = Assembler(frame.size, window, shortest, recognizer, everything)
        for frame in frames:
            if frame.follows_damage:
                yield from assembler.add(tracker.finish(), [], frame.start)
                tracker = Tracker(frame, search, shortest, views)
                continue
            tracker.add(frame)
            if frame.number % _FRAMES_BETWEEN_REPORTS == 0:
                yield from assembler.add(tracker.take_finished(), tracker.tracks, tracker.horizon)
                if progress:
                    progress(frame.end, video.duration)
        yield from assembler.add(tracker.finish(), [], math.inf)
    if video.damage:
        raise DamagedVideoError(f"{path}: {video.damage}")
