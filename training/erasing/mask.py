"""Fit the network that knows the shapes of text, with its outline and shadow. It resumes from its work folder.

python -m training.erasing.mask --data DATA
"""

from functools import cache, partial
from pathlib import Path

import numpy as np
import torch

from training.erasing.blocks import Blocks
from training.erasing.captions import SHAPE, caption
from training.erasing.grounds import DRAWINGS, Grounds
from training.erasing.labels import pixel_loss
from training.erasing.recipe import run
from training.erasing.words import real_words
from training.network import Network, fit
from training.synthetic.phrases import pick
from triglyph.adaptation.export import to_onnx
from triglyph.hiding.outlook import NETWORK_FILE
from triglyph.runtime.layers import INPUT, Layer, halving, pointwise

LAYERS = (
    Layer("stem", INPUT, 3, 32, (4, 4), (2, 2)),
    halving("into4", "stem", 32, 48),
    Layer("down4", "into4", 48, 48),
    halving("into8", "down4", 48, 64),
    Layer("down8", "into8", 64, 64),
    halving("into16", "down8", 64, 96),
    Layer("down16", "into16", 96, 96),
    Layer("up16", "down16", 96, 96),
    pointwise("join8", "up16", 96, 64, skip="down8"),
    Layer("up8", "join8", 64, 64),
    pointwise("join4", "up8", 64, 48, skip="down4"),
    Layer("up4", "join4", 48, 48),
    pointwise("join2", "up4", 48, 32, skip="stem"),
    Layer("up2", "join2", 32, 32),
    pointwise("head", "up2", 32, 4),  # a logit for each pixel of a 2×2 cell
)
STEPS, CROP, DRAWN, REAL = 46_000, (80, 112), 11, 1  # crops of each kind in a batch
ROUND, CAPTIONS = 500, 900  # steps, and the captions that are drawn afresh for them
LINES = 3000


def _crop(rng: np.random.Generator, picture: np.ndarray) -> np.ndarray:
    top, left = rng.integers(0, np.subtract(SHAPE, CROP) + 1)
    return picture[top : top + CROP[0], left : left + CROP[1], [*rng.permutation(3), 3, 4]]


def train(data: Path, work: Path, effort: float) -> bytes:
    def scaled(count: int) -> int:
        return max(round(count * min(effort, 1)), 4)

    grounds, words = Grounds(data, work, scaled(DRAWINGS)), real_words(data, work, max(round(0.1 / effort), 1))
    blocks, network = Blocks(np.random.default_rng(0), scaled(LINES)), Network(LAYERS)

    def captions(start: int) -> list[np.ndarray]:
        rng = np.random.default_rng([1, start])
        return [caption(rng, blocks, grounds) for _ in range(scaled(CAPTIONS))]

    def loss(rng: np.random.Generator) -> torch.Tensor:
        pictures = [pick(rng, drawn()) for _ in range(DRAWN)] + [pick(rng, words) for _ in range(REAL)]
        return pixel_loss(network, np.stack([_crop(rng, picture) for picture in pictures]))

    steps = round(STEPS * effort)
    for start in range(0, steps, ROUND):
        drawn = cache(partial(captions, start))  # a round that is done draws nothing
        fit(network, loss, steps, work / "mask.pt", seed=0, stop=min(start + ROUND, steps))
    return to_onnx(LAYERS, network.folded_weights(), [picture[..., :3] for picture in captions(steps)[:150]])


if __name__ == "__main__":
    run(__doc__, train, NETWORK_FILE)
