"""Decode a video into frames as a player shows them: upright, and timed by the stream's own timestamps."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from triglyph.errors import ImageError, import_extra

_LUMA_FIRST = {f"yuv{kind}{layout}p" for kind in ("", "j", "a") for layout in (420, 422, 444)} | {"nv12", "gray"}
_SHORTFALL = 1.0  # seconds by which a whole file may end before its header says


class Turn(NamedTuple):
    """How stored pixels are displayed."""

    is_transposed: bool = False
    step_x: int = 1  # -1 mirrors, after the transposition
    step_y: int = 1

    def __call__(self, pixels: np.ndarray) -> np.ndarray:
        return (pixels.swapaxes(0, 1) if self.is_transposed else pixels)[:: self.step_y, :: self.step_x]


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
    picture: Any  # PyAV's frame
    turn: Turn

    def __post_init__(self) -> None:
        plane = self.picture.planes[0]
        self.buffer = np.frombuffer(plane, np.uint8)  # the decoder's own memory: most frames are never copied
        self.stored = self.buffer.reshape(plane.height, -1)[:, : plane.width]
        self.luma = self.turn(self.stored)
        self.size: tuple[int, int] = self.luma.shape[1], self.luma.shape[0]

    def offsets(self, points: np.ndarray) -> np.ndarray:
        """Where (..., 2) x, y lie in `buffer`. They hold for each frame whose `luma` has the same strides."""
        strides = np.array(self.luma.strides[::-1])
        return (
            points[..., 0] * strides[0]
            + points[..., 1] * strides[1]
            - np.minimum(strides, 0) @ (np.array(self.size) - 1)
        )

    def rgb(self) -> np.ndarray:
        return np.ascontiguousarray(self.turn(self.picture.to_ndarray(format="rgb24")))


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
            self._container = self._av.open(f"file:{self.path}", container_options=options, metadata_errors="replace")
        except OSError as error:
            raise ImageError(f"{path}: {error.strerror}") from error
        except self._av.FFmpegError as error:
            raise ImageError(f"{path}: not a video, or too damaged to open") from error
        self._stream = stream = self._container.streams.best("video")
        if stream is None or stream.codec_context is None or stream.disposition & stream.disposition.attached_pic:
            self._container.close()
            raise ImageError(f"{path}: the file has no video that can be decoded")
        stream.thread_type = "AUTO"
        self._origin = (self._container.start_time or 0) / self._av.time_base
        self.duration: float | None = self._container.duration and self._container.duration / self._av.time_base

    def close(self) -> None:
        self._container.close()

    def __iter__(self) -> Iterator[Frame]:
        """Each frame is held back until the next one says when it ends."""
        held: Frame | None = None
        tick, usual_length = float(self._stream.time_base), 1 / float(self._stream.guessed_rate or 25)
        is_avi = self._container.format.name == "avi"  # it has one clock, which runs in the order of decoding
        is_broken = False
        for picture in self._pictures():
            if picture is None or picture.is_corrupt:
                if held:  # a recording may well begin between two key frames
                    is_broken, self.damage = True, self.damage or f"damaged at {held.end:.2f} s"
                continue
            if is_broken and not picture.key_frame:
                continue
            if held is None:
                turn, size = _turn_of(picture), (picture.width, picture.height)
                if is_avi and picture.dts is not None:
                    self._origin = picture.dts * tick
            stamp = picture.dts if is_avi else picture.pts
            start = stamp * tick - self._origin if stamp is not None else held.end if held else 0.0
            if held and start <= held.start:  # recordings joined end to end
                self._origin -= held.end - start if start < held.start - _SHORTFALL else 0
                start = held.end
            start = max(start, 0.0)
            end = start + (picture.duration * tick if picture.duration else usual_length)
            if picture.format.name not in _LUMA_FIRST or (picture.width, picture.height) != size:
                picture = picture.reformat(*size, format="yuv420p")
            if held:
                held.end = held.end if is_broken else start
                yield held
            held = Frame(held.number + 1 if held else 0, start, end, is_broken, picture, turn)
            is_broken = False
        if held is None:
            raise ImageError(f"{self.path}: no frame can be decoded")
        yield held
        if self.duration and max(self._reached, held.end) < self.duration - _SHORTFALL:
            self.damage = self.damage or f"cut short at {held.end:.2f} of {self.duration:.2f} s"

    def _pictures(self) -> Iterator[Any]:
        """PyAV's frames, and None in place of what does not decode."""
        last_packets, self._reached = {}, 0.0
        try:
            for packet in self._container.demux():  # sound may outlast the picture, so every stream is watched
                if packet.pts is not None:
                    last_packets[packet.stream_index] = packet
                if packet.stream is self._stream:
                    yield from self._decode(packet)
        except self._av.FFmpegError:
            yield from self._decode(None)
            yield None
        ends = (float((last.pts + (last.duration or 0)) * last.time_base) for last in last_packets.values())
        self._reached = max(ends, default=0.0) - min(self._origin, 0)

    def _decode(self, packet: Any) -> list[Any]:
        try:
            pictures = self._stream.codec_context.decode(packet)
        except self._av.FFmpegError:
            return [None]
        return [*pictures, None] if packet is not None and packet.is_corrupt else pictures
