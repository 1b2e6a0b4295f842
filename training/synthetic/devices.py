"""Lettering that machines and signwriters make: segments, dots, relief and stacks. Each function fills a box."""

from dataclasses import replace

import cv2
import numpy as np

from training.synthetic.canvas import Paint
from training.synthetic.lettering import Strip
from training.synthetic.pen import DOWNWARDS, Box, Pen
from training.synthetic.phrases import figures, pick, prose_word

_READINGS = ("##.#", "-##.##", "####", "##:##", "#.###", "-#.#", "######.#", "##")
_CODES = ("##/##/##", "###", "##:##", "#####", "##-####", "#.##")


def _rows(pen: Pen, box: Box, closest: float = 1.2) -> np.ndarray:
    return np.arange(box[1] + 1.1 * pen.em, box[3] - 0.2 * pen.em, pen.em * pen.rng.uniform(closest, 2))


def code_words(rng: np.random.Generator) -> list[str]:
    return [
        pick(rng, [prose_word(rng, "latin").upper(), figures(rng, pick(rng, _CODES))])
        for _ in range(rng.integers(1, 4))
    ]


def segments(pen: Pen, box: Box) -> None:
    """The segments that are off show faintly, and are not text."""
    rng, (left, top, right, bottom) = pen.rng, np.array(box, int).tolist()
    is_lit = rng.random() < 0.45
    ground = rng.uniform(0, 45, 3) if is_lit else rng.uniform(120, 200) + rng.normal(0, 14, 3)
    ink = np.array(
        pick(rng, [(255, 50, 40), (70, 255, 90), (255, 180, 30), (150, 220, 255)]) if is_lit else ground * 0.2
    )
    pen.canvas.image[top:bottom, left:right] = ground
    pen = pen.in_style(
        "segments", em=rng.uniform(16, 70), paint=Paint(ink.astype(float), contrast=0), weight=0, tracking=0
    )
    ghost = replace(pen, paint=Paint(ground + (ink - ground) * rng.uniform(0, 0.16), contrast=0))
    for baseline in _rows(pen, box, 1.3):
        strip, off = pen.set([figures(rng, pick(rng, _READINGS))]), pen.set(["8" * 7])
        if pen.width(strip) < right - left - pen.em:
            if pen.width(off) < right - left - pen.em:
                ghost.put(off, right - pen.em / 2, baseline, 1, is_text=False)
            pen.put(strip, right - pen.em / 2, baseline, 1)


def _in_dots(strip: Strip, pitch: int, radius: float) -> Strip:
    height, width = strip.coverage.shape
    grid = cv2.resize(strip.coverage, (max(width // pitch, 1), max(height // pitch, 1)), interpolation=cv2.INTER_AREA)
    dot = np.hypot(*(np.indices((12, 12)) - 5.5)) < 12 * radius
    dots = np.kron(grid > 0.38 * grid.max(), dot).astype(np.uint8) * 255
    return replace(strip, coverage=cv2.resize(dots, (width, height), interpolation=cv2.INTER_AREA))


def dots(pen: Pen, box: Box) -> None:
    rng = pen.rng
    pen = pen.in_style("mono", em=rng.uniform(18, 64), tracking=rng.uniform(0.03, 0.25), space=0.6, weight=0)
    pitch, radius = int(rng.integers(5, 8)), rng.uniform(0.27, 0.52)
    for baseline in _rows(pen, box):
        if pen.width(strip := pen.set(code_words(rng))) < box[2] - box[0]:
            pen.put(_in_dots(strip, pitch, radius), box[0], baseline)


def relief(pen: Pen, box: Box) -> None:
    """Letters in the ground's own colour, which show only by their lit and shaded sides."""
    rng, (left, top, right, bottom) = pen.rng, np.array(box, int).tolist()
    ground, depth = rng.uniform(90, 180) + rng.normal(0, 8, 3), rng.uniform(35, 75)
    pen.canvas.image[top:bottom, left:right] = (ground + rng.normal(0, 4, (bottom - top, 1, 1))).clip(0, 255)
    pen = pen.in_style("latin", em=rng.uniform(22, 64), paint=Paint(ground + rng.normal(0, 6), contrast=0), weight=1)
    offset = pen.em * rng.uniform(0.025, 0.05) * np.array([pick(rng, [-1, 1]), 1])
    for baseline in _rows(pen, box):
        if pen.width(strip := pen.set(code_words(rng))) < right - left - pen.em:
            for side in (-1, 1):
                place = np.array([left + pen.em / 2, baseline]) + side * offset
                replace(pen, paint=Paint(ground - side * depth, contrast=0)).put(strip, *place, is_text=False)
            pen.put(strip, left + pen.em / 2, baseline)


def stacks(pen: Pen, box: Box) -> None:
    """Upright letters one below another, well apart from other text."""
    rng, (left, top, right, bottom) = pen.rng, box
    pen = pen.in_style(
        "latin", em=rng.uniform(16, 50), upright=True, frame=DOWNWARDS, tracking=rng.uniform(-0.15, 0.15)
    )
    x = left + pen.em
    while x < right - pen.em:
        word = prose_word(rng, "latin").upper()  # digits would be a table's column
        if len(word) > 3 and word.isalpha() and (slack := bottom - top - pen.width(strip := pen.set([word]))) > 0:
            pen.put(strip, top + slack * rng.random() ** 2, -x)
        x += pen.em * rng.uniform(3, 7)
