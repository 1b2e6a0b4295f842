"""Fit the inspector on strips of the areas that the locator finds, its mistakes included."""

from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path

import cv2
import numpy as np
import torch
from onnxruntime import InferenceSession
from torch.nn import functional

from training import sources
from training.network import Network, fit
from triglyph.adaptation.crops import vary_look
from triglyph.adaptation.strip_targets import (
    FULL_INK,
    NO,
    NO_MASK,
    UNKNOWN,
    YES,
    find_pieces,
    ink_target,
    space_target,
    text_target,
)
from triglyph.adaptation.targets import Example
from triglyph.runtime.layers import INSPECTOR
from triglyph.stages.columns import Areas, band_outline
from triglyph.stages.neural.locate import locate
from triglyph.stages.neural.maps import INSPECTOR_INK, INSPECTOR_STRIDE, VERDICT_ROW, Verdicts
from triglyph.stages.neural.strips import Strips, straighten

COLUMNS, BATCH = 128, 64
MIX = {"curved": 0.15, "bilingual": 0.1, "scene": 0.02, "strokes": 0.15, "web": 0.05, "forms": 0.04, "textless": 0.02}
MIX |= {"mistakes": 0.1, "synthetic": 0.37}
# (columns, rows, 3) pixels, (columns, verdicts) targets, and (columns, rows) ink targets.
Atlas = tuple[np.ndarray, np.ndarray, np.ndarray]


def _body_target(labels: list[dict], strips: Strips) -> np.ndarray:
    """Yes along the middle of each character, and no between them."""
    target = np.full(len(strips.centre), UNKNOWN, np.uint8)
    words = [word for word in labels if "characters" in word]
    if not words:
        return target
    corners = np.concatenate([word["characters"] for word in words])
    heights = np.concatenate(
        [[np.hypot(*np.subtract(w["points"][-1], w["points"][0]))] * len(w["characters"]) for w in words]
    )
    along, down = corners[:, 1] - corners[:, 0], corners[:, 3] - corners[:, 0]
    width = np.hypot(*along.T) + 1e-6
    along, down = along / width[:, None], down * (heights / (np.hypot(*down.T) + 1e-6))[:, None]
    # Marks such as full stops lie off the middle line; move them onto it.
    centres = np.concatenate([_onto_spine(np.mean(w["characters"], axis=1), np.array(w["points"])) for w in words])
    for half, value in (
        (width / 2 + 0.6 * heights, NO),
        (np.maximum(0.3 * width - 0.03 * heights, 0.015 * heights), YES),
    ):
        ends = centres[:, None] + along[:, None] * (half[:, None] * (-1, 1))[..., None]
        pieces = ends[:, :, None] + down[:, None, None] * np.array([-0.5, 0.5])[:, None]
        target[find_pieces(pieces, strips.centre, strips.down)[0] >= 0] = value
    return target


def _onto_spine(points: np.ndarray, polygon: np.ndarray) -> np.ndarray:
    half = len(polygon) // 2
    spine = ((polygon[:half] + polygon[::-1][:half]) / 2) @ (1, 1j)
    steps, spots = np.diff(spine) + 1e-9, (points @ (1, 1j))[:, None]
    feet = spine[:-1] + steps * np.clip(((spots - spine[:-1]) / steps).real, 0, 1)
    nearest = feet[np.arange(len(points)), np.abs(feet - spots).argmin(axis=1)]
    return np.column_stack([nearest.real, nearest.imag])


def _direction_target(labels: list[dict], strips: Strips, text: np.ndarray) -> np.ndarray:
    target = np.where(text == YES, NO, UNKNOWN).astype(np.uint8)
    for word in labels:
        if word["script"] in {"arabic", "hebrew"}:
            half, points = len(word["points"]) // 2, np.array(word["points"])
            band = np.stack([points[:half], points[::-1][:half]], axis=1)
            inside = find_pieces(np.stack([band[:-1], band[1:]], axis=1), strips.centre, strips.down)[0] >= 0
            target[np.convolve(inside, np.ones(17), "same") > 0] = UNKNOWN
            target[inside] = YES
    return target


def _shaken(rng: np.random.Generator, areas: Areas) -> Areas:
    """The locator's bands fit its own training pictures better than they will fit new ones."""
    shift, growth = (np.repeat(rng.normal(0, spread, len(areas)), areas.last_rung + 1) for spread in (0.05, 0.11))
    down = areas.rungs[:, 1] - areas.rungs[:, 0]
    moves = down[:, None] * (shift[:, None] + growth[:, None] * (-0.5, 0.5))[..., None]
    return Areas((areas.rungs + moves).astype(np.float32), areas.starts, areas.evidence)


def _inspect(
    rng: np.random.Generator, locator: InferenceSession, example: Example, source: str, labels: list[dict]
) -> Iterator[Atlas]:
    seen = example.image if source == "synthetic" else vary_look(rng, example.image, 0.3)
    areas = locate(seen, locator)
    if len(areas):
        areas = _shaken(rng, areas)
        strips = straighten(example.image, areas)
        text = text_target(example, strips.centre, strips.down)
        space = space_target(example, strips) if source != "bilingual" else np.full_like(text, UNKNOWN)
        targets = Verdicts(text, _body_target(labels, strips), space, _direction_target(labels, strips, text))
        yield strips.pixels.transpose(1, 0, 2), np.column_stack(targets), ink_target(example.mask, areas, text)


def _mistakes(rng: np.random.Generator, locator: InferenceSession, example: Example) -> Iterator[Atlas]:
    """False areas in the picture turned or zoomed, which the locator has not learnt by heart."""
    zoom, turn = np.exp(rng.uniform(-0.6, 0.5)), rng.choice([0, 0, 90, 180, 270]) + rng.normal(0, 8)
    height, width = example.image.shape[:2]
    affine = cv2.getRotationMatrix2D((width / 2, height / 2), turn, zoom)
    image = cv2.warpAffine(example.image, affine, (width, height), borderValue=example.image[0, 0].tolist())
    areas = locate(image, locator)
    labelled = np.zeros((height, width), np.uint8)
    for polygon in [*example.ignored, *map(band_outline, example.words)]:
        cv2.fillPoly(labelled, [(polygon @ affine[:, :2].T + affine[:, 2]).astype(np.int32)], 1)
    corners = (np.clip(areas.polygon(index), 0, None).astype(np.int32) for index in range(len(areas)))
    boxes = (cv2.boundingRect(polygon) for polygon in corners)
    false = [index for index, (x, y, w, h) in enumerate(boxes) if not labelled[y : y + h, x : x + w].any()]
    if false:
        pixels = straighten(image, areas.take(np.array(false))).pixels.transpose(1, 0, 2)
        yield (
            pixels,
            np.tile(np.array(Verdicts(NO, UNKNOWN, UNKNOWN, UNKNOWN), np.uint8), (len(pixels), 1)),
            np.full(pixels.shape[:2], NO_MASK, np.uint8),
        )


def gather_strips(data: Path, work: Path, locators: Sequence[InferenceSession], seed: int) -> dict[str, Atlas]:
    rng = np.random.default_rng(seed)
    found: dict[str, list[Atlas]] = {name: [] for name in MIX}
    for name in sources.REAL_SETS:
        for example, locator in product(sources.load_real(data, work, name), locators):
            for _ in range({"strokes": 16, "forms": 1}.get(name, 2)):
                found[name] += _inspect(rng, locator, example, name, [])
            for _ in range(8 if name == "textless" else 3):
                found["mistakes"] += _mistakes(rng, locator, example)
    for (path, labels), locator in product(sources.synthetic_rows(work), locators):
        found["synthetic"] += _inspect(rng, locator, sources.load_example(path, labels), "synthetic", labels)
    return {name: tuple(map(np.concatenate, zip(*parts, strict=True))) for name, parts in found.items()}


def draw_batch(rng: np.random.Generator, atlases: dict[str, Atlas]) -> tuple[np.ndarray, ...]:
    samples = []
    for name in rng.choice(list(MIX), BATCH, p=list(MIX.values())):
        first = rng.integers(len(atlases[name][0]) - COLUMNS)
        window, verdicts, ink = (part[first : first + COLUMNS] for part in atlases[name])
        if rng.random() < (0.5 if name in {"mistakes", "textless"} else 0.08):  # a column may read upwards
            window, verdicts, ink = window[::-1, ::-1], verdicts[::-1], ink[::-1, ::-1]
        samples.append((vary_look(rng, np.ascontiguousarray(window.transpose(1, 0, 2)), 0.5), verdicts, ink.T))
    return tuple(map(np.stack, zip(*samples, strict=True)))


def _entropy(logits: torch.Tensor, wanted: torch.Tensor, known: torch.Tensor) -> torch.Tensor:
    """The mean over the known targets, for each channel."""
    entropy = functional.binary_cross_entropy_with_logits(logits, wanted, known.float(), reduction="none")
    return entropy.sum((0, 1)) / known.sum((0, 1)).clamp(min=1)


def fit_inspector(atlases: dict[str, Atlas], work: Path, steps: int, seed: int) -> Network:
    torch.manual_seed(seed)
    network = Network(INSPECTOR)
    importance = torch.tensor([*Verdicts(text=1.3, body=1.0, space=1.5, right_to_left=0.3), 4.0])

    def batch_loss(rng: np.random.Generator) -> torch.Tensor:
        pixels, verdicts, ink = map(torch.from_numpy, draw_batch(rng, atlases))
        answer = network(pixels)
        logits = answer[:, INSPECTOR_INK:, VERDICT_ROW].transpose(1, 2).reshape(verdicts.shape)
        has_mask = (ink != NO_MASK).any(2).any(1)
        ink_logits = functional.pixel_shuffle(answer[has_mask, :INSPECTOR_INK], INSPECTOR_STRIDE).reshape(1, -1, 1)
        ink = ink[has_mask].reshape(1, -1, 1)
        losses = (
            _entropy(logits, (verdicts == YES).float(), verdicts != UNKNOWN),
            _entropy(ink_logits, ink / FULL_INK, ink != NO_MASK),
        )
        return importance * torch.cat(losses)

    fit(network, batch_loss, steps, work / "inspector.pt", seed)
    return network
