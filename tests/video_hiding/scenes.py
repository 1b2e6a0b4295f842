"""Clips in which text moves, and the pixels of each frame that redaction must cover."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import av
import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tests.video.clips import panning

NAMES = ("anna.berg", "li.wei", "j.okafor", "m.rossi", "t.novak", "s.haddad", "p.singh")
PROSE = ("Minutes of the meeting", "The budget was agreed", "Please send your notes", "We meet again in spring")
BLACK = 40  # levels, under which a pixel is covered


class Words(NamedTuple):
    text: str
    x: float  # of its left end, in shares of the frame
    y: float
    is_secret: bool = True
    opacity: float = 1.0


class Scene(NamedTuple):
    words: Callable[[float], list[Words]]  # at a time in seconds
    height: float  # of the text, as a share of the frame's
    is_screen: bool = False  # dark on white; otherwise light on a moving picture
    shake: float = 0.0  # how far a hand moves the camera, in heights of the frame
    find: str | None = None


@cache
def _ink(text, pixels):
    font = ImageFont.load_default(pixels)
    layer = Image.new("L", (int(font.getlength(text)) + 2, pixels * 3 // 2))
    ImageDraw.Draw(layer).text((0, 0), text, 255, font)
    return layer


def _mailing(time):
    scroll = 0.9 * max(time - 0.4, 0)
    rows = [(f"{NAMES[n // 3 % 7]}@example.org", True) if n % 3 == 1 else (PROSE[n % 4], False) for n in range(90)]
    return [Words(text, 0.1, 0.05 + 0.08 * n - scroll, secret) for n, (text, secret) in enumerate(rows)]


def _typing(time):
    return [Words(PROSE[2], 0.1, 0.2, False), Words("anna.berg@example.org"[: int(16 * time)], 0.1, 0.6)]


SCENES = {
    "ticker": Scene(lambda t: [Words("Flight 2931 to Oslo leaves from gate 14 at noon", 1 - 0.5 * t, 0.8)], 0.07),
    "credits": Scene(lambda t: [Words(PROSE[n % 4], 0.3, 1 + 0.16 * n - 0.6 * t) for n in range(20)], 0.06),
    "one frame": Scene(lambda t: [Words("Code 4471 0923", 0.3, 0.4)] * (round(25 * t) % 20 == 13), 0.07),
    "fade": Scene(lambda t: [Words("Room 512, north wing", 0.2, 0.5, True, max(1 - abs(t - 0.9) / 0.7, 0))], 0.07),
    "hand-held": Scene(lambda t: [Words(PROSE[n], 0.2, 0.15 + 0.2 * n) for n in range(4)], 0.06, True, shake=0.2),
    "scrolling": Scene(_mailing, 0.04, True, find="email"),
    "typing": Scene(_typing, 0.04, True, find="email"),
}


def draw(scene, number, size, background=None):
    """A frame, and the ink of its secrets and of its other text."""
    time, layers = number / 25, [Image.new("L", size) for _ in range(3)]
    for text, x, y, is_secret, opacity in scene.words(time):
        ink, place = _ink(text, round(scene.height * size[1])), (round(x * size[0]), round(y * size[1]))
        layers[0].paste(round(255 * opacity), place, ink)
        layers[1 if is_secret else 2].paste(255 * (opacity > 0), place, ink)
    layers = [np.asarray(layer) for layer in layers]
    if scene.shake:
        turn = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), 6 * np.sin(3 * time), 1 + 0.15 * np.sin(2 * time))
        turn[:, 2] += scene.shake * size[1] * np.sin((5 * time, 4 * time))
        blur = (1 + int(scene.shake * size[1] / 10 * abs(np.cos(5 * time))), 1)  # an exposure of half a frame
        layers = [cv2.blur(cv2.warpAffine(layer, turn, size), blur) for layer in layers]
    ground = np.full((*size[::-1], 3), 245) if scene.is_screen else (background or panning(size=size))(number)
    picture = ground + layers[0][..., None] / 255 * ((60.0 if scene.is_screen else 255.0) - ground)
    return picture.astype(np.uint8), layers[1] > 100, layers[2] > 100


def frames_of(path):
    """RGB, as stored."""
    with av.open(str(path)) as file:
        yield from (frame.to_ndarray(format="rgb24") for frame in file.decode(video=0))
