"""Fit the locator on real and synthetic crops."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch
from torch.nn import functional

from training import drawing, sources, variants
from training.designs import LOCATOR
from training.network import Network, fit
from triglyph.adaptation.crops import Jitter, random_crop
from triglyph.adaptation.locator import CORE_WEIGHT, GEOMETRY_WEIGHTS
from triglyph.adaptation.targets import Example, Targets
from triglyph.stages.neural.networks import Locator

SIDE, BATCH = 256, 16
STEPS = 130_500  # `--effort` scales them, and every count of steps below
# The share of the peak rate at some steps. It rises again a little for each of the last two mixes.
RATES = {18_420: 1.0, 48_000: 0.01 + 2 / 7, 67_200: 0.01 + 2 / 7, 96_000: 0.01, 96_600: 0.15, 120_000: 0.005}
RATES |= {120_200: 0.1, STEPS: 0.003}
_PAGE = Jitter(zoom=0.3, turn=0.03, recolour=0.15, distant=0.06, quarter_turn=0.18, tilt=0.03)
_DRAWN = replace(_PAGE, zoom=0.25, on_text=0.45, distant=0)
Mix = dict[str, tuple[float, Jitter]]  # for each source: its share of the crops, and its jitter
MIX = {
    "curved": (0.255, Jitter()),
    "bilingual": (0.125, Jitter(on_text=0.55, turn=0.2)),
    "scene": (0.025, Jitter()),
    "strokes": (0.045, Jitter(distant=0.25)),
    "web": (0.04, Jitter(turn=0.03)),
    "textless": (0.04, Jitter()),
    "forms": (0.025, _PAGE),
    "handwriting": (0.035, _PAGE),
    "typed": (0.02, _PAGE),
    "manuscripts": (0.025, _PAGE),
    "scenes": (0.135, Jitter(zoom=0.25, turn=0.03, on_text=0.5, distant=0)),
    "pages": (0.13, _DRAWN),
    "comics": (0.045, replace(_DRAWN, quarter_turn=0.02)),
    "devices": (0.02, replace(_DRAWN, on_text=0.75, turn=0.08, quarter_turn=0.04)),
    "clutter": (0.035, replace(_DRAWN, on_text=0.3, quarter_turn=0.02)),
}
_LATE_JITTERS = {name: jitter for name, (_, jitter) in MIX.items()} | {
    "manuscripts": replace(_PAGE, zoom=0.45, distant=0.3),
    "rare": replace(_DRAWN, quarter_turn=0.12),
    "tables": replace(_DRAWN, zoom=0.4, on_text=0, quarter_turn=0.45),  # also as a coarse look sees them
    "streets": _DRAWN,
    "squares": replace(_DRAWN, quarter_turn=0.06),
    "ledgers": replace(_DRAWN, zoom=0.3),
    "faint": replace(_DRAWN, zoom=0.12, quarter_turn=0.02),
    "footnotes": replace(_DRAWN, zoom=0.15, on_text=0),
}
# Later steps trade ordinary drawn pictures for rare kinds. Up to each step: the shares that change.
# A column of numbers on its side is much like a row of Chinese, so `tables` needs `squares` to set against it.
TRADES = {
    51_000: {},
    60_000: {"pages": 0.08, "scenes": 0.105, "rare": 0.06, "tables": 0.02},
    96_000: {"scenes": 0.085, "streets": 0.02},
    120_000: {"pages": 0.07, "rare": 0.045, "tables": 0.008, "streets": 0.007, "squares": 0.05},
    STEPS: {"curved": 0.23, "scenes": 0.07, "rare": 0.03, "squares": 0.04, "devices": 0.015},
}
TRADES[STEPS] |= {"ledgers": 0.04, "faint": 0.015, "footnotes": 0.015}
_THICKENED_SHARE = 0.3  # of the late crops of handwriting
_CLOSER = (1, 1, 1, 1.6, 2.5, 3.6)  # late views of `handwriting`, whose many hands are all of one size
_CUT_OUT_SHARE = 0.05  # of the crops of photos
# Real pages are larger than drawn ones, and so are shrunk.
_DRAWN_SCALE = {"pages": 0.85, "comics": 0.8, "rare": 0.85, "tables": 0.6, "squares": 0.9, "footnotes": 0.68}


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
    """Drawn pictures stay JPEG files in memory: decoded, they would take 10 GB."""
    examples = {
        kind: [sources.label_drawn(np.fromfile(path, np.uint8), words) for path, words in drawing.drawn(work, kind)]
        for kind in drawing.KINDS
    }
    return examples | {name: list(sources.load_real(data, work, name)) for name in sources.REAL_SETS}


def draw_batch(
    rng: np.random.Generator, examples: dict[str, list[Example]], mix: Mix = MIX
) -> tuple[np.ndarray, np.ndarray]:
    crops, is_late = [], mix is not MIX
    for name in rng.choice(list(mix), BATCH, p=[share for share, _ in mix.values()]):
        example = examples[name][rng.integers(len(examples[name]))]
        if name in drawing.KINDS:
            example = replace(example, image=cv2.imdecode(example.image, cv2.IMREAD_COLOR_RGB))
        elif name in sources.PHOTO_SETS and example.words and rng.random() < _CUT_OUT_SHARE:
            example = variants.cut_out(rng, example)
        elif is_late and name in sources.WRITTEN_SETS and rng.random() < _THICKENED_SHARE:
            example = variants.thickened(rng, example)
        scale = _DRAWN_SCALE.get(name) or LOCATOR.first_scale(*example.image.shape[:2])
        scale *= rng.choice(_CLOSER) if is_late and name == "handwriting" else 1
        crops.append(random_crop(rng, example, SIDE, scale, mix[name][1]))
    pixels, targets = zip(*crops, strict=True)
    return np.stack(pixels), np.stack(targets)


def fit_locator(
    examples: dict[str, list[Example]], work: Path, steps: int, stop: int, seed: int, start: Locator | None
) -> Network:
    """As it is after `stop` of its steps."""
    torch.manual_seed(seed)
    network = Network(LOCATOR.layers)
    torch.nn.init.constant_(network.convolutions[-1].bias[LOCATOR.where.core], -3)
    if start:
        rng = np.random.default_rng(seed)
        network.start_from(start, np.concatenate([draw_batch(rng, examples)[0] for _ in range(4)]))

    def batch_loss(mix: Mix, rng: np.random.Generator) -> torch.Tensor:
        pixels, targets = map(torch.from_numpy, draw_batch(rng, examples, mix))
        return locator_loss(network(pixels), targets)

    mix, schedule = MIX, [(step / STEPS, rate) for step, rate in RATES.items()]
    for last, trades in TRADES.items():
        if trades:
            shares = {name: part for name, (part, _) in mix.items()} | trades
            mix = {name: (part, _LATE_JITTERS[name]) for name, part in shares.items()}
        pause = min(round(last * steps / STEPS), stop)
        fit(network, partial(batch_loss, mix), steps, work / "locator.pt", seed, pause, schedule)
    return network
