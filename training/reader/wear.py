"""Make set text look as it does in a crop: framed as the detector frames it, printed or painted, and photographed."""

from math import exp, log
from random import Random

import cv2
import numpy as np

from training.reader.fonts import EM
from training.reader.typeset import Place, Setting
from triglyph.reading.strips import ROWS

_ACROSS = (np.arange(ROWS, dtype=np.float32)[:, None] + 0.5) / ROWS - 0.5
_NOISE = np.random.default_rng(0).standard_normal((256, 4096), np.float32)
_BLOTCHES = cv2.GaussianBlur(_NOISE, (0, 0), 1.5) * 5.3
_CLOUDS = cv2.GaussianBlur(_NOISE, (0, 0), 12) * 42
_RIPPLES = cv2.GaussianBlur(_NOISE, (0, 0), 4) * 14
_PITCH = 4  # pixels between dots
LONGEST = 2000  # columns


def _patch(random: Random, field: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    top, left = random.randint(0, len(field) - shape[0]), random.randint(0, field.shape[1] - shape[1])
    return field[top : top + shape[0], left : left + shape[1]]


def _between(random: Random, low: float, high: float) -> float:
    return exp(random.uniform(log(low), log(high)))


def _disc(radius: int) -> np.ndarray:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2)


def _shifted(ink: np.ndarray, x: float, y: float, scale: float = 1) -> np.ndarray:
    return cv2.warpAffine(ink, np.array([[scale, 0, x], [0, scale, y]]), ink.shape[::-1])


def _restyled(random: Random, ink: np.ndarray, is_dense: bool) -> np.ndarray:
    chance = random.random()
    if chance < 0.14:
        return cv2.dilate(
            ink, np.ones((random.randint(1, 2 if is_dense else 4), random.randint(2, 2 if is_dense else 4)))
        )
    if chance < 0.2:
        return cv2.addWeighted(ink, 0.3, cv2.erode(ink, np.ones((2, 2))), 0.7, 0)
    return ink


def dotted(random: Random, setting: Setting) -> Setting:
    """Small text with a dot for each pixel, as from a dot-matrix or receipt printer or on a board of lamps."""
    dot = np.zeros((_PITCH, _PITCH), np.uint8)
    dot[: random.choice([2, 3, 3, 4]), : random.choice([2, 3, 3, 4])] = 255
    places = [Place(it.symbol, it.middle * _PITCH, it.leeway * _PITCH) for it in setting.places]
    ink = cv2.blur(np.kron(setting.ink > 0.4 * setting.ink.max(), dot), (2, 2))
    return Setting(ink, places, setting.em * _PITCH, setting.baseline * _PITCH)


def _cluttered(random: Random, setting: Setting, ink: np.ndarray, box: tuple[int, ...], has_ruby: bool) -> np.ndarray:
    """With the rows above and below, rules, and the borders of cells."""
    (left, top, width, height), em = box, setting.em
    clutter = ink.copy()
    if has_ruby:
        ruby = _shifted(ink, random.uniform(0, width / 2), top - (top + height) / 2 - random.uniform(0, 2), 0.5)
        np.maximum(clutter, ruby, out=clutter)
    for side in (-1, 1):
        if random.random() < 0.18:
            gap = em * random.uniform(-0.12 * (height > 0.85 * em), 0.25)  # descenders may pass between ascenders
            row = _shifted(ink, random.uniform(-1, 1) * em, side * (height + gap))
            np.maximum(clutter, row, out=clutter)
    underlined = 0.4 if any(place.symbol in ("_", "@") for place in setting.places) else 0.08  # as links are
    rules = [
        (underlined, setting.baseline + random.uniform(0.03, 0.25) * em),
        (0.03, top - random.uniform(0.05, 0.25) * em),
    ]
    for chance, y in [*rules, (0.02, top + height * random.uniform(0.4, 0.65))]:
        if random.random() < chance:
            cv2.line(
                clutter,
                (0, round(y)),
                (ink.shape[1], round(y + random.gauss(0, 1))),
                255,
                1 + (em >= EM) * random.randint(0, 1),
            )
    for x in (left - random.uniform(0.08, 0.3) * em, left + width + random.uniform(0.08, 0.3) * em):
        if random.random() < 0.03:
            cv2.line(clutter, (round(x), 0), (round(x), len(ink)), 255, 1)
    for place in setting.places if random.random() < 0.03 else ():
        if place.symbol == " ":
            cv2.line(
                clutter,
                (round(place.middle), 0),
                (round(place.middle), len(ink)),
                255,
                random.randint(1, 2) if em >= EM else 1,
            )
    return clutter


def _grid(random: Random, left: float, middle: float, height: float, scale: float, columns: int, bend: float) -> list:
    """Where each pixel of a strip is taken from. `scale` is in source pixels a column."""
    along = np.arange(columns, dtype=np.float32) + 0.5
    wave = np.sin(along * random.uniform(0.005, 0.04) + random.uniform(0, 7))
    slope = along / columns - 0.5
    middles = middle + height * bend * (random.gauss(0, 0.04) * wave + random.gauss(0, 0.07) * slope)
    heights = height * (1 + bend * random.gauss(0, 0.1) * slope)
    shear = random.gauss(0, 0.16 * bend) * height
    return [left - 0.5 + along * scale + shear * _ACROSS, middles - 0.5 + heights * _ACROSS]


def _reshaped(random: Random, grid: list[np.ndarray], scale: float) -> list[np.ndarray]:
    """Other proportions, and slightly other curves, as if in a font that training lacks."""
    xs, ys = grid
    bulge = random.gauss(0, 0.12) * (_ACROSS**2 - 0.25) + random.gauss(0, 0.3) * _ACROSS * (_ACROSS**2 - 0.25)
    ripple = random.uniform(0, 0.6) * scale
    return [
        xs + ripple * _patch(random, _RIPPLES, xs.shape),
        ys + ripple * _patch(random, _RIPPLES, xs.shape) * 0.6 + bulge * ROWS * scale,
    ]


def _ground(random: Random, photos: list[np.ndarray], shape: tuple[int, ...]) -> np.ndarray:
    """A piece of a photo, from 0 to 1."""
    photo, zoom = random.choice(photos), _between(random, 0.7, 4)
    part = _patch(random, photo, (round(ROWS / zoom), min(max(round(shape[1] / zoom), 2), photo.shape[1])))
    return cv2.resize(part, shape[::-1]).astype(np.float32) / 255


def _painted(
    random: Random, ink: np.ndarray, rim: np.ndarray | None, photos: list[np.ndarray], is_rough: bool
) -> np.ndarray:
    """Ink is near 1 and ground near 0, unless a rim sets the ink off from a ground that is like it."""
    if rim is not None:
        ground = (
            _ground(random, photos, ink.shape) * random.uniform(0.5, 1.2)
            if random.random() < 0.7
            else min(random.uniform(0.3, 1.5), 1)
        )
        under = ground * (1 - rim * random.uniform(0.7, 1))
        return under + ink * (1 - under)
    if not is_rough:
        return ink
    chance = random.random()
    if chance < 0.04:  # embossed
        soft = cv2.GaussianBlur(ink, (0, 0), 0.8)
        return (
            soft - _shifted(soft, random.choice([-1.3, 1.3]), random.uniform(0.7, 1.5)) + random.uniform(0, 0.3) * soft
        )
    if chance < 0.35:
        ink = ink * (1 + random.uniform(0, 0.25) * _patch(random, random.choice([_BLOTCHES, _CLOUDS]), ink.shape))
    if random.random() < 0.45:
        ground = _ground(random, photos, ink.shape) * random.uniform(0.2, 0.9)
        ink = ground + ink * (1 - ground)
    if random.random() < 0.1:  # a stamp's edge, a pen's stroke or a watermark
        stroke, width = np.zeros(ink.shape, np.uint8), random.choice([1, 1, 2, 2, 8, 14])
        ends = [(random.randrange(ink.shape[1]), y) for y in (-4, ROWS + 4)]
        if random.random() < 0.3:
            cv2.circle(stroke, (ends[0][0], random.randint(-ROWS, 2 * ROWS)), 2 * ROWS, 255, width, cv2.LINE_AA)
        else:
            cv2.line(stroke, *ends, 255, width, cv2.LINE_AA)
        ink = np.maximum(ink, stroke * np.float32(random.uniform(0.3, 1 if width < 3 else 0.5) / 255))
    return ink


def photographed(
    random: Random, grey: np.ndarray, fewest_rows: float, is_rough: bool, may_threshold: bool = False
) -> np.ndarray:
    """Blurred, shrunk, noisy, thresholded or compressed; `grey` spans about 1, and the answer about 150."""
    columns, rows = grey.shape[1], min(round(_between(random, fewest_rows, 44)), ROWS)
    if is_rough and random.random() < 0.3:
        blur = random.uniform(0.3, 0.45) * ROWS / fewest_rows
        grey = cv2.GaussianBlur(grey, (0, 0), blur * random.uniform(0.4, 1.2), sigmaY=blur * random.uniform(0.4, 1))
    small = cv2.resize(grey, (max(round(columns * rows / ROWS), 2), rows), interpolation=cv2.INTER_AREA)
    if is_rough:
        small = small + random.uniform(0, 0.25) * _patch(random, _CLOUDS, small.shape) * (random.random() < 0.4)
        small = small + _between(random, 0.005, 0.08) * _patch(random, _NOISE, small.shape)
    if may_threshold and rows > 1.8 * fewest_rows and random.random() < 0.15:  # a scan in black and white
        small = (small > random.uniform(0.3, 0.5) * small.max()).astype(np.float32)
    pixels = cv2.addWeighted(small, 150, small, 0, 50, dtype=cv2.CV_8U)
    if random.random() < 0.35:
        pixels = cv2.imdecode(cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, random.randint(30, 90)])[1], 0)
    return cv2.resize(pixels, (columns, ROWS), interpolation=cv2.INTER_CUBIC).astype(np.float32)


def _photocopied(random: Random, ink: np.ndarray) -> np.ndarray:
    soft = cv2.GaussianBlur(ink, (0, 0), random.uniform(0.5, 1.1))
    soft += random.uniform(0.02, 0.13) * _patch(random, _BLOTCHES, ink.shape)
    return np.clip((soft - random.uniform(0.25, 0.55) * min(float(soft.max()), 1)) * 6 + 0.5, 0, 1)


def _dithered(random: Random, ink: np.ndarray) -> np.ndarray:
    """As a scanner in black and white shows grey ink, or a shaded cell."""
    rows, columns = np.ogrid[:ROWS, : ink.shape[1]]
    pitch = random.uniform(0.9, 2.2)
    screen = (
        np.sin(rows * pitch) * np.sin(columns * pitch)
        if random.random() < 0.5
        else _patch(random, _NOISE, ink.shape) / 2
    )
    ground = random.choice([0, 0, random.uniform(0.1, 0.4)])
    return np.clip((ground + ink * (1 - ground) - 0.5 + 0.4 * screen) * 4 + 0.5, 0, 1).astype(np.float32)


def worn(
    random: Random, setting: Setting, photos: list[np.ndarray], *, is_dense: bool, has_ruby: bool = False
) -> tuple[np.ndarray, list[Place]] | None:
    """A grey (ROWS, columns) strip, and the places in it. `is_dense` text has fine detail, and is treated gently."""
    em, is_rough = setting.em, random.random() < (0.45 if is_dense else 0.6) and setting.em >= EM
    ink = _restyled(random, setting.ink, is_dense) if em == EM else setting.ink
    box = left, top, width, height = cv2.boundingRect(ink)
    bottom = top + height
    if random.random() < 0.3 or height < 0.45 * em:  # the height of the font, not of these letters
        top, bottom = (
            min(top, setting.baseline - 0.75 * em),
            max(bottom, setting.baseline + random.uniform(0, 0.2) * em),
        )
    loose = random.choice([0.08, 0.14, 0.14, 0.2, 0.25, 0.4]) * (bottom - top)
    top, bottom = top - random.uniform(-0.12, 1) * loose, bottom + random.uniform(-0.12, 1) * loose
    if bottom > setting.baseline + 0.15 * em and not is_dense and random.random() < 0.15:  # descenders are cut short
        bottom = setting.baseline + random.uniform(0.08, 0.2) * em
    top -= has_ruby * random.choice([0, 0, 0.2, 0.45]) * em
    before, after = (random.triangular(0, 0.35, 0.05) * (bottom - top) for _ in range(2))
    scale = (bottom - top) / ROWS * exp(random.gauss(0, 0.08 if is_dense else 0.15))
    columns = max(round((width + before + after) / scale), ROWS // 3)
    if columns > LONGEST:
        return None
    grid = _grid(
        random,
        left - before,
        (top + bottom) / 2,
        bottom - top,
        scale,
        columns,
        random.choice([0.1, 0.4, 1.0]) if is_rough else 0.15,
    )
    if em == EM and random.random() < 0.45:
        grid = _reshaped(random, grid, scale)

    def framed(layer: np.ndarray) -> np.ndarray:
        return cv2.remap(layer, *grid, cv2.INTER_LINEAR if em >= EM else cv2.INTER_CUBIC) * np.float32(1 / 255)

    rim, chance = None, random.random() if em >= EM else 1
    if chance < (0.2 if is_dense else 0.1):  # outlined, or with a shadow
        halo = cv2.dilate(ink, _disc(random.choice([1, 1, 2, 2, 3])))
        rim = framed(
            random.choice([halo, halo, cv2.blur(halo, (4, 4))]) if random.random() < 0.8 else _shifted(halo, 1.5, 1.5)
        )
    strokes = framed(_cluttered(random, setting, ink, box, has_ruby) if rim is None else ink)
    if rim is None and is_rough and random.random() < 0.2:
        strokes = _photocopied(random, strokes)
    elif rim is None and not is_dense and random.random() < 0.05:
        strokes = _dithered(random, strokes)
    grey = _painted(random, strokes, rim, photos, is_rough)
    fewest_rows = (15 if is_dense else 9) * max((bottom - top) / (1.15 * em), 0.9) * (1 if rim is None else 1.4)
    grey = photographed(
        random, grey, fewest_rows if em >= EM else 43, is_rough, may_threshold=rim is None and not is_rough
    )
    return grey, [Place(it.symbol, (it.middle - left + before) / scale, it.leeway / scale) for it in setting.places]


def reframed(random: Random, crop: np.ndarray, margin: int) -> np.ndarray:
    """A real line from a crop with a margin, framed a little differently each time."""
    height = len(crop) - 2 * margin
    top, bottom, left, right = (margin - random.uniform(-0.06, 0.11) * height for _ in range(4))
    width, rows = crop.shape[1] - left - right, len(crop) - top - bottom
    columns = min(max(round(width / rows * ROWS * exp(random.gauss(0, 0.12))), ROWS // 3), LONGEST)
    grid = _grid(random, left, top + rows / 2, rows, width / columns, columns, 0.5)
    grey = cv2.remap(crop, *grid, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).astype(np.float32)
    grey = cv2.normalize(grey, None, 0, 1, cv2.NORM_MINMAX).clip(0) ** _between(random, 0.6, 1.6)
    return photographed(random, grey, 18, random.random() < 0.5) if random.random() < 0.5 else 150 * grey
