"""Set one line of text on a straight strip."""

from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import cv2
import numpy as np
from PIL import ImageFont

from training.synthetic.phrases import SHAPED_SCRIPTS

EM = 64
_TURNED_IN_COLUMNS = "ー…―～「」（）-."


@dataclass
class Strip:
    coverage: np.ndarray  # (height, width) uint8
    words: list[str]
    boxes: list[np.ndarray]  # for each word, (characters, 4): left, top, right, bottom; one box for a shaped word
    baseline: int  # its row; for upright glyphs, that of their middles


@cache
def _font(path: Path) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, EM)


@lru_cache(maxsize=150_000)
def glyph(path: Path, text: str) -> tuple[np.ndarray, int, int, float]:
    """Coverage cropped to the ink, its left and top from the pen on the baseline, and the advance."""
    font = _font(path)
    mask, (left, top) = font.getmask2(text, "L", anchor="ls")
    coverage = np.frombuffer(bytes(mask), np.uint8).reshape(mask.size[::-1])
    if not (coverage > 40).any():
        return np.full((1, 1), 41, np.uint8), 0, -EM // 3, font.getlength(text)
    x, y, width, height = cv2.boundingRect((coverage > 40).astype(np.uint8))
    return coverage[y : y + height, x : x + width], left + x, top + y, font.getlength(text)


def _glyphs(word: str, script: str) -> list[str] | str:
    return [word] if script in SHAPED_SCRIPTS else word


def word_width(word: str, font: Path, script: str, tracking: float) -> float:
    """In ems."""
    return sum(glyph(font, text)[3] / EM + tracking for text in _glyphs(word, script))


def set_line(
    words: list[str], font: Path, script: str, *, tracking: float, space: float, weight: int, upright: bool
) -> Strip:
    """`tracking` and `space` are in ems, `weight` fattens strokes, and `upright` turns glyphs for a column."""
    placed, pen = [], 0.0
    for index, word in enumerate(words):
        for text in _glyphs(word, script):
            coverage, left, top, advance = glyph(font, text)
            if upright and text in _TURNED_IN_COLUMNS:
                top = -len(coverage) // 2
            elif upright:
                coverage, top = np.rot90(coverage), round(advance / 2 - left - coverage.shape[1])
                advance = 1.05 * EM
                left = round((advance - coverage.shape[1]) / 2)
            if weight:
                coverage = cv2.dilate(np.pad(coverage, weight), np.ones((2 * weight + 1,) * 2, np.uint8))
            placed.append((index, coverage, round(pen) + left, top))
            pen += advance + tracking * EM + 2 * weight
        pen += (space + max(tracking, 0)) * EM
    boxes = np.array([(x, y, x + ink.shape[1], y + ink.shape[0]) for _, ink, x, y in placed])
    baseline = -int(boxes[:, 1].min())
    boxes -= np.tile(boxes[:, :2].min(axis=0), 2)
    strip = np.zeros(boxes[:, :1:-1].max(axis=0), np.uint8)
    for (_, ink, _, _), (left, top, right, bottom) in zip(placed, boxes, strict=True):
        np.maximum(strip[top:bottom, left:right], ink, out=strip[top:bottom, left:right])
    owner = np.array([index for index, *_ in placed])
    return Strip(strip, words, [boxes[owner == index].astype(float) for index in range(len(words))], baseline)
