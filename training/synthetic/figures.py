"""Drawings that pages hold, and that resemble text without being it. Each function fills an RGB window."""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from training.synthetic import backdrops
from training.synthetic.fonts import TRAINING_FAMILIES, font_files
from training.synthetic.lettering import glyph
from training.synthetic.phrases import pick

CLIP_ART = Path("/usr/share/openclipart/png")
_TEXTLESS_FOLDERS = (
    "animals",
    "people",
    "plants",
    "food/fruit",
    "food/vegetables",
    "tools",
    "decorations",
    "buildings",
)
_LARGEST_CLIP_ART = 1500  # px
# Of Material Icons: actions, messages, devices, places and people. Those for editors and cameras are often letters.
_ICON_CODES = (*range(0xE0AF, 0xE0E5), *range(0xE14B, 0xE16D), *range(0xE52D, 0xE573), *range(0xE5C3, 0xE5DF))
_ICON_CODES += (*range(0xE7EE, 0xE815), *range(0xE84D, 0xE901))


@cache
def _clip_art_files() -> list[Path]:
    files = sorted(path for folder in _TEXTLESS_FOLDERS for path in (CLIP_ART / folder).rglob("*.png"))
    if not files:
        raise SystemExit("There is no clip art: install the Debian packages in training/fonts.txt.")
    return [path for path in files if max(_size(path)) < _LARGEST_CLIP_ART]


def _size(path: Path) -> tuple[int, int]:
    with path.open("rb") as file:
        return tuple(np.frombuffer(file.read(24)[16:], ">u4").tolist())  # from PNG's header


@lru_cache(maxsize=2000)
def _clip_art(path: Path) -> np.ndarray:
    picture = Image.open(path).convert("RGBA")
    picture.thumbnail((320, 320))
    return np.asarray(picture)


def _lay(window: np.ndarray, cover: np.ndarray, colour: np.ndarray) -> None:
    """`cover` runs from 0 to 1."""
    window += (cover[..., None] * (colour - window.astype(np.float32))).astype(np.int16).astype(np.uint8)


def _part(rng: np.random.Generator, window: np.ndarray, least: float) -> np.ndarray:
    size = np.maximum(window.shape[:2] * rng.uniform(least, 1, 2), 1).astype(int)
    top, left = rng.integers(0, window.shape[:2] - size + 1)
    return window[top : top + size[0], left : left + size[1]]


def clip_art(rng: np.random.Generator, window: np.ndarray, ink: np.ndarray) -> None:
    picture = cv2.resize(_clip_art(pick(rng, _clip_art_files())), window.shape[1::-1])
    _lay(window, picture[..., 3] / np.float32(255), picture[..., :3])


def icon(rng: np.random.Generator, window: np.ndarray, ink: np.ndarray) -> None:
    cover, side = (
        glyph(font_files(TRAINING_FAMILIES["icons"][0])[0], chr(pick(rng, _ICON_CODES)))[0],
        min(window.shape[:2]),
    )
    if side and cover.size > 1:
        cover = np.pad(cover, [((max(cover.shape) - extent) // 2,) * 2 for extent in cover.shape])
        _lay(window[:side, :side], cv2.resize(cover, (side, side), interpolation=cv2.INTER_AREA) / np.float32(255), ink)


def windows(rng: np.random.Generator, window: np.ndarray, ink: np.ndarray) -> None:
    """Rows of like boxes, as on a drawn building or a form."""
    size = np.exp(rng.uniform(2, 3.5)) * np.array([rng.uniform(0.5, 1.4), 1])
    step, cover = size * rng.uniform(1.25, 2.4, 2), np.zeros(window.shape[:2], np.uint8)
    thickness = pick(rng, [1, 2, 2, 3, cv2.FILLED])
    for place in np.ndindex(*(cover.shape[::-1] // step).astype(int)):
        cv2.rectangle(cover, *(2 + step * place + [0 * size, size]).astype(int).tolist(), 1, thickness)
    _lay(window, cover, ink)


def square_code(rng: np.random.Generator, window: np.ndarray, ink: np.ndarray) -> None:
    count, side = pick(rng, [21, 21, 25, 29, 33, 41]), min(window.shape[:2])
    modules = rng.random((count, count)) < 0.5
    rings = np.abs(np.indices((8, 8)) - 3).max(axis=0)
    for corner in (modules, modules[::-1], modules[:, ::-1])[: pick(rng, [3, 3, 3, 0])]:
        corner[:8, :8] = np.isin(rings, (0, 1, 3))
    if rng.random() < 0.5:  # on a white card
        window[:side, :side], modules, ink = 255, np.pad(modules, rng.integers(1, 5)), np.full(3, rng.uniform(0, 50))
    _lay(window[:side, :side], cv2.resize(modules.astype(np.float32), (side, side), interpolation=cv2.INTER_AREA), ink)


def bar_code(rng: np.random.Generator, window: np.ndarray, ink: np.ndarray) -> None:
    widths = rng.integers(1, 5, (pick(rng, [1, 1, 1, 8]), rng.integers(30, 90)))
    rows = [np.repeat(np.arange(len(row)) % 2, row)[: widths.sum(axis=1).min()] for row in widths]
    window = window[: int(rng.integers(14, 90))]
    _lay(window, cv2.resize(np.array(rows, np.float32), window.shape[1::-1], interpolation=cv2.INTER_AREA), ink)


def strokes(rng: np.random.Generator, window: np.ndarray, ink: np.ndarray) -> None:
    """Rows of hatching, zigzags, waves and traces, as high as lines of text."""
    height, (rows, columns), top = np.exp(rng.uniform(2.2, 4)), window.shape[:2], 0.0
    cover = np.zeros((rows, columns), np.uint8)
    while top + height < rows:
        x = np.arange(rng.uniform(0, 0.3) * columns, rng.uniform(0.6, 1) * columns, height * rng.uniform(0.12, 0.6))
        kind, slant = rng.integers(4), height * rng.normal(0, 0.5)
        y = np.stack([rng.uniform(0, 0.25, len(x)), rng.uniform(0.75, 1, len(x))], axis=1)
        if kind == 0:
            paths = np.dstack([x[:, None] + (slant, 0), top + height * y])
        else:
            trace = [
                y[np.arange(len(x)), np.arange(len(x)) % 2],
                rng.random(len(x)),
                0.5 + 0.5 * np.sin(x / height * 4),
            ]
            paths = np.dstack([x, top + height * trace[kind - 1]])
        if len(x):
            cv2.polylines(cover, np.rint(8 * paths).astype(np.int32), False, 255, pick(rng, [1, 1, 2]), cv2.LINE_AA, 3)
        top += height * rng.uniform(1.2, 3)
    _lay(window, cover / np.float32(255), ink)


def chart(rng: np.random.Generator, window: np.ndarray, ink: np.ndarray) -> None:
    """Bars, points or curves, on axes with ticks."""
    (rows, columns), picture = window.shape[:2], window.copy()
    x, kind = np.linspace(8, columns - 8, rng.integers(6, 60)).astype(int), rng.integers(3)
    for _ in range(1 if kind == 0 else rng.integers(1, 4)):
        walk = rng.normal(0, 1, len(x)).cumsum() if kind else rng.random(len(x))
        y = (rows - 10 - (rows - 14) * rng.uniform(0.15, 1) * (walk - walk.min()) / np.ptp(walk)).astype(int)
        colour, marker = pick(rng, [ink, backdrops.random_colour(rng)]).tolist(), int(rng.integers(7))
        for point in zip(x.tolist(), y.tolist(), strict=True) if kind < 2 else ():
            if kind == 0:
                cv2.rectangle(picture, point, (point[0] + int(0.6 * (x[1] - x[0])), rows - 8), colour, -1)
            else:
                cv2.drawMarker(picture, point, colour, marker, 8)
        if kind == 2:
            cv2.polylines(picture, [np.column_stack([x, y]).astype(np.int32)], False, colour, 1, cv2.LINE_AA)
    picture[-8], picture[:-8, 6], picture[-8:-3, x[:: 1 + len(x) // 16]] = ink, ink, ink
    window[:] = picture


def speckle(rng: np.random.Generator, window: np.ndarray, ink: np.ndarray) -> None:
    """As in an ultrasound scan: grains that are wider than high, in bands."""
    grains = rng.standard_normal((*window.shape[:2], 2), np.float32)
    grains = np.hypot(*cv2.split(cv2.GaussianBlur(grains, (0, 0), rng.uniform(1.5, 5), sigmaY=rng.uniform(0.7, 2))))
    bands = cv2.resize(rng.random((rng.integers(3, 20), 3), np.float32) ** 2, window.shape[1::-1])
    window[:] = (grains / grains.mean() * bands * rng.uniform(100, 260)).clip(0, 255)[..., None]


def _screentone(rng: np.random.Generator, shade: np.ndarray) -> np.ndarray:
    y, x = np.indices(shade.shape, np.float32) * np.float32(2 * np.pi / rng.uniform(3.5, 9))
    screen = pick(rng, [127 + 63 * (np.sin(x + y) + np.sin(x - y)), 127 + 120 * np.sin(x + y)])
    return cv2.GaussianBlur((shade > screen).view(np.uint8) * 255, (3, 3), rng.uniform(0.5, 1.2))


def draw_line_art(rng: np.random.Generator, window: np.ndarray, photos: Sequence[Path]) -> None:
    """Clip art and a photo's contours in black and white, with screentone and hatching."""
    if rng.random() < 0.6:
        photo = backdrops.photo_ground(rng, np.asarray(cv2.imread(str(pick(rng, photos)))), max(window.shape))
        window[:] = photo[: len(window), : window.shape[1]]
    for _ in range(rng.integers(1, 5)):
        clip_art(rng, _part(rng, window, 0.3), np.zeros(3))
    grey = cv2.GaussianBlur(cv2.cvtColor(window, cv2.COLOR_RGB2GRAY), (0, 0), rng.uniform(0.6, 1.2))
    contours = (255 - rng.uniform(12, 30) * (cv2.blur(grey, (5, 5)).astype(np.float32) - grey - 2)).clip(0, 255)
    tones = np.array([0, rng.uniform(90, 220), 255], np.uint8)[np.digitize(grey, rng.uniform((10, 80), (70, 190)))]
    window[:] = np.minimum(_screentone(rng, tones) if rng.random() < 0.6 else tones, contours)[..., None]
    for _ in range(rng.integers(3)):
        pick(rng, [strokes, strokes, strokes, windows])(rng, _part(rng, window, 0.15), np.zeros(3))


KINDS = (clip_art, square_code, square_code, bar_code, strokes, strokes, windows, chart, chart, speckle)
