"""Fit the locator on real and synthetic crops."""

from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from training import sources
from training.designs import LOCATOR
from training.network import Network, fit
from triglyph.adaptation.crops import Jitter, random_crop
from triglyph.adaptation.locator import CORE_WEIGHT, GEOMETRY_WEIGHTS
from triglyph.adaptation.targets import Example, Targets

SIDE, BATCH = 256, 16
# For each source: its share of the crops, and its jitter.
MIX = {
    "curved": (0.33, Jitter()),
    "bilingual": (0.155, Jitter(on_text=0.55, turn=0.2)),
    "scene": (0.035, Jitter()),
    "strokes": (0.06, Jitter(distant=0.25)),
    "web": (0.06, Jitter(turn=0.03)),
    "forms": (0.05, Jitter(zoom=0.25, turn=0.04, recolour=0.15, distant=0.04)),
    "textless": (0.04, Jitter()),
    "synthetic": (0.27, Jitter(zoom=0.25, turn=0.03, on_text=0.5, distant=0)),
}


def locator_loss(answer: torch.Tensor, stacked: torch.Tensor) -> torch.Tensor:
    """The losses of the core (entropy and Dice), the height and the direction's two parts."""
    targets = Targets(*stacked.unbind(1))
    core = functional.pixel_shuffle(answer[:, LOCATOR.where.core], 2)[:, 0]
    found = torch.sigmoid(core) * targets.core_weight
    on_core = targets.core * targets.core_weight
    dice = 1 - 2 * (found * targets.core).sum() / ((found * torch.sigmoid(core) + on_core * targets.core).sum() + 1)
    weight = functional.avg_pool2d(on_core[:, None], 2)
    wanted = functional.avg_pool2d(stacked[:, -3:] * on_core[:, None], 2) / weight.clamp(min=1e-6)
    geometry = answer[:, list(LOCATOR.where[1:])] / LOCATOR.geometry_gain
    error = (geometry + torch.tensor(LOCATOR.geometry_offsets)[:, None, None] - wanted).abs() * weight
    entropy = CORE_WEIGHT * functional.binary_cross_entropy_with_logits(core, targets.core, targets.core_weight)
    return torch.stack([entropy, dice, *(torch.tensor(GEOMETRY_WEIGHTS) * error.sum((0, 2, 3)) / (weight.sum() + 1))])


def load_examples(data: Path, work: Path) -> dict[str, list[Example]]:
    examples = {name: sources.load_real(data, work, name) for name in sources.REAL_SETS}
    return examples | {"synthetic": [sources.load_example(*row) for row in sources.synthetic_rows(work)]}


def draw_batch(rng: np.random.Generator, examples: dict[str, list[Example]]) -> tuple[np.ndarray, np.ndarray]:
    crops = []
    for name in rng.choice(list(MIX), BATCH, p=[share for share, _ in MIX.values()]):
        example = examples[name][rng.integers(len(examples[name]))]
        scale = min(1.0, 680 / max(example.image.shape))
        crops.append(random_crop(rng, example, SIDE, scale, MIX[name][1]))
    pixels, targets = zip(*crops, strict=True)
    return np.stack(pixels), np.stack(targets)


def fit_locator(examples: dict[str, list[Example]], work: Path, steps: int, stop: int, seed: int) -> Network:
    torch.manual_seed(seed)
    network = Network(LOCATOR.layers)
    torch.nn.init.constant_(network.convolutions[-1].bias[LOCATOR.where.core], -3)

    def batch_loss(rng: np.random.Generator) -> torch.Tensor:
        pixels, targets = map(torch.from_numpy, draw_batch(rng, examples))
        return locator_loss(network(pixels), targets)

    fit(network, batch_loss, steps, work / "locator.pt", seed, stop)
    return network
