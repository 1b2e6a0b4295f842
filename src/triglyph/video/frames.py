"""Decode a video into frames as a player shows them: upright, and timed by the stream's own timestamps."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from triglyph.errors import ImageError, import_extra
from triglyph.video.tones import tone_mapped

_LUMA_FIRST = {f"yuv{kind}{layout}p" for kind in ("", "j", "a") for layout in (420, 422, 444)} | {"nv12", "gray"}
_SHORTFALL = 1.0  # seconds by which a whole file may end before its header says
_LONGEST_FRAME = 10.0  # seconds; where a clock may jump, FFmpeg's command takes a longer step for a jump too
# The colour matrices that FFmpeg converts, as ITU-T H.273 numbers them. Lightness is much the same under any other.
_MATRICES, _UNSPECIFIED = {0, 1, 2, 4, 5, 6, 7, 9}, 2
_JOIN_PACKETS = 2  # where recordings are joined, a packet is flagged as corrupt up to so many before the key frame


class Turn(NamedTuple):
    """How stored pixels are displayed."""

    is_transposed: bool = False
    step_x: int = 1  # -1 mirrors, after the transposition
    step_y: int = 1

    def __call__(self, pixels: np.ndarray) -> np.ndarray:
        return (pixels.swapaxes(0, 1) if self.is_transposed else pixels)[:: self.step_y, :: self.step_x]

    def sides(self, size: tuple[int, int]) -> tuple[int, int]:
        return size[::-1] if self.is_transposed else size


def _turn_of(picture: Any) -> Turn:
    """FFmpeg's display matrix takes x, y to a x + c y, b x + d y."""
    matrix = picture.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return Turn()
    a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
    x, y = (c, b) if abs(b) > abs(a) else (a, d)
    return Turn(abs(b) > abs(a), -1 if x < 0 else 1, -1 if y < 0 else 1)


@dataclass(eq=False)
class Frame:
    number: int  # among those decoded, from 0
    start: float  # seconds
    end: float
    follows_damage: bool
    picture: Any  # PyAV's frame, as decoded
    size: tuple[int, int]  # the width and height as displayed, which are those of the video's first frame
    turn: Turn
    transfer: int
    scaler: Any  # PyAV's reformatter, which is slow to set up; one thread may use it at a time

    def _converted(self, layout: str) -> Any:
        return self.scaler.reformat(self.picture, *self.turn.sides(self.size), layout)

    @cached_property
    def luma(self) -> np.ndarray:
        """(height, width) bytes of lightness, as displayed. For most videos it is the decoder's own memory."""
        picture, (width, height) = self.picture, self.turn.sides(self.size)
        if picture.format.name not in _LUMA_FIRST or (picture.width, picture.height) != (width, height):
            picture = self._converted("yuv420p")
        levels = np.frombuffer(picture.planes[0], np.uint8).reshape(height, -1)[:, :width]
        return self.turn(tone_mapped(levels, self.transfer, 16, 235))

    def release(self) -> Any:
        """The picture, for editing. FFmpeg cannot make it writable while `luma` looks into it."""
        vars(self).pop("luma", None)
        return self.picture

    def rgb(self) -> np.ndarray:
        """(height, width, 3) bytes, as displayed."""
        return np.ascontiguousarray(self.turn(tone_mapped(self._converted("rgb24").to_ndarray(), self.transfer)))


class Video:
    """Iterate once for the frames. Damaged stretches are passed over, and `damage` then describes the first."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        if not isinstance(path, str | os.PathLike):
            raise ImageError(f"expected the path of a video, not {type(path).__name__}")
        self._av, self.path = import_extra("av", "video"), Path(path)
        self.damage: str | None = None
        try:
            # Neither the name nor a playlist in the file may lead FFmpeg onto a network.
            options = {"protocol_whitelist": "file"}
            self._container = self._av.open(f"file:{self.path}", container_options=options)
        except OSError as error:
            raise ImageError(f"{path}: {error.strerror}") from error
        except self._av.FFmpegError as error:
            raise ImageError(f"{path}: not a video, or too damaged to open") from error
        self._stream = stream = self._container.streams.best("video")
        if stream is None or stream.codec_context is None or stream.disposition & stream.disposition.attached_pic:
            self._container.close()
            raise ImageError(f"{path}: the file has no video that can be decoded")
        stream.codec_context.thread_type = "AUTO"
        self._origin = (self._container.start_time or 0) / self._av.time_base
        self.duration: float | None = self._container.duration and self._container.duration / self._av.time_base
        # Broadcast and raw streams have no header: their clock may jump, and their duration is a guess.
        flags = self._av.format.Flags
        self._is_headless = bool(self._container.format.flags & (flags.ts_discont.value | flags.no_timestamps.value))

    def close(self) -> None:
        self._container.close()

    def __iter__(self) -> Iterator[Frame]:
        """Each frame is held back until the next one says when it ends."""
        held: Frame | None = None
        tick, usual_length = float(self._stream.time_base), 1 / float(self._stream.guessed_rate or 25)
        is_avi = self._container.format.name == "avi"  # it has one clock, which runs in the order of decoding
        transfer, scaler = self._stream.codec_context.color_trc, self._av.video.reformatter.VideoReformatter()
        is_broken = False
        for picture in self._pictures():
            if picture is None or picture.is_corrupt:
                if held:  # a recording may well begin between two key frames
                    is_broken, self.damage = True, self.damage or f"damaged at {held.end:.2f} s"
                continue
            if is_broken and not picture.key_frame:
                continue
            if held is None:
                size = (turn := _turn_of(picture)).sides((picture.width, picture.height))
                if is_avi and picture.dts is not None:
                    self._origin = picture.dts * tick
            stamp = picture.dts if is_avi else picture.pts
            start = stamp * tick - self._origin if stamp is not None else held.end if held else 0.0
            has_leapt = held and self._is_headless and not is_broken and start > held.end + _LONGEST_FRAME
            if held and (has_leapt or start <= held.start):  # recordings joined end to end
                self._origin -= held.end - start if abs(start - held.start) > _SHORTFALL else 0
                start = held.end
            start = max(start, 0.0)
            end = start + (picture.duration * tick if picture.duration else usual_length)
            if picture.colorspace not in _MATRICES:
                picture.colorspace = _UNSPECIFIED
            if held:
                held.end = held.end if is_broken else start
                yield held
            held = Frame(held.number + 1 if held else 0, start, end, is_broken, picture, size, turn, transfer, scaler)
            is_broken = False
        if held is None:
            raise ImageError(f"{self.path}: no frame can be decoded")
        yield held
        if self.duration and not self._is_headless and max(self._reached, held.end) < self.duration - _SHORTFALL:
            self.damage = self.damage or f"cut short at {held.end:.2f} of {self.duration:.2f} s"

    def _pictures(self) -> Iterator[Any]:
        """PyAV's frames, and None in place of what does not decode."""
        ends: dict[int, int] = {}
        since_flag = None  # packets since the container flagged one
        try:
            for packet in self._container.demux():  # sound or subtitles may outlast the picture, so all are watched
                if packet.pts is not None:
                    index = packet.stream_index
                    ends[index] = max(ends.get(index, 0), packet.pts + (packet.duration or 0))
                if packet.stream is self._stream and packet.size:  # an empty one would end the decoding
                    yield from self._decode(packet)
                    if since_flag is not None:
                        since_flag = None if packet.is_keyframe else since_flag + 1
                    elif packet.is_corrupt:
                        since_flag = 0
                    if since_flag == _JOIN_PACKETS:
                        yield None
        except self._av.FFmpegError:
            since_flag = 0
        yield from self._decode(None)
        if since_flag is not None:
            yield None
        times = (float(end * self._container.streams[index].time_base) for index, end in ends.items())
        self._reached = max(times, default=0.0) - min(self._origin, 0)

    def _decode(self, packet: Any) -> list[Any]:
        try:
            return list(self._stream.codec_context.decode(packet))
        except self._av.FFmpegError:
            return [None]
