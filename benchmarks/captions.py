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

STYLES = ("plain", "outline", "shadow", "outline and shadow", "soft")
WIDTH, HEIGHT = 640, 426


class Caption(NamedTuple):
    image: np.ndarray
    clean: np.ndarray
    boxes: np.ndarray  # a mask of the tightest rectangles that hold each line with its effects


def _layers(text: str, font: ImageFont.FreeTypeFont, place: tuple, style: str, rng: np.random.Generator) -> list:
    """The coverage of the shadow, the outline and the letters."""

    def coverage(outline: int) -> np.ndarray:
        layer = Image.new("L", (WIDTH, HEIGHT))
        ImageDraw.Draw(layer).text(place, text, 255, font, stroke_width=outline)
        return np.asarray(layer, np.float32) / 255

    letters = coverage(0)
    if style == "soft":
        letters = cv2.GaussianBlur(letters, (0, 0), rng.uniform(0.02, 0.035) * font.size)
    outline = coverage(max(round(rng.uniform(0.03, 0.08) * font.size), 1)) if "outline" in style else 0 * letters
    shift = np.rint(rng.uniform(0.04, 0.09, 2) * font.size).astype(int) * (1, pick(rng, [1, 1, -1]))
    shadow = np.roll(np.maximum(letters, outline), shift, (0, 1)) * rng.uniform(0.6, 1) * ("shadow" in style)
    return [cv2.GaussianBlur(shadow, (0, 0), rng.uniform(0.005, 0.04) * font.size), outline, letters]


def captions(photos: Sequence[Path], style: str, seed: int) -> Iterator[Caption]:
    """Two lines on each photo."""
    for index, photo in enumerate(photos):
        rng = np.random.default_rng([seed, index, STYLES.index(style)])
        clean = cv2.resize(read_image(photo), (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)
        image, boxes, contrasting = (
            clean.astype(np.float32),
            np.zeros((HEIGHT, WIDTH), bool),
            Canvas(rng, clean).contrasting,
        )
        for top in rng.integers(15, 120, 2) + (0, HEIGHT // 2):
            script, size = pick(rng, ["latin", "latin", "chinese"]), int(rng.integers(20, 56))
            font = ImageFont.truetype(pick(rng, font_files(pick(rng, UNSEEN_FAMILIES[script]))), size)
            text = " ".join(phrase(rng, script, int(rng.integers(6, 22))))
            while font.getlength(text) > WIDTH - 80:
                text = text[:-1]
            layers = _layers(text, font, (rng.uniform(20, WIDTH - 20 - font.getlength(text)), top), style, rng)
            x, y, width, height = cv2.boundingRect((np.max(layers, axis=0) > 0.02).view(np.uint8))
            boxes[y : y + height, x : x + width] = True
            colour = random_colour(rng) if "outline" in style else contrasting(clean[layers[2] > 0.3].mean(axis=0), 90)
            for layer, paint in zip(layers, (np.zeros(3), contrasting(colour, 110), colour), strict=True):
                image += (paint - image) * layer[..., None]
        yield Caption(np.rint(image).astype(np.uint8), clean, boxes)
