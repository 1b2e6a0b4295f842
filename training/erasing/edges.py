"""Fit the network that draws the edges of the erase mask, at a picture's own size. It resumes from its work folder.

It learns from the answers of the mask network that the package holds, so fit that one first.

python -m training.erasing.edges --data DATA
"""

from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np
import torch

from training.erasing.blocks import Blocks
from training.erasing.captions import GROUNDS, SHAPE, painted
from training.erasing.grounds import DRAWINGS, Grounds
from training.erasing.labels import RIM, edge_labels, pixel_loss
from training.erasing.recipe import run
from training.erasing.words import real_words
from training.network import Network, fit
from training.synthetic.backdrops import smooth_noise
from training.synthetic.phrases import pick
from triglyph.adaptation.export import to_onnx
from triglyph.geometry.bands import Band
from triglyph.hiding.canvas import grown
from triglyph.hiding.footprint import NETWORK_FILE, Surroundings
from triglyph.hiding.outlook import HEIGHTS, PLANES, SQUARE, outlook, shapes_of
from triglyph.hiding.spans import Span
from triglyph.runtime.answers import ANSWER_STEP
from triglyph.runtime.layers import INPUT, Layer, halving, pointwise

LAYERS = (
    Layer("stem", INPUT, PLANES, 32, (4, 4), (2, 2)),
    halving("into4", "stem", 32, 48),
    Layer("down4", "into4", 48, 48),
    halving("into8", "down4", 48, 64),
    Layer("down8", "into8", 64, 64),
    halving("into16", "down8", 64, 80),
    Layer("down16", "into16", 80, 80),
    pointwise("join8", "down16", 80, 64, skip="down8"),
    Layer("up8", "join8", 64, 64),
    pointwise("join4", "up8", 64, 48, skip="down4"),
    Layer("up4", "join4", 48, 48),
    pointwise("join2", "up4", 48, 32, skip="stem"),
    Layer("up2", "join2", 32, 32),
    pointwise("head", "up2", 32, 4),  # a logit for each pixel of a 2×2 cell
)
STEPS, CROP, DRAWN, REAL = 40_000, (80, 96), 11, 1  # crops of each kind in a batch
ROUND, CAPTIONS, WORDS = 500, 800, 150  # steps, and the pictures that are made afresh for them
LINES = 3000
_SIDES = [8] * 9 + [16] * 12 + [23] * 6 + [32] * 4 + [45, 45, 64]
_FALSE_SHARES = {"photo": 0.03, "cartoon": 0.08, "line art": 0.2}  # of the lines: the detector took a drawing for text
_MOST_DOUBT = 3.0  # logits, by which the mask network's answer is spoilt: it knows real text less well than ours


def _sample(
    rng: np.random.Generator, image: np.ndarray, lines: list[np.ndarray], side: int, labels: np.ndarray
) -> np.ndarray:
    """(height, width, PLANES + 2) uint8. Pixels out of the lines' reach do not count."""
    height, width = image.shape[:2]
    zones = Surroundings([Span(Band(line)) for line in lines]).within(np.s_[0:height, 0:width])
    doubt = smooth_noise(rng, (height, width), int(rng.integers(2, 7)))[..., 0] + rng.normal(0, 0.4)
    doubt *= pick(rng, [0, 0, rng.uniform(0, _MOST_DOUBT)]) / ANSWER_STEP
    shapes = (shapes_of(image, side) + doubt).clip(0, 255).astype(np.uint8)
    return np.dstack([outlook(image, shapes, zones, side), labels * zones.reached[..., None]])


def _as_detected(rng: np.random.Generator, box: np.ndarray) -> np.ndarray:
    """A little too high, and with ends that may lack a mark or take in a stranger."""
    along, down = box[1] - box[0], box[3] - box[0]
    along *= np.hypot(*down) / np.hypot(*along)
    before, after = (
        pick(rng, [*rng.uniform(0, 0.2, 5), rng.uniform(-0.5, 1), rng.uniform(-0.5, 2.5)]) * along for _ in range(2)
    )
    above, below = rng.uniform(-0.02, 0.22, 2)[:, None] * down
    return box + np.array([-before - above, after - above, after + below, below - before])


def _caption(rng: np.random.Generator, blocks: Blocks, grounds: Grounds) -> np.ndarray:
    kind = pick(rng, GROUNDS)
    side = pick(rng, _SIDES[:28] if kind == "line art" else _SIDES)
    lowest, highest = {8: (8, 24), SQUARE: (20, HEIGHTS[1])}.get(side, np.array([44, HEIGHTS[1]]) * side / SQUARE)
    shape = tuple(round(size * max(side / SQUARE, 0.7)) for size in SHAPE)
    ground = grounds.crop(rng, kind, shape, pick(rng, [1, rng.uniform(0.5, 1), rng.uniform(1, 2.5)]))
    if kind == "photo" and rng.random() < 0.25:  # a dark outline hardly shows on it, until it is all that is left
        ground = cv2.convertScaleAbs(ground, alpha=rng.uniform(0.15, 0.6), beta=rng.uniform(0, 25))
    image, clean, body, block = painted(rng, blocks, ground, kind, np.exp(rng.uniform(*np.log([lowest, highest]))))
    if rng.random() < _FALSE_SHARES.get(kind, 0):
        image, clean, body = ground, ground, np.zeros_like(body)
    return _sample(rng, image, [_as_detected(rng, box) for box in block.lines], side, edge_labels(image, clean, body))


def _word(rng: np.random.Generator, word: np.ndarray) -> np.ndarray:
    ink = (word[..., 3] > 127).view(np.uint8)
    outlines = cv2.findContours(grown(ink.view(bool), 5).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    lines = [cv2.boxPoints(cv2.minAreaRect(outline)).astype(float) for outline in outlines]
    lines = [np.roll(box, int(np.hypot(*(box[1] - box[0])) < np.hypot(*(box[2] - box[1]))), 0) for box in lines]
    labels = np.dstack([255 * cv2.dilate(ink, RIM), word[..., 4]])
    return _sample(rng, np.ascontiguousarray(word[..., :3]), lines, SQUARE, labels)


def _crop(rng: np.random.Generator, sample: np.ndarray) -> np.ndarray:
    top, left = rng.integers(0, np.subtract(sample.shape[:2], CROP) + 1)
    return sample[top : top + CROP[0], left : left + CROP[1], [*rng.permutation(3), *range(3, PLANES + 2)]]


def train(data: Path, work: Path, effort: float) -> bytes:
    def scaled(count: int) -> int:
        return max(round(count * min(effort, 1)), 4)

    grounds, words = Grounds(data, work, scaled(DRAWINGS)), real_words(data, work, max(round(0.1 / effort), 1))
    words = [word for word in words if word[..., 3].max() > 127]
    blocks, network = Blocks(np.random.default_rng(0), scaled(LINES)), Network(LAYERS)

    def samples(start: int) -> tuple[list[np.ndarray], list[np.ndarray]]:
        rng = np.random.default_rng([3, start])
        captions = [_caption(rng, blocks, grounds) for _ in range(scaled(CAPTIONS))]
        return captions, [_word(rng, pick(rng, words)) for _ in range(scaled(WORDS))]

    def loss(rng: np.random.Generator) -> torch.Tensor:
        chosen = [pick(rng, kind) for kind, count in zip(made(), (DRAWN, REAL), strict=True) for _ in range(count)]
        return pixel_loss(network, np.stack([_crop(rng, sample) for sample in chosen]))

    steps = round(STEPS * effort)
    for start in range(0, steps, ROUND):
        made = cache(partial(samples, start))  # a round that is done makes nothing
        fit(network, loss, steps, work / "edges.pt", seed=0, stop=min(start + ROUND, steps))
    rng = np.random.default_rng(0)
    return to_onnx(LAYERS, network.folded_weights(), [_crop(rng, it)[..., :PLANES] for it in samples(steps)[0][:300]])


if __name__ == "__main__":
    run(__doc__, train, NETWORK_FILE)
