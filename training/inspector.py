"""Fit the inspector on strips of the areas that the locator finds, its mistakes included."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress, cycle, islice
from pathlib import Path

import cv2
import numpy as np
import torch
from torch.nn import functional

from training import drawing, sources, variants
from training.designs import INSPECTOR
from training.network import Network, fit
from training.synthetic.phrases import UNSPACED_SCRIPTS
from triglyph.adaptation.crops import vary_colours
from triglyph.adaptation.pictures import some_areas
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
from triglyph.geometry.bands import Bands, to_pieces, to_polygon, to_rungs
from triglyph.geometry.polygons import polygon_mask
from triglyph.stages.neural.locate import locate
from triglyph.stages.neural.networks import Inspector, Locator, Verdicts
from triglyph.stages.neural.strips import Strips, straighten

COLUMNS, BATCH = 128, 64
MIX = {"curved": 0.115, "bilingual": 0.07, "scene": 0.015, "strokes": 0.1, "web": 0.04, "textless": 0.015}
MIX |= {"forms": 0.025, "handwriting": 0.015, "typed": 0.02, "manuscripts": 0.09, "mistakes": 0.1}
MIX |= {"scenes": 0.12, "pages": 0.065, "comics": 0.055, "devices": 0.015, "clutter": 0.015, "rare": 0.015}
MIX |= {"tables": 0.005, "streets": 0.012, "squares": 0.008, "ledgers": 0.005, "faint": 0.015}
# Strips are drawn by their length, so these would hardly come up; and nearly all short strips would be mistakes.
MIX |= {"lone": 0.045, "leftward": 0.02}
_PRINTED, _SHOWN_THROUGH = ("typed", "forms", "pages"), 0.15  # the share of their strips that become the sheet behind
_LONGEST_LONE, _MOST_LONE = 48, 3  # columns of such a strip, and how many a picture gives
# Of a picture by each locator, if not one: as it is labelled, and turned and zoomed in search of mistakes.
VIEWS = {"strokes": 12, "manuscripts": 14, "typed": 3, "scene": 4, "web": 4, "curved": 2, "bilingual": 4}
MISTAKE_VIEWS = dict.fromkeys(sources.PHOTO_SETS, 3) | {"textless": 16, "bilingual": 6}
MOST_DRAWN = 1800  # pictures of a kind; their strips are held in memory
# (columns, rows, 3) pixels, (columns, verdicts) targets, and (columns, rows) ink targets.
Atlas = tuple[np.ndarray, np.ndarray, np.ndarray]


def _body_target(labels: list[dict], strips: Strips) -> np.ndarray:
    """Yes along the middle of each character, and no between them."""
    target = np.full(strips.starts[-1], UNKNOWN, np.uint8)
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
        target[find_pieces(pieces, strips.columns)[0] >= 0] = value
    return target


def _onto_spine(points: np.ndarray, polygon: np.ndarray) -> np.ndarray:
    spine = to_rungs(polygon).mean(axis=1) @ (1, 1j)
    steps, spots = np.diff(spine) + 1e-9, (points @ (1, 1j))[:, None]
    feet = spine[:-1] + steps * np.clip(((spots - spine[:-1]) / steps).real, 0, 1)
    nearest = feet[np.arange(len(points)), np.abs(feet - spots).argmin(axis=1)]
    return np.column_stack([nearest.real, nearest.imag])


def _direction_target(labels: list[dict], strips: Strips, text: np.ndarray) -> np.ndarray:
    target = np.where(text == YES, NO, UNKNOWN).astype(np.uint8)
    for word in labels:
        if word["script"] in {"arabic", "hebrew"}:
            inside = find_pieces(to_pieces(to_rungs(np.array(word["points"]))), strips.columns)[0] >= 0
            target[np.convolve(inside, np.ones(17), "same") > 0] = UNKNOWN
            target[inside] = YES
    return target


def _drawn_words(labels: list[dict]) -> list[np.ndarray]:
    """Their bands. In a script without spaces, a line is one word."""
    outlines = (word.get("line_points" if word["script"] in UNSPACED_SCRIPTS else "points") for word in labels)
    return [to_rungs(np.array(outline)) for outline in outlines if outline]


def _shaken(rng: np.random.Generator, areas: Bands) -> Bands:
    """The locator's bands fit its own training pictures better than they will fit new ones."""
    shift, growth = (np.repeat(rng.normal(0, deviation, len(areas)), areas.last_rung + 1) for deviation in (0.05, 0.11))
    down = areas.rungs[:, 1] - areas.rungs[:, 0]
    moves = down[:, None] * (shift[:, None] + growth[:, None] * (-0.5, 0.5))[..., None]
    return replace(areas, rungs=(areas.rungs + moves).astype(np.float32))


def _inspect(
    rng: np.random.Generator, locator: Locator, example: Example, source: str, labels: list[dict]
) -> list[Atlas]:
    """One for each area."""
    seen = example.image if source in drawing.KINDS else vary_colours(rng, example.image, 0.3)
    areas = locate(seen, locator)
    if not len(areas):
        return []
    areas = _shaken(rng, some_areas(rng, areas, INSPECTOR))
    strips = straighten(example.image, areas, INSPECTOR)
    text = text_target(example, strips.columns)
    words = _drawn_words(labels) if labels else example.words
    space = space_target([] if source in ("bilingual", *sources.LINE_SETS) else words, strips)
    targets = Verdicts(text, _body_target(labels, strips), space, _direction_target(labels, strips, text))
    whole = strips.pixels.transpose(1, 0, 2), np.column_stack(targets), ink_target(example.mask, areas, INSPECTOR, text)
    return list(zip(*(np.split(part, strips.starts[1:-1]) for part in whole), strict=True))


def _without_text(columns: int, shape: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    verdicts = np.array(Verdicts(NO, UNKNOWN, UNKNOWN, UNKNOWN), np.uint8)
    return np.tile(verdicts, (columns, 1)), np.full(shape, NO_MASK, np.uint8)


def _mistakes(rng: np.random.Generator, locator: Locator, example: Example) -> Iterator[Atlas]:
    """False areas in the picture turned or zoomed, which the locator has not learnt by heart."""
    zoom, turn = np.exp(rng.uniform(-0.6, 0.5)), rng.choice([0, 0, 90, 180, 270]) + rng.normal(0, 8)
    height, width = example.image.shape[:2]
    affine = cv2.getRotationMatrix2D((width / 2, height / 2), turn, zoom)
    image = cv2.warpAffine(example.image, affine, (width, height), borderValue=example.image[0, 0].tolist())
    areas = locate(image := vary_colours(rng, image, 0.3), locator)
    polygons = [*example.ignored, *map(to_polygon, example.words)]
    labelled = polygon_mask((polygon @ affine[:, :2].T + affine[:, 2] for polygon in polygons), image.shape)
    corners = (np.clip(areas.polygon(index), 0, None).astype(np.int32) for index in range(len(areas)))
    boxes = (cv2.boundingRect(polygon) for polygon in corners)
    false = [index for index, (x, y, w, h) in enumerate(boxes) if not labelled[y : y + h, x : x + w].any()]
    if false:
        pixels = straighten(image, areas.take(np.array(false)), INSPECTOR).pixels.transpose(1, 0, 2)
        yield pixels, *_without_text(len(pixels), pixels.shape[:2])


def _is_lone(verdicts: Verdicts) -> bool:
    return len(verdicts.text) <= _LONGEST_LONE and verdicts.text[len(verdicts.text) // 2] == YES


def _file(found: dict[str, list[Atlas]], name: str, strips: list[Atlas]) -> None:
    """Under their source, and again under `lone` or `leftward` if they are so."""
    verdicts = [Verdicts(*strip[1].T) for strip in strips]
    found[name] += strips
    found["lone"] += list(compress(strips, map(_is_lone, verdicts)))[:_MOST_LONE]
    found["leftward"] += compress(strips, (YES in it.right_to_left for it in verdicts))


def gather_strips(data: Path, work: Path, locators: Sequence[Locator], seed: int) -> dict[str, Atlas]:
    rng = np.random.default_rng(seed)
    found: dict[str, list[Atlas]] = {name: [] for name in MIX}
    for name in sources.REAL_SETS:
        for example, locator in ((it, each) for it in sources.load_real(data, work, name) for each in locators):
            for view in range(VIEWS.get(name, 1)):
                varied = variants.slanted(rng, example) if view % 2 else example
                varied = variants.inked_anew(rng, varied) if name == "manuscripts" and view % 3 == 2 else varied
                varied = variants.thickened(rng, varied) if name == "manuscripts" and view % 5 == 4 else varied
                _file(found, name, _inspect(rng, locator, varied, name, []))
            for _ in range(MISTAKE_VIEWS.get(name, 0)):
                found["mistakes"] += _mistakes(rng, locator, example)
    for kind in filter(MIX.__contains__, drawing.KINDS):
        rows = drawing.drawn(work, kind)
        for index, locator in zip(rng.permutation(len(rows))[:MOST_DRAWN], cycle(locators)):
            path, labels = rows[index]
            example = sources.load_drawn(path, labels)
            _file(found, kind, _inspect(rng, locator, example, kind, labels))
            for close_up in islice(variants.close_ups(example), 2 * (kind in ("scenes", "rare"))):
                _file(found, kind, _inspect(rng, locator, close_up, kind, []))
            found["mistakes"] += _mistakes(rng, locator, example) if kind not in ("scenes", "pages") else ()
    return {name: tuple(map(np.concatenate, zip(*parts, strict=True))) for name, parts in found.items()}


def draw_batch(rng: np.random.Generator, atlases: dict[str, Atlas]) -> tuple[np.ndarray, ...]:
    samples = []
    for name in rng.choice(list(MIX), BATCH, p=list(MIX.values())):
        first = rng.integers(len(atlases[name][0]) - COLUMNS)
        window, verdicts, ink = (part[first : first + COLUMNS] for part in atlases[name])
        if rng.random() < (0.5 if name in {"mistakes", "textless"} else 0.08):  # a column may read upwards
            window, verdicts, ink = window[::-1, ::-1], verdicts[::-1], ink[::-1, ::-1]
        pixels = np.ascontiguousarray(window.transpose(1, 0, 2))
        if name in _PRINTED and rng.random() < _SHOWN_THROUGH:
            samples.append((variants.shown_through(rng, pixels), *_without_text(COLUMNS, ink.T.shape)))
        else:
            samples.append((vary_colours(rng, pixels, 0.5), verdicts, ink.T))
    return tuple(map(np.stack, zip(*samples, strict=True)))


def _entropy(logits: torch.Tensor, wanted: torch.Tensor, known: torch.Tensor) -> torch.Tensor:
    """The mean over the known targets, for each channel."""
    entropy = functional.binary_cross_entropy_with_logits(logits, wanted, known.float(), reduction="none")
    return entropy.sum((0, 1)) / known.sum((0, 1)).clamp(min=1)


def inspector_losses(answer: torch.Tensor, verdicts: torch.Tensor, ink: torch.Tensor) -> torch.Tensor:
    """The entropy of each verdict and of the ink, for (batch, columns, verdicts) and (batch, rows, columns) targets."""
    row = answer[:, :, INSPECTOR.verdict_row].transpose(1, 2)
    logits = torch.stack([row[..., channels].flatten(1) for channels in INSPECTOR.verdicts], dim=2)
    has_mask = (ink != NO_MASK).any(2).any(1)
    ink_logits = functional.pixel_shuffle(answer[has_mask, INSPECTOR.ink], INSPECTOR.cell).reshape(1, -1, 1)
    ink = ink[has_mask].reshape(1, -1, 1)
    of_verdicts = _entropy(logits, (verdicts == YES).float(), verdicts != UNKNOWN)
    return torch.cat([of_verdicts, _entropy(ink_logits, ink / FULL_INK, ink != NO_MASK)])


def fit_inspector(atlases: dict[str, Atlas], work: Path, steps: int, seed: int, start: Inspector | None) -> Network:
    torch.manual_seed(seed)
    network = Network(INSPECTOR.layers)
    if start:
        rng = np.random.default_rng(seed)
        network.start_from(start, np.concatenate([draw_batch(rng, atlases)[0] for _ in range(4)]))
    importance = torch.tensor([*Verdicts(text=1.3, body=1.0, space=1.5, right_to_left=0.3), 4.0])

    def batch_loss(rng: np.random.Generator) -> torch.Tensor:
        pixels, verdicts, ink = map(torch.from_numpy, draw_batch(rng, atlases))
        return importance * inspector_losses(network(pixels), verdicts, ink)

    fit(network, batch_loss, steps, work / "inspector.pt", seed)
    return network
