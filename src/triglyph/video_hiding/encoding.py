"""Encode the picture so that no loss shows, with the depth, colour tags and rotation of the original."""

from fractions import Fraction
from typing import Any

import numpy as np

from triglyph.video_hiding.planes import FULL_RANGE

# By whether the file is WebM, and whether the picture has more than 8 bits. Phones and televisions play 10 bits only as
# HEVC or AV1. Each preset is the slowest that leaves time for the rest at 720p.
_ENCODERS = {
    (False, False): ("libx264", {"preset": "veryfast", "crf": "17"}),
    (False, True): ("libx265", {"preset": "ultrafast", "crf": "16"}),
    (True, False): ("libvpx-vp9", {"deadline": "realtime", "cpu-used": "7", "row-mt": "1", "crf": "16", "b": "0"}),
    (True, True): ("libsvtav1", {"preset": "10", "crf": "18"}),
}
_RGB, _BT709, _LIMITED_RANGE = 0, 1, 1  # FFmpeg's numbers
_USUAL_RATE = 25  # frames a second


class Encoder:
    """Adds a stream to `output` for frames like `first`, which came from the stream `original`."""

    def __init__(self, output: Any, original: Any, first: Any, *, keeps_captions: bool, threads: int) -> None:
        is_webm, is_deep = output.format.name == "webm", first.format.components[0].bits > 8
        name, options = _ENCODERS[is_webm, is_deep]
        self._size = first.width, first.height
        self._format = f"yuv{_subsampling(first, is_webm, is_deep)}p{'10le' * is_deep}"
        self._durations: dict[int, int] = {}  # of the frames that are inside the encoder, by their times
        self._last_time: int | None = None
        model = self.converted(first)
        if not is_webm:
            options = options | {"a53cc": str(int(keeps_captions)), "flags": "+ildct+ilme" * first.interlaced_frame}
        if not is_webm and original.average_rate != original.base_rate:
            options |= {"bf": "0"}  # with frames out of order, an MP4 of uneven frames states a wrong length
        if name == "libx265":
            options |= {"x265-params": ":".join(["log-level=none", f"pools={threads or '*'}", *_hdr_settings(first)])}
        self.stream = stream = output.add_stream(
            name,
            original.guessed_rate or _USUAL_RATE,
            {key: value for key, value in options.items() if value},
            width=first.width,
            height=first.height,
            time_base=original.time_base,
            pix_fmt=self._format,
            thread_type="AUTO",
            thread_count=threads,
            **{tag: getattr(model, tag) for tag in ("colorspace", "color_range", "color_trc", "color_primaries")},
        )
        codec, matrix = stream.codec_context, original.codec_context.colorspace
        if first.colorspace == model.colorspace and matrix != _RGB:
            codec.colorspace = matrix  # a frame does not tell of a matrix that FFmpeg cannot convert
        codec.sample_aspect_ratio = original.sample_aspect_ratio or Fraction(1)
        if name == "libx265" and output.format.name in ("mp4", "mov"):
            codec.codec_tag = "hvc1"  # Apple's players refuse the default
        if (turn := first.side_data.get("DISPLAYMATRIX")) is not None:
            stream.set_display_matrix(np.frombuffer(bytes(turn), np.int32).tolist())
        self._tick = codec.time_base
        self.left_out = ["transparency"] * _has_alpha(first, original)
        self.left_out += ["the shape of its pixels"] * (is_webm and codec.sample_aspect_ratio != 1)

    def converted(self, picture: Any) -> Any:
        """The frame in the size and layout that are encoded. Nearly always, that is the frame itself."""
        if picture.format.is_rgb or picture.format.has_palette:
            return picture.reformat(*self._size, self._format, dst_colorspace=_BT709, dst_color_range=_LIMITED_RANGE)
        if (picture.format.name.replace("yuvj", "yuv"), picture.width, picture.height) == (self._format, *self._size):
            return picture
        levels = FULL_RANGE if picture.color_range == FULL_RANGE else _LIMITED_RANGE
        return picture.reformat(*self._size, self._format, src_color_range=levels, dst_color_range=levels)

    def encode(self, picture: Any, start: float, end: float) -> list[Any]:
        """The packets that are ready, once a frame that lasts from `start` to `end` seconds has gone in."""
        time = round(start / self._tick)
        self._last_time = time = time if self._last_time is None else max(time, self._last_time + 1)
        self._durations[time] = max(round(end / self._tick) - time, 1)
        picture.pts, picture.time_base, picture.pict_type = time, self._tick, 0  # or the old frame types are forced
        return self._timed(self.stream.encode(picture))

    def finish(self) -> list[Any]:
        return self._timed(self.stream.encode())

    def _timed(self, packets: list[Any]) -> list[Any]:
        for packet in packets:
            packet.duration = self._durations.pop(packet.pts)
        return packets


def _subsampling(picture: Any, is_webm: bool, is_deep: bool) -> int:
    """The original's, where the encoder has it. H.264 and HEVC can halve the colour of even sides only."""
    layout = picture.format
    is_narrow, is_low = layout.chroma_width(4) < 4, layout.chroma_height(4) < 4
    is_grey = len(layout.components) < 3 and not layout.has_palette
    if is_webm:
        return 420 if is_deep or is_narrow or is_grey else 444
    if picture.width % 2 or picture.height % 2:
        return 444
    return 420 if is_low or is_grey else 422 if is_narrow else 444


def _has_alpha(picture: Any, stream: Any) -> bool:
    is_beside = any(key.lower() == "alpha_mode" for key in stream.metadata)  # as WebM keeps it
    return is_beside or any(component.is_alpha for component in picture.format.components)


def _hdr_settings(picture: Any) -> list[str]:
    """HDR10's account of the display and the brightest pixels, as x265 takes it."""
    settings = []
    if (display := picture.side_data.get("MASTERING_DISPLAY_METADATA")) is not None:
        fields = np.frombuffer(bytes(display), np.int32)  # ten fractions, then whether each of two groups is set
        if fields[20:22].all():
            shares = fields[0:20:2] / fields[1:20:2]
            red, green, blue, white = (f"({x},{y})" for x, y in np.rint(50_000 * shares[:8]).astype(int).reshape(4, 2))
            darkest, brightest = np.rint(10_000 * shares[8:]).astype(int)
            settings.append(f"master-display=G{green}B{blue}R{red}WP{white}L({brightest},{darkest})")
    if (light := picture.side_data.get("CONTENT_LIGHT_LEVEL")) is not None:
        settings.append("max-cll={},{}".format(*np.frombuffer(bytes(light), np.uint32)))
    return settings
