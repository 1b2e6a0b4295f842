"""Panels of line art and screentone, with speech in bubbles or straight on the drawing."""

from dataclasses import replace

import cv2
import numpy as np

from training.synthetic import figures
from training.synthetic.canvas import Paint
from training.synthetic.pages import with_readings
from training.synthetic.pen import DOWNWARDS, Box, Pen
from training.synthetic.phrases import pick, prose_word, speech


def _speak(pen: Pen, box: Box) -> None:
    rng, (left, top, right, bottom) = pen.rng, box
    is_japanese, is_outlined, is_inverted = rng.random(3) < (0.8, 0.2, 0.1)
    ink, paper = (np.full(3, level) for level in ((250.0, 10.0) if is_inverted else (rng.uniform(0, 40), 255.0)))
    paint = Paint(ink, outline=rng.uniform(0.08, 0.18) * is_outlined, edge=paper, contrast=0)
    em = np.exp(rng.uniform(np.log(11), np.log(pick(rng, [24, 24, 44]))))
    pen = replace(pen, em=em, paint=paint, tracking=rng.uniform(-0.06, 0.03), space=0.3, stretch=1, weight=0)
    count, readings = int(rng.integers(1, 6)), pick(rng, [0, 0, 0.9])
    if is_japanese:
        pen = pen.in_style("comic-japanese", "japanese", upright=True, frame=DOWNWARDS)
        longest = int(rng.integers(3, 11))
        rows = [[speech(rng, int(rng.integers(max(longest - 4, 2), longest + 1)))] for _ in range(count)]
        pitch = em * (rng.uniform(1.5, 1.75) if readings else rng.uniform(1.08, 1.6))
    else:
        pen = pen.in_style("comic")
        rows = [[prose_word(rng, "latin").upper() for _ in range(rng.integers(1, 4))] for _ in range(count)]
        pitch = em * rng.uniform(0.95, 1.3)
    size = np.array([max(pen.width(pen.set(words)) for words in rows), count * pitch])
    half = np.abs(pen.frame @ size) * (0.55 if is_outlined else rng.uniform(0.62, 0.8)) + 0.3 * em
    if (2 * half >= (right - left, bottom - top)).any():
        return
    centre = rng.uniform(np.add((left, top), half), np.subtract((right, bottom), half))
    if not pen.canvas.reserve([centre + half * [[-1, -1], [1, -1], [1, 1], [-1, 1]]]):
        return
    if not is_outlined:
        turn = np.linspace(0, 2 * np.pi, pick(rng, [9, 40, 60]), endpoint=False)
        ring = np.column_stack([np.cos(turn), np.sin(turn)])
        ring = (
            np.sign(ring)
            * np.abs(ring) ** rng.uniform(0.3, 0.9)
            * (1 + pick(rng, [0, 0, 0.15]) * (-1) ** np.arange(len(ring)))[:, None]
        )
        outline = [np.rint(centre + half * ring).astype(np.int32)]
        cv2.drawContours(pen.canvas.image, outline, 0, paper.tolist(), cv2.FILLED)
        cv2.drawContours(pen.canvas.image, outline, 0, ink.tolist(), pick(rng, [1, 1, 2]), cv2.LINE_AA)
    pen = replace(pen, origin=tuple(centre))
    for row, words in enumerate(rows):
        middle = (row + 0.5) * pitch - size[1] / 2
        if is_japanese:
            with_readings(pen, words, -size[0] / 2, middle, readings)
        else:
            pen.put(pen.set(words), 0, middle + 0.35 * em, 0.5)


def panel(pen: Pen, box: Box) -> None:
    rng, (left, top, right, bottom) = pen.rng, np.array(box, int).tolist()
    window = pen.canvas.image[top:bottom, left:right]
    window[:] = 255
    figures.draw_line_art(rng, window, pen.canvas.photos)
    cv2.rectangle(pen.canvas.image, (left, top), (right, bottom), (0, 0, 0), 2)
    for _ in range(10):
        _speak(pen, box)
