"""From a video file to its cues."""

import math
import os
from collections.abc import Callable, Iterator
from contextlib import closing

import numpy as np

from triglyph.detector import Detector
from triglyph.errors import ImageError, TriglyphError
from triglyph.reading import Recognizer
from triglyph.result import Box
from triglyph.video.cues import Assembler, Cue
from triglyph.video.frames import Video
from triglyph.video.search import Search
from triglyph.video.tracker import Tracker
from triglyph.video.windows import Window, area, widened

_FRAMES_BETWEEN_REPORTS = 25


class DamagedVideoError(ImageError):
    """Part of a video could not be decoded. The cues of the rest came before this error."""


def _clipped(region: Box | None, size: tuple[int, int]) -> Window:
    window = widened(np.clip(region or (0, 0, *size), 0, size * 2).tolist(), 0, 0, size)
    if not area(window):
        raise TriglyphError(f"the region {region} holds no part of the {size[0]}×{size[1]} frame")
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
    if not 0 < shortest < math.inf:
        raise ValueError(f"shortest must be above 0 seconds, not {shortest}")
    with closing(Video(path)) as video:
        frames = iter(video)
        frame = next(frames)
        window = _clipped(region, frame.size)
        search = Search(detector or Detector(), threshold, window)
        tracker, assembler = (
            Tracker(frame, search, shortest),
            Assembler(frame.size, window, shortest, recognizer, everything),
        )
        for frame in frames:
            if frame.follows_damage:
                yield from assembler.add(tracker.finish(), [], frame.start)
                tracker = Tracker(frame, search, shortest)
                continue
            tracker.add(frame)
            if frame.number % _FRAMES_BETWEEN_REPORTS == 0:
                yield from assembler.add(tracker.take_finished(), tracker.tracks, tracker.horizon)
                if progress:
                    progress(frame.end, video.duration)
        yield from assembler.add(tracker.finish(), [], math.inf)
    if video.damage:
        raise DamagedVideoError(f"{path}: {video.damage}")
