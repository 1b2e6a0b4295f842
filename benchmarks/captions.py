"""Seeded captions on photos, with the photo as it was."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from training.synthetic.backdrops import random_colour
from training.synthetic.canvas import Canvas
from training.synthetic.fonts import UNSEEN_FAMILIES, font_files
from training.synthetic.phrases import phrase, pick
from triglyph.formats.images import read_image

OUTLINES = {"plain": None, "outlined": (0.03, 0.07), "heavily outlined": (0.09, 0.15), "shadowed": None}  # in ems
STYLES = tuple(OUTLINES)
SIZES = (20, 120)  # px
WIDTH, HEIGHT = 640, 426
_FAINTEST = 0.02  # the coverage that counts as a touch


class Caption(NamedTuple):
    image: np.ndarray
    clean: np.ndarray
    footprint: np.ndarray  # true on every pixel of the letters and their effects


def _layers(text: str, font: ImageFont.FreeTypeFont, place: tuple, style: str, rng: np.random.Generator) -> list:
    """The coverage of the shadow, the outline and the letters."""

    def coverage(outline: int) -> np.ndarray:
        layer = Image.new("L", (WIDTH, HEIGHT))
        ImageDraw.Draw(layer).text(place, text, 255, font, stroke_width=outline)
        return np.asarray(layer, np.float32) / 255

    letters = coverage(0)
    outline = shadow = np.zeros_like(letters)
    if widths := OUTLINES[style]:
        outline = coverage(max(round(rng.uniform(*widths) * font.size), 1))
    if style == "shadowed":
        shift = np.rint(rng.uniform(0.04, 0.09, 2) * font.size).astype(int) * (1, pick(rng, [1, 1, -1]))
        shadow = np.roll(letters, shift, (0, 1)) * np.float32(rng.uniform(0.6, 1))
        shadow = cv2.GaussianBlur(shadow, (0, 0), rng.uniform(0.005, 0.04) * font.size)
    return [shadow, outline, letters]


def captions(photos: Sequence[Path], style: str, seed: int) -> Iterator[Caption]:
    """Two lines on each photo, in fonts that no recipe has seen."""
    for index, photo in enumerate(photos):
        rng = np.random.default_rng([seed, index, STYLES.index(style)])
        clean = cv2.resize(read_image(photo), (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)
        image, footprint = clean.astype(np.float32), np.zeros((HEIGHT, WIDTH), bool)
        contrasting = Canvas(rng, clean).contrasting
        for top in rng.integers(10, 50, 2) + (0, HEIGHT // 2):
            script, size = pick(rng, ["latin", "latin", "chinese"]), round(np.exp(rng.uniform(*np.log(SIZES))))
            font = ImageFont.truetype(pick(rng, font_files(pick(rng, UNSEEN_FAMILIES[script]))), size)
            text = " ".join(phrase(rng, script, int(rng.integers(6, 22))))
            while font.getlength(text) > WIDTH - 80:
                text = text[:-1]
            layers = _layers(text, font, (rng.uniform(20, WIDTH - 20 - font.getlength(text)), top), style, rng)
            footprint |= np.max(layers, axis=0) > _FAINTEST
            colour = random_colour(rng) if OUTLINES[style] else contrasting(clean[layers[2] > 0.3].mean(axis=0), 90)
            for layer, paint in zip(layers, (np.zeros(3), contrasting(colour, 110), colour), strict=True):
                image += (paint.astype(np.float32) - image) * layer[..., None]
        yield Caption(np.rint(image).astype(np.uint8), clean, footprint)
