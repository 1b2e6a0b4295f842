"""Faint words as redaction sees them: saved as JPEG, then raised to full contrast together with their ripples."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from training.synthetic import backdrops
from training.synthetic.canvas import Canvas, Paint
from training.synthetic.devices import code_words
from training.synthetic.documents import SIDE
from training.synthetic.pen import Pen
from training.synthetic.phrases import pick
from triglyph.hiding.contrast import raised, steepness
from triglyph.hiding.search import FAINT


def _write(canvas: Canvas, paper: np.ndarray, left: float, baseline: float, em: float) -> float:
    """A few words, on the paper or under a marker, or a marker alone. Gives where they end."""
    rng, is_marked = canvas.rng, canvas.rng.random() < 0.55
    ground = backdrops.random_colour(rng) if is_marked else paper
    ink = ground + rng.uniform(5, 12) * (-1 if ground.mean() > rng.uniform(20, 128) else 1)
    pen = Pen(canvas, "latin", Path(), em, Paint(ink.clip(0, 255), contrast=0)).in_style(pick(rng, ["print", "mono"]))
    right = left + pen.width(strip := pen.set(code_words(rng)))
    if right < SIDE - em:
        if is_marked:
            margin = 2 + em * rng.uniform(0.1, 0.7)
            corners = np.rint([(left - margin, baseline - 0.75 * em - margin), (right + margin, baseline + margin)])
            cv2.rectangle(canvas.image, *corners.astype(int).tolist(), ground.tolist(), -1)
        if rng.random() < 0.8:
            pen.put(strip, left, baseline)
    return right


def compose(rng: np.random.Generator, photos: Sequence[Path]) -> Canvas:
    paper = np.full(3, pick(rng, [255, 255, rng.uniform(200, 250), rng.uniform(15, 50)]), float)
    canvas, baseline = Canvas(rng, np.full((SIDE, SIDE, 3), paper, np.uint8), photos), 0.0
    while (baseline := baseline + 2.5 * (em := np.exp(rng.uniform(1.95, 3.1))) + rng.uniform(20, 50)) < SIDE - em:
        left = rng.uniform(20, 120)
        while left < SIDE:
            left = _write(canvas, paper, left, baseline + rng.uniform(-4, 4), em) + rng.uniform(60, 140)
    file = cv2.imencode(".jpg", canvas.image, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(89, 97))])[1]
    saved = np.asarray(cv2.imdecode(file, cv2.IMREAD_COLOR))
    canvas.image = raised(saved, steepness(saved) <= FAINT)
    return canvas
