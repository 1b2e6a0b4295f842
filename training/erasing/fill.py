"""Fit the network that weighs the rays across a hole. It resumes from its work folder.

python -m training.erasing.fill --data DATA
"""

from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import torch

from training.erasing.blocks import FINENESS, Blocks
from training.erasing.grounds import DRAWINGS, Grounds
from training.erasing.recipe import run
from training.network import Network, fit
from training.synthetic.phrases import pick
from triglyph.adaptation.export import to_onnx
from triglyph.hiding import rays
from triglyph.hiding.laplace import smooth_fill
from triglyph.runtime.layers import INPUT, Layer, halving, pointwise

LAYERS = (
    Layer("stem", INPUT, 3, 32, (4, 4), (2, 2)),
    halving("into4", "stem", 32, 48),
    Layer("down4", "into4", 48, 48),
    halving("into8", "down4", 48, 64),
    Layer("down8", "into8", 64, 64),
    halving("into16", "down8", 64, 64),
    Layer("down16", "into16", 64, 64),
    pointwise("join8", "down16", 64, 64, skip="down8"),
    Layer("up8", "join8", 64, 64),
    pointwise("join4", "up8", 64, 48, skip="down4"),
    Layer("up4", "join4", 48, 48),
    pointwise("join2", "up4", 48, 32, skip="stem"),
    Layer("up2", "join2", 32, 32),
    pointwise("head", "up2", 32, rays.CHANNELS),
)
STEPS, BATCH, SHAPE = 56_000, 12, (80, 96)
ROUND, SAMPLES = 500, 2000  # steps, and the samples that are made afresh for them
LINES, PIXELS = 500, 320  # of a sample's holes, on which the loss is taken
_GROUNDS = ["photo"] * 13 + ["cartoon"] * 3 + ["design"] * 2 + ["line art"] * 2
_LARGEST_ANSWER = 7.5  # what a byte holds


class Sample(NamedTuple):
    guide: np.ndarray
    cells: np.ndarray  # the flat index of each pixel's cell
    clues: np.ndarray
    sharp: np.ndarray  # (PIXELS, RAYS + 1, 3) each ray's colour and the smooth fill's, less the true one
    softening: np.ndarray  # (PIXELS, RAYS, 3) what softening adds to a ray's colour


def _holes(rng: np.random.Generator, blocks: Blocks) -> np.ndarray:
    while True:
        em = np.exp(rng.uniform(np.log(16), np.log(90)))
        ink = blocks.block(rng, (SHAPE[0] // FINENESS, SHAPE[1] // FINENESS), em / FINENESS).coverage
        distance = cv2.distanceTransform((ink < 60).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5)
        holes = distance <= rng.uniform(1, 2) + pick(rng, [0, rng.uniform(0, 0.18)]) * em
        if 0.06 < holes.mean() < 0.65:
            return holes


def sample(rng: np.random.Generator, blocks: Blocks, grounds: Grounds) -> Sample:
    clean = grounds.crop(rng, pick(rng, _GROUNDS), SHAPE, pick(rng, [1, rng.uniform(0.5, 1), rng.uniform(1, 2)]))
    clean, holes = clean[..., rng.permutation(3)].astype(np.float32, order="C"), _holes(rng, blocks)
    seen = clean
    if rng.random() < 0.25:  # a mask leaves a trace of the text at its edge
        trace = cv2.GaussianBlur(holes.astype(np.float32), (0, 0), rng.uniform(0.6, 1.5)) * rng.uniform(0, 0.4)
        seen = clean + (np.float32(pick(rng, [0, 0, 255])) - clean) * trace[..., None]
    values = smooth_fill(seen, (~holes).view(np.uint8))
    places = rng.choice(np.flatnonzero(holes), PIXELS)
    ends, clues = rays.cast(rays.grey_of(values), holes, places)
    sharp = values.reshape(-1, 3).take(np.column_stack([ends, places]), axis=0) - clean.reshape(-1, 1, 3)[places]
    softening = (rays.softened(values) - values).reshape(-1, 3).take(ends, axis=0)
    cells = places // SHAPE[1] // 2 * (SHAPE[1] // 2) + places % SHAPE[1] // 2
    return Sample(rays.guide(values, holes), cells, clues, sharp, softening)


def blend(cells: torch.Tensor, clues: torch.Tensor, sharp: torch.Tensor, softening: torch.Tensor) -> torch.Tensor:
    """As `rays.continued` does, for any leading dimensions."""
    own, smooth, clue_weights, softness = cells.split([rays.RAYS, 1, rays.CLUES, 2], dim=-1)
    logits = own + ((rays.WEIGHT_SCALE * clue_weights - 1)[..., None] * clues).sum(-2)
    weights = torch.cat([logits, smooth], dim=-1).softmax(-1)
    softness = rays.WEIGHT_SCALE * (softness[..., :1] + softness[..., 1:] * clues[..., 0, :])
    return (weights[..., None, :] @ sharp + (weights[..., :-1] * softness)[..., None, :] @ softening)[..., 0, :]


def train(data: Path, work: Path, effort: float) -> bytes:
    def scaled(count: int) -> int:
        return max(round(count * min(effort, 1)), 4)

    grounds = Grounds(data, work, scaled(DRAWINGS))
    blocks, network = Blocks(np.random.default_rng(0), scaled(LINES)), Network(LAYERS)

    def samples(start: int) -> list[Sample]:
        rng = np.random.default_rng([2, start])
        return [sample(rng, blocks, grounds) for _ in range(scaled(SAMPLES))]

    def loss(rng: np.random.Generator) -> torch.Tensor:
        columns = zip(*(pick(rng, made()) for _ in range(BATCH)), strict=True)
        batch = Sample(*(torch.from_numpy(np.stack(column)) for column in columns))
        answer = network(batch.guide).permute(0, 2, 3, 1).flatten(1, 2)
        cells = answer.gather(1, batch.cells[..., None].expand(-1, -1, rays.CHANNELS))
        error = blend(cells, batch.clues, batch.sharp, batch.softening).abs().mean((1, 2))
        usual = batch.sharp[:, :, rays.SMOOTH].abs().mean((1, 2))  # a fault shows more on a calm ground
        return (error / (usual + 3)).mean() + 0.1 * torch.relu(cells.abs() - _LARGEST_ANSWER).mean()

    steps = round(STEPS * effort)
    for start in range(0, steps, ROUND):
        made = cache(partial(samples, start))
        fit(network, loss, steps, work / "fill.pt", seed=0, stop=min(start + ROUND, steps))
    return to_onnx(LAYERS, network.folded_weights(), [it.guide for it in samples(steps)[:150]])


if __name__ == "__main__":
    run(__doc__, train, rays.NETWORK_FILE)
