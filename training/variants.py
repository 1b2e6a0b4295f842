"""New pictures from labelled ones, for sets so small that a network would learn them by heart."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from training.synthetic.backdrops import degrade, smooth_noise
from triglyph.adaptation.targets import Example, example_of_lines
from triglyph.formats.masks import INK, UNKNOWN
from triglyph.geometry.bands import length_of, thickness_of, to_polygon


def zoomed(example: Example, zoom: float) -> Example:
    """Without its mask."""
    blend = cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC
    words, ignored = ([points * zoom for points in group] for group in (example.words, example.ignored))
    image = cv2.resize(example.image, None, fx=zoom, fy=zoom, interpolation=blend)
    return replace(example, image=image, mask=None, words=words, pieces=example.pieces * zoom, ignored=ignored)


def cut_out(rng: np.random.Generator, example: Example) -> Example:
    """One of its words or lines, cropped as tightly as users crop. Other text that shows at the edges is unknown."""
    word = example.words[rng.integers(len(example.words))]
    margins = thickness_of(word) * rng.uniform(-0.05, 0.3, (2, 2))
    corner, far = np.maximum([word.min((0, 1)) - margins[0], word.max((0, 1)) + margins[1]], 0).astype(int)
    image = example.image[corner[1] : far[1] + 1, corner[0] : far[0] + 1]
    others = [*example.ignored, *(to_polygon(it) for it in example.words if it is not word)]
    return example_of_lines(image, [word - corner], [it - corner for it in others], None) if image.size else example


def slanted(rng: np.random.Generator, example: Example) -> Example:
    """With wider or narrower letters, that lean another way."""
    (height, width), stretch, lean = example.image.shape[:2], np.exp(rng.normal(0, 0.2)), rng.normal(0, 0.2)
    linear, shift = np.array([[stretch, lean], [0, 1]]), np.array([max(-lean * height, 0), 0])
    affine = np.column_stack([linear, shift + linear @ (0.5, 0.5) - 0.5])
    size = (int(stretch * width + abs(lean) * height) + 1, height)
    image = cv2.warpAffine(example.image, affine, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    mask = example.mask
    if mask is not None:
        mask = cv2.warpAffine(mask, affine, size, flags=cv2.INTER_NEAREST, borderValue=UNKNOWN)
    words, ignored = ([it @ linear.T + shift for it in group] for group in (example.words, example.ignored))
    pieces = example.pieces @ linear.T + shift
    return replace(example, image=image, mask=mask, words=words, pieces=pieces, ignored=ignored)


def thickened(rng: np.random.Generator, example: Example) -> Example:
    """Dark writing as if from a broader pen."""
    height = np.median([thickness_of(line) for line in example.words] or [0])
    reach = max(round(height * rng.uniform(0.01, 0.04)), 1)
    pen = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * reach + 1,) * 2)
    mask = None if example.mask is None else cv2.dilate(example.mask, pen)
    return replace(example, image=cv2.erode(example.image, pen), mask=mask)


def close_ups(example: Example) -> Iterator[Example]:
    """Lone characters that fill the frame. Without masks."""
    for index, word in enumerate(word for word in example.words if length_of(word) < thickness_of(word) > 24):
        reach = thickness_of(word) * (0.6, 0.8, 1.2)[index % 3]
        corner = np.maximum(word.mean(axis=(0, 1)) - reach, 0).astype(int)
        image = example.image[corner[1] : corner[1] + int(2 * reach), corner[0] : corner[0] + int(2 * reach)]
        ignored = [polygon - corner for polygon in example.ignored]
        cut = replace(example, image=image, pieces=example.pieces - corner, words=[], ignored=ignored)
        yield zoomed(cut, (4.0, 9.0)[index % 2])


def inked_anew(rng: np.random.Generator, example: Example) -> Example:
    """The mask's writing in fading ink on stained paper. Hairlines come out fainter, as those of a pen do."""
    strokes = (example.mask == INK).astype(np.float32)
    fullness = cv2.GaussianBlur(strokes, (0, 0), rng.uniform(1, 2.5)) ** rng.uniform(0, 1)
    fading = 1 + rng.uniform(0, 0.25) * smooth_noise(rng, strokes.shape, int(rng.integers(4, 60)))[..., 0]
    ink = cv2.GaussianBlur(strokes, (0, 0), rng.uniform(0.4, 0.9)) * fullness * fading.clip(0.4, 1.3)
    reverse = np.roll(strokes[:, ::-1], rng.integers(len(strokes)), axis=0)
    ink = np.maximum(ink, rng.uniform(0, 0.3) * cv2.GaussianBlur(reverse, (0, 0), rng.uniform(1.5, 4)))
    stains = (smooth_noise(rng, strokes.shape, int(rng.integers(4, 24)))[..., 0] - 0.6).clip(0, 1)
    shade = ((1 - rng.uniform(0.35, 0.9) * ink) * (1 - rng.uniform(0, 0.4) * stains)).clip(0, 1)
    paper = rng.uniform(170, 250) * (1 - rng.uniform(0, 0.12) * np.arange(3))
    return replace(example, image=degrade(rng, (shade[..., None] * paper.astype(np.float32)).astype(np.uint8)))


def shown_through(rng: np.random.Generator, strip: np.ndarray) -> np.ndarray:
    """Print as it shows through a sheet: faint and soft, and mirrored if it is on the back. Faint text is sharp."""
    grey = cv2.cvtColor(strip, cv2.COLOR_RGB2GRAY).astype(np.float32)[:, :: rng.choice([1, -1])]
    ink = cv2.GaussianBlur(np.abs(grey - np.median(grey, axis=0)), (0, 0), rng.uniform(0.7, 1.5))
    ink *= rng.uniform(8, 30) / (np.percentile(ink, 98) + 1)
    paper, tint = rng.uniform(150, 255) + rng.normal(0, 6, 3), rng.uniform(0.7, 1.2, 3)
    grain = rng.normal(0, rng.uniform(0.3, 2), ink.shape)
    return (paper - (ink + grain)[..., None] * tint).clip(0, 255).astype(np.uint8)
