"""Rows of square characters, and rows of ornaments that resemble them. Each function fills a box."""

from dataclasses import replace

import cv2
import numpy as np

from training.synthetic import backdrops, pages
from training.synthetic.pen import Box, Pen
from training.synthetic.phrases import pick
from training.synthetic.rarities import lay_photo

_OPENINGS, _ENDINGS = ("",) * 9 + ("——", "……", "「", "（"), ("",) * 6 + ("——", "……", "」", "。", "、", "！", "：")


def _in_square_script(pen: Pen) -> Pen:
    rng = pen.rng
    script, em = pick(rng, ["chinese"] * 5 + ["japanese"]), np.exp(rng.uniform(2.5, 3.8))
    tracking, weight = pick(rng, [0, 0, rng.uniform(-0.04, 0.15)]), pick(rng, [0, 0, 1])
    return pen.in_style(script, script, em=em, tracking=tracking, space=0, weight=weight)


def rows(pen: Pen, box: Box) -> None:
    """From close together to far apart, and some with a dash or a row of dots at an end."""
    (left, top, right, bottom), rng, pen = box, pen.rng, _in_square_script(pen)
    for baseline in np.arange(top + pen.em, bottom, pen.em * np.exp(rng.uniform(0.1, 1.5))):
        opening, ending = pick(rng, _OPENINGS), pick(rng, _ENDINGS)
        if strip := pen.fill((right - left) * min(rng.uniform(0.3, 1.6), 1) - pen.em * len(opening + ending)):
            pen.put(pen.set([opening + "".join(strip.words) + ending]), left, baseline)


def spaced(pen: Pen, box: Box) -> None:
    own = _in_square_script(pen) if pen.rng.random() < 0.5 else pen.in_style("latin")
    pages.titles(replace(own, em=pen.rng.uniform(12, 26)), box)


def friezes(pen: Pen, box: Box) -> None:
    """No text: bands of one curly motif, repeated."""
    rng, window, top = pen.rng, lay_photo(pen, box), 0
    while top + (side := int(np.exp(rng.uniform(2.7, 4.4)))) < len(window):
        motif = cv2.GaussianBlur(rng.standard_normal((64, 64)), (0, 0), rng.uniform(2, 6))
        motif = pick(rng, [motif, motif + motif[:, ::-1], motif + motif[::-1, ::-1]])
        motif = motif / motif.std() * np.hanning(64)[:, None] ** 0.3
        cover = pick(rng, [motif > rng.uniform(0.1, 0.6), np.abs(motif - 0.5) < 0.3]).astype(np.float32)
        cover = cv2.resize(cover, (int(side * rng.uniform(0.8, 1.8)), side), interpolation=cv2.INTER_AREA)
        cover = cover[:, np.arange(window.shape[1]) % cover.shape[1], None]
        ground, edge = backdrops.random_colour(rng), side // 5
        window[max(top - edge, 0) : top + side + edge] = ground
        window[top : top + side] = ground + cover * (pen.canvas.contrasting(ground, 70) - ground)
        top += int(side * rng.uniform(1.6, 3))
