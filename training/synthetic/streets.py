"""What stands round signs and passes for text: walls, windows and pictograms. Each function fills a box."""

from dataclasses import replace

import cv2
import numpy as np

from training.synthetic import backdrops, figures
from training.synthetic.canvas import Paint
from training.synthetic.pen import Box, Pen
from training.synthetic.phrases import pick, prose_word
from training.synthetic.rarities import LONE, lay_photo

_ARROWS = "←↑→↓↖↗↘↙⬅⬆⬇➡➔➜➤"


def _weather(rng: np.random.Generator, window: np.ndarray, surface: np.ndarray) -> None:
    """Lay a flat surface over a photo, which shows as dirt and reflections, and look at it from one side."""
    size = np.array(window.shape[1::-1], np.float32)
    corners = size * np.float32([[0, 0], [1, 0], [1, 1], [0, 1]])
    view = cv2.getPerspectiveTransform(corners, corners + (size * rng.normal(0, 0.05, (4, 2))).astype(np.float32))
    surface = cv2.warpPerspective(surface.astype(np.float32), view, window.shape[1::-1], borderMode=cv2.BORDER_REFLECT)
    grain = rng.normal(0, rng.uniform(2, 22), window.shape[:2])[..., None]
    surface = surface + grain + rng.uniform(0.05, 0.4) * (window - window.mean((0, 1)))
    window[:] = cv2.GaussianBlur(surface, (0, 0), rng.uniform(0.5, 1.3)).clip(0, 255)


def brickwork(pen: Pen, box: Box) -> None:
    rng, window = pen.rng, lay_photo(pen, box)
    course, length, joint = np.exp(rng.uniform(1.8, 3.7)), rng.uniform(1, 3.3), rng.uniform(0.08, 0.3)
    rough = 0.04 * backdrops.smooth_noise(rng, window.shape, 60)[..., 0]
    down, across = np.indices(window.shape[:2]) / course + rough + 1
    across = (across + down.astype(int) * length * pick(rng, [0.5, 0.5, 0.33, 0])) / length
    colour = pick(rng, [np.array([150, 80, 60]), np.array([190, 160, 120]), backdrops.random_colour(rng)])
    bricks = colour + rng.normal(0, rng.uniform(5, 35), (37, 41, 1))[down.astype(int) % 37, across.astype(int) % 41]
    is_joint = (down % 1 < joint) | (across % 1 < joint / length)
    _weather(rng, window, np.where(is_joint[..., None], pick(rng, [30, 120, 200]), bricks))


def facade(pen: Pen, box: Box) -> None:
    rng, window = pen.rng, lay_photo(pen, box)
    wall, size = np.full(window.shape, backdrops.random_colour(rng), np.uint8), np.exp(rng.uniform(2.3, 4.3))
    size *= np.array([rng.uniform(0.45, 1.3), 1])
    step, frame, panes = size * rng.uniform(1.15, 2.3, 2), pick(rng, [235, 235, 40, 150]), rng.integers(1, 4, 2)
    for place in np.ndindex(*(window.shape[1::-1] // step).astype(int) + 1):
        glass = (rng.uniform(10, pick(rng, [70, 70, 200])),) * 3
        for pane in np.ndindex(*panes):
            ends = (step * place + size / panes * np.add(pane, [[0], [1]])).astype(int).tolist()
            cv2.rectangle(wall, *ends, glass, -1)
            cv2.rectangle(wall, *ends, (frame,) * 3, 1 + int(size[1] / 30))
    _weather(rng, window, wall)


def pictograms(pen: Pen, box: Box) -> None:
    """Signs with an icon, an arrow or a lone letter, and some with a word beside it."""
    rng, (left, top, right, bottom) = pen.rng, np.array(box, int).tolist()
    lay_photo(pen, box)
    while top + (side := int(np.exp(rng.uniform(3.3, 5)))) < bottom:
        ground, inset = backdrops.random_colour(rng), side // 6
        ink, x = pen.canvas.contrasting(ground, 80), left + int(rng.integers(30))
        pen.canvas.image[top : top + side, left:right] = ground
        own = pen.in_style("latin", em=0.8 * side, paint=Paint(ink, contrast=0), weight=int(rng.integers(3)))
        while x + side < right:
            cell = pen.canvas.image[top + inset : top + side - inset, x + inset : x + side - inset]
            if (kind := rng.random()) < 0.4:
                pick(rng, [figures.icon] * 3 + [figures.clip_art])(rng, cell, ink)
            else:
                marker, marks = (own, LONE) if kind < 0.8 else (own.in_style("symbols"), _ARROWS)
                marker.put(marker.set([pick(rng, marks)]), x + side / 2, top + 0.78 * side, 0.5, is_text=kind < 0.8)
            x += int(side * rng.uniform(1.9, 2.6))
            small = replace(own, em=max(side * rng.uniform(0.25, 0.5), 12))
            if rng.random() < 0.4 and x + small.width(strip := small.set([prose_word(rng, "latin")])) < right:
                small.put(strip, x - 0.7 * side, top + 0.6 * side)
                x += int(small.width(strip))
        top += int(side * rng.uniform(1.3, 1.9))
