"""Write a video's copy, with its frames edited on the way."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import chain
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from triglyph.errors import ImageError, OutputError, import_extra
from triglyph.formats.videos import CONTAINERS
from triglyph.video.follow import DamagedVideoError
from triglyph.video.frames import Frame, Video
from triglyph.video_hiding.encoding import Encoder
from triglyph.video_hiding.planes import Planes
from triglyph.video_hiding.streams import LEAP, Streams

# An MP4 has its index first, to play while it loads. A transport stream would otherwise start its clock anew.
_MUXING = {"mp4": {"movflags": "+faststart"}, "mov": {"movflags": "+faststart"}, "mpegts": {"mpegts_copyts": "1"}}

Progress = Callable[[float, float | None], None]  # the seconds done, and their total if the file states it


class Edit(NamedTuple):
    frame: Frame  # for its times: once `planes` are made, its pixels are no longer to be read
    planes: Planes | None  # None if it stays as it is


# Takes the frames and the means to open one for editing, and gives each frame back in order, however much later.
Editor = Callable[[Iterator[Frame], Callable[[Frame], Planes]], Iterator[Edit]]


def intact_frames(video: Video) -> Iterator[Frame]:
    """The frames, or an error at the first damage: a copy with a gap would pass for the whole."""
    for frame in video:
        if video.damage:
            break
        yield frame
    if video.damage:
        raise DamagedVideoError(f"{video.path}: {video.damage}")


def container_for(target: Path) -> str:
    if target.suffix.lower() not in CONTAINERS:
        raise OutputError(f"cannot write a video to {target.name}: end it in {', '.join(CONTAINERS)}")
    return CONTAINERS[target.suffix.lower()]


def write_copy(
    source: Path, target: Path, editor: Editor, *, is_bare: bool, threads: int, progress: Progress | None
) -> list[str]:
    """Returns what the copy could not hold. A bare one has only picture and sound."""
    av = import_extra("av", "video")
    with _plain_errors(source, av), ExitStack() as stack:
        video = stack.enter_context(closing(Video(source)))
        frames = intact_frames(video)
        first = next(frames)
        # A second reader, for the other streams: the picture may be held back by the editor for any time.
        original = stack.enter_context(av.open(f"file:{source}", container_options={"protocol_whitelist": "file"}))
        kind = container_for(target)
        output = stack.enter_context(av.open(f"file:{target}", "w", kind, container_options=_MUXING.get(kind, {})))
        streams, picture_stream = Streams(original, output, only_sound=is_bare), original.streams.best("video")
        for stream in original.streams:
            if stream is picture_stream:
                encoder = Encoder(output, stream, first.picture, keeps_captions=not is_bare, threads=threads)
                streams.describe(stream, encoder.stream)
            else:
                streams.add(stream)
        origin, shifts = (original.start_time or 0) / av.time_base, [0.0]
        for frame, planes in editor(chain([first], frames), lambda frame: Planes(encoder.converted(frame.release()))):
            picture, start = planes.picture if planes else encoder.converted(frame.picture), origin + frame.start
            shift = shifts[-1] if picture.pts is None else start - picture.pts * picture_stream.time_base
            if abs(shift - shifts[-1]) > LEAP:
                shifts.append(shift)
            output.mux(encoder.encode(picture, start, origin + frame.end))
            streams.copy_until(start, shifts)
            if progress:
                progress(frame.end, video.duration)
        output.mux(encoder.finish())
        streams.finish(shifts)
    return streams.left_out + encoder.left_out


@contextmanager
def _plain_errors(source: Path, av: ModuleType) -> Iterator[None]:
    """A full disk and want of memory stay what they are."""
    try:
        yield
    except av.FFmpegError as error:
        if isinstance(error, OSError | MemoryError):
            raise
        raise ImageError(f"{source}: FFmpeg cannot write its copy: {error.strerror}") from error
