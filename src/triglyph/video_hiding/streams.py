"""Carry a file's sound and other streams over to its copy, packet for packet and in step with the picture."""

import io
import math
from collections import Counter
from collections.abc import Iterator
from typing import Any

from triglyph.errors import import_extra

LEAP = 1.0  # seconds; the clock jumps by more where two recordings were joined
_PATIENCE = 5.0  # seconds for which a stream that has reached a join waits for the picture to reach it
_SOUND_RATE, _SOUND_BITS = 48_000, 96_000  # a second, and a second and channel, of sound that must be encoded anew
_SOUND_TAGS = ("language",)  # what a player needs to choose a track


class Streams:
    """Adds the streams of `source` to `output`. With `only_sound`, all else is dropped, and so is the metadata."""

    def __init__(self, source: Any, output: Any, *, only_sound: bool) -> None:
        self._av, self._source, self._output = import_extra("av", "video"), source, output
        self._only_sound = only_sound
        self._copies: dict[int, Any] = {}
        self._encoded: dict[int, Any] = {}  # those copies that are sound of a kind that this file cannot hold as it is
        self._packets = self._kept_packets()
        self._next: Any = None
        self._parts: Counter[int] = Counter()  # the joins that each stream has passed
        self._last_times: dict[int, float] = {}
        self.left_out: list[str] = []  # those that this kind of file cannot hold
        if not only_sound:
            output.metadata.update(source.metadata)
            output.set_chapters(source.chapters())

    def add(self, stream: Any) -> None:
        is_cover = stream.disposition & stream.disposition.attached_pic
        if self._only_sound and stream.type != "audio":
            return
        if stream.type == "data" and self._is_made_anew(stream):
            return
        if is_cover and self._output.format.name == "matroska":  # where a cover is an attachment
            name = stream.metadata.get("filename", "cover")
            self._output.add_attachment(name, stream.metadata.get("mimetype", "image/jpeg"), self._cover(stream))
        elif self._fits(stream):
            self._copies[stream.index] = copy = self._output.add_stream_from_template(stream, opaque=True)
            self.describe(stream, copy)
        elif stream.type == "audio" and stream.codec_context is not None:
            name = "libopus" if self._output.format.name == "webm" else "aac"
            channels = stream.codec_context.channels
            layout = f"{channels}c"  # the usual one of so many channels; old files state none
            copy = self._output.add_stream(name, _SOUND_RATE, layout=layout, bit_rate=_SOUND_BITS * channels)
            self._copies[stream.index] = self._encoded[stream.index] = copy
            self.describe(stream, copy)
        else:
            self.left_out.append(f"{stream.type} stream {stream.index}")

    def describe(self, original: Any, copy: Any) -> None:
        tags = original.metadata.items()
        copy.metadata.update((key, value) for key, value in tags if key in _SOUND_TAGS or not self._only_sound)
        copy.disposition = int(original.disposition)

    def copy_until(self, time: float, shifts: list[float]) -> None:
        """`shifts` has, for each joined recording so far, the seconds by which the picture's times were moved."""
        while self._copies and (packet := self._next or next(self._packets, None)):
            self._next, index = packet, packet.stream.index
            if packet.dts is not None:
                own, last = float(packet.dts * packet.time_base), self._last_times.get(index)
                if last is not None and abs(own + shifts[self._parts[index]] - last) > LEAP:
                    if self._parts[index] + 1 < len(shifts):
                        self._parts[index] += 1
                    elif time < last + _PATIENCE and own + shifts[-1] < last:
                        return
                shift = round(shifts[self._parts[index]] / packet.time_base)
                if (due := float((packet.dts + shift) * packet.time_base)) > time:
                    return
                if last is not None and (due < last or (due == last and packet.stream.type == "audio")):
                    self._next = None  # it overlaps what came before a join, and muxers refuse that
                    continue
                self._last_times[index] = due
                packet.pts, packet.dts = (packet.dts if packet.pts is None else packet.pts) + shift, packet.dts + shift
            self._next = None
            self._write(packet)

    def finish(self, shifts: list[float]) -> None:
        self.copy_until(math.inf, shifts)
        for copy in self._encoded.values():
            self._output.mux(copy.encode())

    def _write(self, packet: Any) -> None:
        copy = self._copies[packet.stream.index]
        if packet.stream.index in self._encoded:
            for sound in packet.decode():
                self._output.mux(copy.encode(sound))
        else:
            packet.stream = copy
            self._output.mux(packet)

    def _kept_packets(self) -> Iterator[Any]:
        kept = [self._source.streams[index] for index in self._copies]
        yield from (packet for packet in self._source.demux(kept) if packet.size)

    def _is_made_anew(self, stream: Any) -> bool:
        """QuickTime's tracks for the timecode and the chapters, which the muxer builds from the metadata."""
        return "timecode" in stream.metadata or (stream.name == "bin_data" and bool(self._source.chapters()))

    def _cover(self, stream: Any) -> bytes:
        with self._av.open(self._source.name) as again:
            return bytes(next(again.demux(again.streams[stream.index])))

    def _fits(self, stream: Any) -> bool:
        """Muxers say what they can hold only by failing, and not always then."""
        if stream.type == "attachment":
            return bool(self._output.format.name == "matroska")
        try:
            with self._av.open(io.BytesIO(), "w", self._output.format.name) as trial:
                trial.add_stream("libvpx-vp9" if trial.format.name == "webm" else "mpeg4", width=16, height=16)
                trial.add_stream_from_template(stream, opaque=True).disposition = int(stream.disposition)
                trial.start_encoding()
        except ValueError, self._av.FFmpegError:
            return False
        return True
