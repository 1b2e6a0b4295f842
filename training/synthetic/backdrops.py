"""Grounds for text, and things that resemble text without being it."""

import cv2
import numpy as np

from training.synthetic.fonts import TRAINING_FAMILIES, font_files
from training.synthetic.lettering import glyph
from training.synthetic.phrases import pick

_ICONS = "➜➞➡⬅⬆⬇↗↘↖↙✚✔♿❖❀✪☏⚽⚘☝✺◈▣☀☁☂★☎☕☘☠☢☯☺♔♞♠♣♥♦♪♫♲⚑⚓⚙⚠✂✈✉✎✿❄❦➔➤←↑→↓⇦⇧⇨▲▶▼◆●■◉⌂"


def random_colour(rng: np.random.Generator) -> np.ndarray:
    kind = rng.random()
    if kind < 0.5:
        return np.clip((235 if kind < 0.27 else 20) + rng.normal(0, 15) + rng.normal(0, 7, 3), 0, 255)
    return rng.uniform(0, 255, 3)


def smooth_noise(rng: np.random.Generator, shape: tuple[int, ...], cells: int) -> np.ndarray:
    coarse = rng.standard_normal((cells, cells), np.float32)
    return cv2.resize(coarse, shape[1::-1], interpolation=cv2.INTER_CUBIC)[..., None]


def photo_ground(rng: np.random.Generator, photo: np.ndarray, side: int) -> np.ndarray:
    window = int(min(photo.shape[:2]) * rng.uniform(0.45, 1))
    top, left = (rng.integers(extent - window + 1) for extent in photo.shape[:2])
    crop = np.rot90(photo[top : top + window, left : left + window], pick(rng, [0, 0, 0, 1, 2]))
    return cv2.resize(crop, (side, side), interpolation=cv2.INTER_CUBIC)


def plain_ground(rng: np.random.Generator, side: int, colour: np.ndarray) -> np.ndarray:
    shading = smooth_noise(rng, (32, 32), 3) * rng.normal(0, 14, 3) * (rng.random() < 0.5)
    return cv2.resize(np.clip(colour + shading, 0, 255).astype(np.uint8), (side, side))


def draw_icon(rng: np.random.Generator, image: np.ndarray, x: int, y: int, size: int, colour: list[float]) -> None:
    icon = glyph(font_files(TRAINING_FAMILIES["symbols"][0])[0], pick(rng, _ICONS))[0]
    if rng.random() < 0.25:  # cut out of a tile
        icon = 255 - np.pad(icon, len(icon) // 6)
    window = image[y : y + size, x : x + size]
    alpha = cv2.resize(icon, (size, size), interpolation=cv2.INTER_AREA)[: len(window), : window.shape[1], None] / 255
    window[:] = window * (1 - alpha) + alpha * colour


def _draw_grid(rng: np.random.Generator, image: np.ndarray, x: int, y: int, size: int, colour: list[float]) -> None:
    """Windows, railings, bar codes and dots: evenly spaced and alike, as characters are."""
    step = rng.integers(3, size + 4, 2)
    extent = step * rng.uniform(0.15, 0.85, 2)
    is_round, is_ragged, thickness = rng.random() < 0.25, rng.random() < 0.3, pick(rng, [-1, -1, 1])
    for row in range(pick(rng, [1, 1, 2, 4, 8])):
        for column in range(rng.integers(3, 25)):
            corner = np.array([x, y]) + step * (column, row)
            far = corner + extent * (rng.uniform(0.1, 1.2) if is_ragged else 1, 1)
            if is_round:
                cv2.circle(image, corner.tolist(), int(extent.min() / 2), colour, -1, cv2.LINE_AA)
            else:
                cv2.rectangle(image, corner.tolist(), far.astype(int).tolist(), colour, thickness)


def add_pattern(rng: np.random.Generator, image: np.ndarray) -> None:
    """Fill a window with noise, a checkerboard, a halftone, stripes or a repeated ornament."""
    left, top = rng.integers(0, len(image) // 2, 2)
    window = image[top : top + rng.integers(40, 300), left : left + rng.integers(100, 300)]
    y, x = np.indices(window.shape[:2])
    angle, period, kind = (
        pick(rng, [0, 0, np.pi / 4, rng.uniform(0, 3)]),
        np.exp(rng.uniform(0.7, 3.6)),
        rng.integers(5),
    )
    u, v = (x * np.cos(angle) + y * np.sin(angle)) / period, (y * np.cos(angle) - x * np.sin(angle)) / period
    waves = np.sin(2 * np.pi * u), np.sin(2 * np.pi * v)
    if kind == 0:
        cover = cv2.GaussianBlur(rng.standard_normal(x.shape), (0, 0), period / 8) > 0
    elif kind == 1:
        cover = waves[0] * waves[1] > 0
    elif kind == 2:
        cover = waves[0] + waves[1] > smooth_noise(rng, x.shape, 5)[..., 0]
    elif kind == 3:
        cover = waves[0] > rng.uniform(-0.8, 0.8)
    else:
        tile = cv2.GaussianBlur(rng.standard_normal((32, 32)), (0, 0), 2.5)
        cover = (tile + tile[:, ::-1])[(16 * v).astype(int) % 32, (16 * u).astype(int) % 32] > 0.05
    window[:] = np.where(cover[..., None], random_colour(rng), random_colour(rng) if rng.random() < 0.6 else window)


def add_clutter(rng: np.random.Generator, image: np.ndarray, count: int) -> None:
    for _ in range(count):
        colour, kind = random_colour(rng).tolist(), rng.random()
        x, y, far_x, far_y = rng.integers(0, len(image), 4).tolist()
        size, pen = int(np.exp(rng.uniform(2.4, 4.3))), int(pick(rng, [1, 1, 2, 3, 6]))
        if kind < 0.25:
            draw_icon(rng, image, x, y, size, colour)
        elif kind < 0.42:
            _draw_grid(rng, image, x, y, size // 2, colour)
        elif kind < 0.65:
            cv2.rectangle(image, (x, y), (far_x, far_y), colour, pick(rng, [-1, pen]))
        elif kind < 0.77:
            cv2.ellipse(image, (x, y), (2 * size, abs(far_y - y) // 2), far_x, 0, 360, colour, pen, cv2.LINE_AA)
        else:
            cv2.line(image, (x, y), (far_x, pick(rng, [y, far_y])), colour, pen, cv2.LINE_AA)


def degrade(rng: np.random.Generator, image: np.ndarray) -> np.ndarray:
    """Uneven light, a soft lens and sensor noise."""
    if rng.random() < 0.4:
        light = 1 + rng.uniform(0.05, 0.22) * smooth_noise(rng, image.shape, int(rng.integers(2, 7)))
        image = cv2.multiply(image, cv2.merge([light[..., 0]] * 3), dtype=cv2.CV_8U)
    if rng.random() < 0.5:
        image = cv2.GaussianBlur(image, (5, 5), rng.uniform(0.3, 0.9))
    if rng.random() < 0.4:
        reach = int(rng.integers(2, 14))
        image = cv2.add(image, rng.integers(-reach, reach + 1, image.shape, np.int16), dtype=cv2.CV_8U)
    return image
