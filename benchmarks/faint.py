"""Seeded pictures of text that only raising the contrast shows."""

import io
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from training.synthetic.fonts import UNSEEN_FAMILIES, font_files
from training.synthetic.phrases import pick
from triglyph.formats.images import read_image

KINDS = ("light ground", "dark ground", "shaded ground", "marker", "tight marker", "scribble")
SIZES, CONTRASTS = (8, 300), (1, 2, 3, 5, 8, 12, 20, 32)  # pixels; levels
LEGIBLE = 0.8  # the correlation of pixels with ink, below which compression has left little to read
_TEXTS = ("PIN 4471 92", "Ann Lee", "sk-9f3a7c1", "Salary 84,500", "ann@example.org")
_MARKERS = ((0, 0, 0), (0, 0, 0), (230, 30, 30), (20, 60, 200), (250, 220, 20), (255, 255, 255))


class Faint(NamedTuple):
    file: bytes
    ink: np.ndarray
    size: int
    contrast: int


def _marker(kind: str, ink: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    """How many strokes of the marker lie on each pixel."""
    x, y, width, height = cv2.boundingRect((ink > 0).view(np.uint8))
    strokes, margin = np.zeros(ink.shape, np.uint8), round(size * (0.6 if kind == "marker" else 0.15)) + 2
    cv2.rectangle(strokes, (x - margin, y - margin), (x + width + margin, y + height + margin), 255, -1)
    if kind != "scribble":
        return strokes / 255
    again, ends = np.zeros_like(strokes), rng.integers(y - margin, y + height + margin, 2).tolist()
    cv2.line(again, (x - margin, ends[0]), (x + width + margin, ends[1]), 255, size, cv2.LINE_AA)
    return cv2.GaussianBlur(0.85 * strokes / 255 + 0.15 * again / 255, (0, 0), 0.7)


def faint_texts(count: int, kind: str, file_format: str, seed: int) -> Iterator[Faint]:
    """Those of `count` pictures that are still legible once saved."""
    for index in range(count):
        rng = np.random.default_rng([seed, index, KINDS.index(kind)])
        size, contrast = round(np.exp(rng.uniform(*np.log(SIZES)))), CONTRASTS[index % len(CONTRASTS)]
        font = ImageFont.truetype(pick(rng, font_files(pick(rng, UNSEEN_FAMILIES["latin"]))), size)
        text = pick(rng, _TEXTS[: 2 if size > 100 else None])
        layer = Image.new("L", (round(font.getlength(text)) + 2 * size + 120, 3 * size + 90))
        ImageDraw.Draw(layer).text((size + rng.integers(20, 60), size + rng.integers(20, 50)), text, 255, font)
        ink = np.asarray(layer)[..., None] / 255
        if kind == "shaded ground":
            image = np.linspace(rng.uniform(180, 255, 3), rng.uniform(180, 255, 3), layer.width) - contrast * ink
        elif "ground" in kind:
            tint = rng.integers(0, 40, 3) * rng.integers(2)
            image = 255 - tint - contrast * ink if kind == "light ground" else tint + contrast * ink
        else:
            page = np.abs(pick(rng, [255, 255, 30]) - 225 * ink) if index % 3 else 255 - 255 * ink
            through = (contrast / np.ptp(page)) ** _marker(kind, ink[..., 0], size, rng)[..., None]
            image = page * through + np.array(pick(rng, _MARKERS)) * (1 - through)
        if index % 5 == 0:  # a large image is searched at a smaller scale
            image, ink = (np.pad(it, ((0, 700), (0, 700), (0, 0)), "edge") for it in (image, ink))
        picture, file = Image.fromarray(np.rint(image).astype(np.uint8)), io.BytesIO()
        ImageDraw.Draw(picture).text((4, 2), "Visible title", "gray", ImageFont.load_default(14))
        picture.save(file, file_format, quality=90)
        if file_format == "PNG" or _is_legible(read_image(file.getvalue()), ink[..., 0], size):
            yield Faint(file.getvalue(), ink[..., 0] > ink.max() / 2, size, contrast)


def _is_legible(image: np.ndarray, ink: np.ndarray, size: int) -> bool:
    x, y, width, height = cv2.boundingRect((ink > 0).view(np.uint8))
    both = (cv2.cvtColor(image, cv2.COLOR_RGB2GRAY).astype(float), ink)
    seen, drawn = (cv2.GaussianBlur(it[y : y + height, x : x + width], (0, 0), size / 40).ravel() for it in both)
    return bool(seen.std() > 1e-6 and abs(np.corrcoef(seen, drawn)[0, 1]) > LEGIBLE)
