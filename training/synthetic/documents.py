"""Compose pages, screens and comics, and wear them as scanners and time do."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from training.synthetic import backdrops, clutter, comics, devices, figures, pages, rarities, squares, streets
from training.synthetic.canvas import Canvas, Paint
from training.synthetic.pen import Box, Pen
from training.synthetic.phrases import SHAPED_SCRIPTS, SQUARE_SCRIPTS, UNSPACED_SCRIPTS, pick

SIDE = 512
# The families to take a font from, and the script.
_STYLES = (
    *[("print", "latin")] * 14, *[("mono", "latin")] * 5, *[("cursive", "latin")] * 3, ("latin", "latin"),
    *[(script, script) for script in ("chinese", "chinese", "chinese", "japanese", "korean", "cyrillic", "vietnamese")],
    *[(script, script) for script in ("arabic", "devanagari", "thai", "hebrew")],
)  # fmt: skip


def _figure(pen: Pen, box: Box) -> None:
    """Drawings side by side, some with a caption."""
    left, top, right, bottom = np.array(box, int).tolist()
    while right - left > 60 and bottom - top > 40 + 2 * pen.em:
        width, foot = min(int(pen.rng.integers(60, 300)), right - left), bottom - int(1.5 * pen.em)
        pick(pen.rng, figures.KINDS)(pen.rng, pen.canvas.image[top:foot, left : left + width], pen.paint.colour)
        if pen.rng.random() < 0.6 and (strip := pen.fill(width)):
            pen.put(strip, left + width / 2, foot + 1.1 * pen.em, 0.5)
        left += width + int(1.5 * pen.em) + 10


PARTS = {
    "pages": {
        pages.prose: 40,
        pages.table: 28,
        pages.contents: 5,
        pages.menu: 6,
        pages.titles: 6,
        pages.glossed: 3,
        _figure: 16,
    },
    "clutter": {
        clutter.set_solid: 5,
        clutter.among_small_figures: 5,
        clutter.over_another_sheet: 2,
        clutter.outlined_on_pattern: 3,
        pages.glossed: 2,
        pages.titles: 2,
    },
    "comics": {comics.panel: 1},
    "devices": {devices.segments: 3, devices.dots: 3, devices.relief: 2, devices.stacks: 2, _figure: 2},
    "rare": {
        rarities.ledger: 4,
        rarities.repeated_rows: 2,
        rarities.heavy_hand: 2,
        rarities.plates: 4,
        rarities.carved: 2,
        rarities.texture: 3,
        rarities.typescript: 3,
        rarities.headlines: 5,
        devices.stacks: 3,
        devices.segments: 2,
        pages.titles: 5,
    },
    "tables": {rarities.number_columns: 3, pages.table: 1},
    "streets": {streets.brickwork: 1, streets.facade: 1, streets.pictograms: 3},
    "squares": {squares.rows: 10, clutter.set_solid: 4, squares.spaced: 3, squares.friezes: 3},
    "ledgers": {rarities.ledger: 1, rarities.number_columns: 1, rarities.bare_digits: 1},
    "footnotes": {pages.small_print: 1},
}


_MEDIA = {
    "pages": ["clean", "clean", "dark", "coloured", "aged", "aged", "copied"],
    "clutter": ["clean", "clean", "clean", "dark", "coloured"],
    "rare": ["clean", "clean", "clean", "dark", "coloured", "aged"],
    "tables": ["clean", "clean", "clean", "dark", "aged", "copied"],
    "footnotes": ["clean", "clean", "dark", "aged", "copied"],
    "squares": ["clean", "clean", "clean", "dark", "coloured", "aged"],
}


def _pen(canvas: Canvas, ink: np.ndarray) -> Pen:
    rng = canvas.rng
    style, script = pick(rng, _STYLES)
    smallest = 12 if script in SQUARE_SCRIPTS | SHAPED_SCRIPTS else 17 if style == "cursive" else 9.5
    em = np.exp(rng.uniform(np.log(smallest), np.log(pick(rng, [20, 24, 32, 64]))))
    space = 0.6 if style == "mono" else 0 if script in UNSPACED_SCRIPTS else rng.uniform(0.22, 0.36)
    tracking = 0 if script in SHAPED_SCRIPTS or style == "cursive" else rng.uniform(-0.02, pick(rng, [0.02, 0.02, 0.1]))
    paint = Paint(ink, contrast=0, mottle=pick(rng, [0, 0, 0, 25]))
    pen = Pen(canvas, script, Path(), em, paint, tracking, space, np.exp(rng.normal(0, 0.07)))
    return pen.in_style(style, script)


def _boxes(rng: np.random.Generator) -> list[Box]:
    left, top, right, bottom = np.array([0, 0, SIDE, SIDE]) + rng.uniform(3, 24, 4) * (1, 1, -1, -1)
    cut, gap = SIDE * rng.uniform(0.35, 0.65), rng.uniform(4, 14)
    above, beside = (left, top, right, cut - gap), (left, top, cut - 2.5 * gap, bottom)
    return pick(
        rng,
        [
            [(left, top, right, bottom)],
            [above, (left, cut + gap, right, bottom)],
            [above, (left, cut + gap, right, bottom)],
            [beside, (cut + 2.5 * gap, top, right, bottom)],
        ],
    )


def _age(rng: np.random.Generator, canvas: Canvas) -> np.ndarray:
    """Stains, and the other side's print showing through, which is not text."""
    reverse = cv2.GaussianBlur(np.roll(canvas.mask[:, ::-1], rng.integers(5, 60), axis=0), (0, 0), rng.uniform(1.4, 3))
    stains = backdrops.smooth_noise(rng, canvas.mask.shape, int(rng.integers(4, 24)))[..., 0]
    shade = (1 - rng.uniform(0, 0.18) / 255 * reverse) * (1 - rng.uniform(0, 0.3) * (stains - 0.5).clip(0, 1))
    return (canvas.image * shade.astype(np.float32)[..., None]).astype(np.uint8)


def _to_black_and_white(rng: np.random.Generator, canvas: Canvas) -> np.ndarray:
    """As a fax or a copier: ragged strokes and specks."""
    grey = cv2.resize(cv2.cvtColor(canvas.image, cv2.COLOR_RGB2GRAY), None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
    noise = cv2.blur(rng.standard_normal(grey.shape, np.float32), (2, 2)) * rng.uniform(5, 36)
    level = np.median(grey) - rng.uniform(45, 80)
    cut = cv2.resize((grey + noise > level).view(np.uint8) * 255, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    canvas.mask = np.where(cv2.dilate(canvas.mask, np.ones((3, 3), np.uint8)) & (cut < 140), 255, 0).astype(np.uint8)
    return cv2.cvtColor(cut, cv2.COLOR_GRAY2RGB)


def compose(kind: str, rng: np.random.Generator, photos: Sequence[Path]) -> Canvas:
    """`kind` is one of `PARTS`."""
    medium = pick(rng, _MEDIA.get(kind, ["clean"]))
    paper = {"dark": rng.uniform(10, 50), "coloured": backdrops.random_colour(rng), "aged": rng.uniform(170, 235)}
    ground = np.clip(paper.get(medium, rng.uniform(235, 265)) + rng.normal(0, 4, 3), 0, 255)
    canvas = Canvas(rng, np.full((SIDE, SIDE, 3), ground, np.uint8), photos)
    parts, shares = zip(*PARTS[kind].items(), strict=True)
    for box in _boxes(rng):
        is_grey = medium == "copied" or (medium not in ("dark", "coloured") and rng.random() < 0.75)
        dark = rng.uniform(0, 30 if medium == "copied" else pick(rng, [40, 110]))
        pen = _pen(canvas, np.full(3, dark) if is_grey else canvas.contrasting(ground, 75))
        part = parts[rng.choice(len(parts), p=np.divide(shares, sum(shares)))]
        if pen.script in SHAPED_SCRIPTS and part in (pages.table, pages.contents):
            pen = pen.in_style("print")  # their fonts may have no figures
        part(replace(pen, em=max(pen.em, 14)) if medium == "copied" else pen, box)
    if medium in ("aged", "copied"):
        canvas.image = (_age if medium == "aged" else _to_black_and_white)(rng, canvas)
    if medium == "aged" or rng.random() < 0.3:
        canvas.image = backdrops.degrade(rng, canvas.image)
    return canvas
