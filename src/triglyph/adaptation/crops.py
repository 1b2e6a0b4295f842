"""Random crops of labelled pictures, for fitting the locator."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from triglyph.adaptation.targets import Example, draw_targets
from triglyph.geometry.bands import thickness_of


@dataclass(frozen=True)
class Jitter:
    """How far crops may stray from the pictures as the locator will meet them."""

    zoom: float = 0.35  # standard deviation of the log scale
    turn: float = 0.12  # the share of crops at any angle
    recolour: float = 0.35  # the share with swapped or inverted colours
    on_text: float = 0.7  # the share that is placed on a word
    distant: float = 0.1  # the share that is shrunk as for a coarse look
    quarter_turn: float = 0.0  # the share that lies on its side or its head, as a scan may
    tilt: float = 0.12  # standard deviation of the small turns, in radians


def _choose_view(rng: np.random.Generator, example: Example, side: int, scale: float, jitter: Jitter) -> np.ndarray:
    size = np.array(example.image.shape[1::-1])
    scale *= np.exp(jitter.zoom * np.clip(rng.normal(), -2, 2))
    centre = rng.uniform(0, 1, 2) * size
    if size.max() * scale > 2 * side and rng.random() < jitter.distant:
        scale /= rng.uniform(2, 4)
    elif example.words and rng.random() < jitter.on_text:
        word = example.words[rng.integers(len(example.words))]
        height = thickness_of(word)
        scale = float(np.clip(scale, min(rng.uniform(6, 9) / height, 2.5), rng.uniform(70, 220) / height))
        centre = word[rng.integers(len(word))].mean(axis=0) + rng.uniform(-0.4, 0.4, 2) * side / scale
    slack = np.minimum(0.46 * side / scale, size / 2)
    centre = np.clip(centre, slack, size - slack)
    angle = rng.uniform(-1.7, 1.7) if rng.random() < jitter.turn else rng.normal(0, jitter.tilt) * (rng.random() < 0.4)
    angle += np.pi / 2 * rng.integers(1, 4) * (rng.random() < jitter.quarter_turn)
    stretch = np.exp(rng.normal(0, 0.25 * jitter.zoom))
    rotation = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    linear = scale * rotation @ np.diag([stretch, 1 / stretch])
    return np.column_stack([linear, side / 2 + rng.uniform(-1, 1, 2) - linear @ centre])


def warp(image: np.ndarray, affine: np.ndarray, side: int, fill: Sequence[float]) -> np.ndarray:
    """Cut a square crop. `affine` counts from pixel corners, whereas OpenCV counts from pixel centres."""
    linear, shift = affine[:, :2], affine[:, 2]
    shrink = int(0.75 / np.sqrt(abs(np.linalg.det(linear))))
    if shrink > 1 and min(image.shape[:2]) >= shrink:
        image = cv2.resize(image, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
        linear = linear * shrink
    centred = np.column_stack([linear, shift + linear @ (0.5, 0.5) - 0.5])
    return cv2.warpAffine(image, centred, (side, side), borderValue=tuple(fill))


def vary_colours(rng: np.random.Generator, crop: np.ndarray, recolour: float) -> np.ndarray:
    """Change colour, contrast and sharpness."""
    mixing, offset = np.eye(3), 0.0
    if rng.random() < recolour:
        mixing = mixing[rng.permutation(3)]
        if rng.random() < 0.5:
            mixing, offset = -mixing, 255.0
    if rng.random() < 0.3:
        mixing = mixing + rng.uniform(-0.3, 1) * (mixing.mean() - mixing)
    if rng.random() < 0.6:
        gain = np.exp(rng.uniform(-0.9, 0.3))
        mixing, offset = mixing * gain, offset * gain + (1 - gain) * rng.uniform(20, 235)
    crop = cv2.transform(crop, np.column_stack([mixing, np.full(3, offset)]))
    return cv2.GaussianBlur(crop, (3, 3), rng.uniform(0.4, 1.0)) if rng.random() < 0.1 else crop


def random_crop(
    rng: np.random.Generator, example: Example, side: int, scale: float, jitter: Jitter
) -> tuple[np.ndarray, np.ndarray]:
    """A (side, side, 3) crop at about `scale`, and its stacked targets."""
    affine = _choose_view(rng, example, side, scale, jitter)
    fill = example.image[0, 0].tolist() if rng.random() < 0.6 else rng.integers(0, 256, 3).tolist()
    crop = vary_colours(rng, warp(example.image, affine, side, fill), jitter.recolour)
    return crop, draw_targets(example, affine, side)
