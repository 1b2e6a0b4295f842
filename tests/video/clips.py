"""Render video clips whose cues are known."""

from fractions import Fraction
from functools import cache
from typing import NamedTuple

import av
import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

SIZE, RATE = (640, 360), 25


class Caption(NamedTuple):
    text: str
    first: int  # frame
    stop: int  # one past the last
    place: tuple[float, float] = (0.5, 0.86)  # its centre, in shares of the frame
    height: float = 0.07
    outline: int = 2
    colour: str = "white"
    fade: int = 0  # frames


@cache
def texture(seed, size=SIZE):
    """Clouds of colour with some hard edges, twice as wide as the frame."""
    rng, (width, height) = np.random.default_rng(seed), size
    layers = (cv2.resize(rng.normal(0, 1, (n, 4 * n, 3)), (2 * width, height), interpolation=2) for n in (3, 14))
    picture = np.clip(rng.uniform(70, 130) + 35 * next(layers) + 16 * next(layers), 0, 255).astype(np.uint8)
    for _ in range(14):
        centre, radius = rng.integers((2 * width, height)).tolist(), int(rng.integers(height // 10, height // 4))
        cv2.circle(picture, centre, radius, rng.integers(20, 190, 3).tolist(), -1, cv2.LINE_AA)
    return picture


def panning(speed=3, cuts=(), size=SIZE):
    """A background: the function from a frame's number to its pixels."""

    def background(number):
        left = size[0] - abs(number * speed % (2 * size[0]) - size[0])
        return texture(sum(number >= cut for cut in cuts), size)[:, left : left + size[0]]

    return background


@cache
def _lettering(text, pixels, outline, colour):
    font = ImageFont.load_default(pixels)
    style = {"font": font, "stroke_width": outline, "align": "center", "spacing": pixels // 4}
    left, top, right, bottom = map(int, ImageDraw.Draw(Image.new("L", (1, 1))).textbbox((0, 0), text, **style))
    layer = Image.new("RGBA", (right + abs(left) + 2, bottom + abs(top) + 2))
    ImageDraw.Draw(layer).text((outline, 0), text, fill=colour, stroke_fill="black", **style)
    return layer


def draw(background, captions, number):
    picture = Image.fromarray(background(number))
    for caption in captions:
        if caption.first <= number < caption.stop:
            layer = _lettering(caption.text, round(caption.height * picture.height), caption.outline, caption.colour)
            opacity = min(1, min(number - caption.first + 1, caption.stop - number) / (caption.fade + 1))
            x, y = np.multiply(caption.place, picture.size).astype(int).tolist()
            mask = layer.getchannel("A").point(lambda alpha, opacity=opacity: alpha * opacity)
            picture.paste(layer, (x - layer.width // 2, y - layer.height // 2), mask)
    return np.asarray(picture)


def write_clip(path, pictures, *, times=None, turns=0, codec="libx264", pixels="yuv420p", options=(), container=()):
    """`times` are in milliseconds. With `turns`, the pixels are stored turned, and the file says how to show them."""
    with av.open(str(path), "w", options=dict(container)) as file:
        settings = {"preset": "veryfast", "crf": "26", "g": "25"} if codec == "libx264" else {}
        stream = file.add_stream(codec, RATE, options=settings | dict(options), pix_fmt=pixels, thread_count=1)
        if turns:
            stream.set_display_rotation(90 * turns)
        if times is not None:
            stream.time_base = stream.codec_context.time_base = Fraction(1, 1000)
        for number, picture in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(np.rot90(picture, -turns)), format="rgb24")
            if not number:
                stream.codec_context.width, stream.codec_context.height = frame.width, frame.height
            frame.pts, frame.time_base = (
                (number, Fraction(1, RATE)) if times is None else (times[number], Fraction(1, 1000))
            )
            file.mux(stream.encode(frame))
        file.mux(stream.encode())
    return path


def render(path, captions, frames, background=None, **options):
    background = background or panning()
    return write_clip(path, (draw(background, captions, number) for number in range(frames)), **options)
