"""Text in every style that erasing must remove, on grounds that it must spare."""

from typing import NamedTuple

import cv2
import numpy as np

from training.erasing.blocks import FINENESS, Block, Blocks
from training.erasing.grounds import Grounds
from training.erasing.labels import labels
from training.synthetic.backdrops import random_colour
from training.synthetic.canvas import LUMA
from training.synthetic.phrases import pick

SHAPE = (128, 160)
EMS = (19, 62)  # px; what lines of `outlook.HEIGHTS` may be set in
GROUNDS = ["photo"] * 14 + ["cartoon"] * 2 + ["line art"] * 5 + ["design"] * 3
_BAYER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]]) / 16
_BLACK, _WHITE = np.zeros(3), np.full(3, 255.0)

Coat = tuple[np.ndarray, np.ndarray]  # coverage from 0 to 1, and a colour or a picture


class Painted(NamedTuple):
    image: np.ndarray
    clean: np.ndarray  # as it would be without the text
    body: np.ndarray  # the coverage of the letters and their outline, from 0 to 1
    block: Block


def _apart(rng: np.random.Generator, other: np.ndarray, contrast: float) -> np.ndarray:
    while abs(((colour := random_colour(rng)) - other) @ LUMA) < contrast:
        pass
    return colour


def _lay(picture: np.ndarray, cover: np.ndarray, paint: np.ndarray) -> np.ndarray:
    paint = paint if paint.ndim == 3 else cv2.add(np.zeros_like(picture), (*paint.tolist(), 0))
    return cv2.blendLinear(paint, picture, cover, 1 - cover)


def _speed_lines(
    rng: np.random.Generator, picture: np.ndarray, tips: np.ndarray, centre: np.ndarray, ink: np.ndarray
) -> None:
    """Wedges that taper towards the text."""
    for tip in tips[rng.random(len(tips)) < rng.uniform(0.2, 0.9)]:
        heading = np.arctan2(*(tip - centre)[::-1]) + rng.normal(0, 0.2) + np.array([-1, 1]) * rng.uniform(0.02, 0.2)
        wedge = np.vstack([tip, tip + rng.uniform(15, 70) * np.column_stack([np.cos(heading), np.sin(heading)])])
        cv2.fillPoly(picture, [np.rint(8 * wedge).astype(np.int32)], ink.tolist(), cv2.LINE_AA, 3)


def _tail(
    rng: np.random.Generator, picture: np.ndarray, root: np.ndarray, away: np.ndarray, em: float, paper: np.ndarray
) -> None:
    """A bubble's tail, which is much like one more mark at the end of a column. `away` is a unit vector."""
    side, length = np.array([away[1], -away[0]]), em * rng.uniform(0.4, 1.5) * pick(rng, [1, 1, 1, -0.25])
    along = np.linspace(0, 1, 6)[:, None]
    spine = root + length * (along * away + rng.normal(0, 0.35) * along**2 * side)
    half = em * rng.uniform(0.04, 0.3) * (1 - along) ** rng.uniform(1, 2.5) * side
    outline = [np.rint(8 * np.vstack([spine - half, (spine + half)[::-1]])).astype(np.int32)]
    cv2.fillPoly(picture, outline, paper.tolist(), cv2.LINE_AA, 3)
    cv2.polylines(picture, outline, False, (255 - paper).tolist(), pick(rng, [1, 1, 2, 2, 3]), cv2.LINE_AA, 3)


def _frame(rng: np.random.Generator, ground: np.ndarray, block: Block, em: float, *, is_comic: bool) -> np.ndarray:
    """Draw a bubble, a button or a cell close round the text."""
    turn = np.linspace(0, 2 * np.pi, pick(rng, [9, 40, 60, 60]), endpoint=False) + rng.random()
    ring = np.column_stack([np.cos(turn), np.sin(turn)])
    if is_comic or rng.random() < 0.3:
        spikes = 1 + pick(rng, [0, 0, rng.uniform(0.1, 0.5)]) * (np.arange(len(ring)) % 2)
        ring = np.sign(ring) * np.abs(ring) ** rng.uniform(0.15, 0.6) * spikes[:, None] * 1.05
        if rng.random() < 0.4:  # a cloud, whose cusps point at the text
            ring *= 1 + rng.uniform(0.1, 0.5) * np.abs(np.sin(turn * rng.integers(2, 11) / 2))[:, None]
    else:
        ring = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
    linear, centre = block.to_picture[:, :2], block.to_picture[:, 2]
    ring = ring * (1 + em * rng.uniform(0.08, 0.6, 2) / np.hypot(*linear))
    outline, framed = [np.rint(8 * (ring @ linear.T + centre)).astype(np.int32)], ground.copy()
    paper = pick(rng, [_WHITE] * 9 + [_BLACK]) if is_comic else random_colour(rng)
    if is_comic and rng.random() < 0.4:  # on bare paper, nothing but its shape tells an outline from a letter
        framed[:] = paper
    cv2.fillPoly(framed, outline, paper.tolist(), cv2.LINE_AA, 3)
    if is_comic or rng.random() < 0.5:
        ink = 255 - paper if is_comic else random_colour(rng)
        cv2.polylines(framed, outline, True, ink.tolist(), pick(rng, [1, 1, 2, 2, 3, 5]), cv2.LINE_AA, 3)
        if is_comic and rng.random() < 0.4:
            _speed_lines(rng, framed, outline[0] / 8, centre, ink)
        for end in (-1, 1) if is_comic else ():
            if rng.random() < 0.55:
                away = end * linear[:, 0] / np.hypot(*linear[:, 0])
                root = ring[np.argmax(end * ring[:, 0] + rng.normal(0, 0.15) * ring[:, 1])] @ linear.T + centre
                _tail(rng, framed, root, away, em, paper)
    elif rng.random() < 0.3:  # a dithered or woven panel
        tile = rng.normal(0, rng.uniform(4, 22), (*rng.integers(1, 5, 2), 1))
        weave = np.pad(tile, ((0, len(ground) - len(tile)), (0, ground.shape[1] - tile.shape[1]), (0, 0)), "wrap")
        framed = (framed + weave).clip(0, 255).astype(np.uint8)
    opacity = 1 if is_comic else pick(rng, [1, 1, rng.uniform(0.4, 0.9)])
    return cv2.addWeighted(framed, opacity, ground, 1 - opacity, 0)


def _shifted(cover: np.ndarray, shift: np.ndarray) -> np.ndarray:
    return cv2.warpAffine(cover, np.column_stack([np.eye(2), shift]), cover.shape[::-1])


def _soft_coat(rng: np.random.Generator, body: np.ndarray, em: float) -> Coat:
    """A shadow, a relief or a glow."""
    kind, shift = rng.random(), em * rng.uniform((-0.06, -0.02), 0.12)
    if kind < 0.12:
        sides = np.maximum.reduce([_shifted(body, shift * share) for share in (0.35, 0.7, 1, 1.3)])
        return sides, random_colour(rng) * rng.uniform(0.3, 1)
    if kind < 0.35:
        glow = cv2.GaussianBlur(body, (0, 0), em * rng.uniform(0.03, 0.13)) * np.float32(rng.uniform(0.8, 2.5))
        return np.minimum(glow, 1), pick(rng, [_BLACK, _WHITE, random_colour(rng)])
    shadow = cv2.GaussianBlur(_shifted(body, shift), (0, 0), em * pick(rng, [0.005, *rng.uniform(0.005, 0.07, 3)]))
    return shadow * np.float32(rng.uniform(0.45, 1)), pick(rng, [*[_BLACK] * 7, random_colour(rng)])


def _coats(
    rng: np.random.Generator, block: Block, ground: np.ndarray, em: float, *, is_comic: bool, is_framed: bool
) -> tuple[list[Coat], np.ndarray]:
    """From the bottom up; and the coverage of the letters with their outline."""
    distance = cv2.distanceTransform((block.coverage < 100).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5)

    def widened(ems: float) -> np.ndarray:
        fine = block.coverage
        if ems:
            fine = np.maximum(fine, cv2.convertScaleAbs(np.maximum(FINENESS * em * ems + 1 - distance, 0), alpha=255))
        return cv2.resize(fine, ground.shape[1::-1], interpolation=cv2.INTER_AREA) / np.float32(255)

    weight = pick(rng, [0, 0, 0, rng.uniform(0.005, 0.02 if is_comic else 0.055)])
    body = letters = widened(weight)
    behind = np.array(cv2.mean(ground, (letters > 0.2).view(np.uint8))[:3])
    colour, coats = _apart(rng, behind, pick(rng, [25, 40, 60, 90] if is_framed else [40, 60, 80, 90])), []
    if is_comic:
        colour = np.full(3, rng.uniform(0, 50) if behind[0] > 90 else 255)
    if rng.random() < (0.12 * (not is_comic) if is_framed else 0.8 if is_comic else 0.42):
        if not is_comic:
            colour = pick(rng, [_WHITE, random_colour(rng), random_colour(rng)])
        edge = _BLACK if colour @ LUMA > 128 else _WHITE
        reach = weight + pick(rng, [rng.uniform(0.015, 0.07), rng.uniform(0.05, 0.17)])
        body = widened(reach)
        coats = [(body, edge if is_comic or rng.random() < 0.4 else _apart(rng, colour, 60))]
        if not is_comic and rng.random() < 0.08:
            body = widened(reach + rng.uniform(0.03, 0.08))
            coats.insert(0, (body, _apart(rng, coats[0][1], 60)))
    if rng.random() < (0.03 if is_comic else 0.15 if is_framed else 0.45):
        coats.insert(0, _soft_coat(rng, body, em))
        if len(coats) == 1 and rng.random() < 0.3 and coats[0][1] @ LUMA < 100:
            colour = _WHITE
    if not is_comic and rng.random() < 0.15:  # shaded or shiny letters
        patches = colour + rng.normal(0, 30, (rng.integers(3, 16), pick(rng, [1, 1, 6, 30]), pick(rng, [1, 3])))
        colour = cv2.resize(patches.clip(0, 255).astype(np.uint8), ground.shape[1::-1])
    opacity = rng.uniform(0.55, 0.9) if not coats and rng.random() < 0.06 else 1
    return [*coats, (letters * np.float32(opacity), colour)], body


def _dithered(rng: np.random.Generator, picture: np.ndarray) -> np.ndarray:
    """In a few colours, as in a GIF or a coarse print."""
    step, rows, columns = rng.uniform(12, 52), *np.indices(picture.shape[:2])
    screens = _BAYER[rows % 4, columns % 4], (rows + columns) % 2 / 2 + 0.25, rng.random(rows.shape)
    return (np.floor(picture / step + pick(rng, screens)[..., None]) * step).clip(0, 255).astype(np.uint8)


def _worn(seed: int, picture: np.ndarray) -> np.ndarray:
    """Dim light, a lens, sharpening, noise and compression. A picture and its clean ground take the same seed."""
    rng = np.random.default_rng(seed)
    if rng.random() < 0.15:
        gain = rng.uniform(0.4, 0.85)
        picture = cv2.convertScaleAbs(picture, alpha=gain, beta=(1 - gain) * rng.uniform(0, 255))
    if rng.random() < 0.04:
        return _dithered(rng, picture)
    if (kind := rng.random()) < 0.22:
        picture = cv2.GaussianBlur(picture, (0, 0), pick(rng, [*rng.uniform(0.4, 0.9, 2), rng.uniform(0.9, 1.7)]))
    elif kind < 0.3:
        amount = rng.uniform(0.3, 1)
        picture = cv2.addWeighted(picture, 1 + amount, cv2.GaussianBlur(picture, (0, 0), 1), -amount, 0)
    if rng.random() < 0.15:
        noise = rng.standard_normal((*picture.shape[:2], 1), np.float32) * np.float32(rng.uniform(1, 5))
        picture = (picture + noise).clip(0, 255).astype(np.uint8)
    if rng.random() < 0.45:
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(60, 96))]
        picture = cv2.imdecode(cv2.imencode(".jpg", picture, quality)[1], cv2.IMREAD_COLOR)
    return picture


def painted(rng: np.random.Generator, blocks: Blocks, ground: np.ndarray, kind: str, em: float) -> Painted:
    """Text of about `em` pixels, on a ground that is one of the `GROUNDS`."""
    is_comic = kind == "line art"
    block = blocks.block(rng, ground.shape[:2], em, columns=rng.random() < (0.75 if is_comic else 0.02))
    is_framed = rng.random() < {"line art": 0.7, "design": 0.5}.get(kind, 0.15)
    if is_framed:
        ground = _frame(rng, ground, block, em, is_comic=is_comic)
    coats, body = _coats(rng, block, ground, em, is_comic=is_comic, is_framed=is_framed)
    image = ground
    for cover, paint in coats:
        image = _lay(image, cover, paint)
    wear = rng.integers(2**32)
    return Painted(_worn(wear, image), _worn(wear, ground), body, block)


def caption(rng: np.random.Generator, blocks: Blocks, grounds: Grounds) -> np.ndarray:
    """(*SHAPE, 5) uint8: a picture as the mask network sees it, and its `labels`."""
    kind = pick(rng, GROUNDS)
    is_comic = kind == "line art"
    zoom = 2 if rng.random() < (0.5 if is_comic else 0.22) else 1  # small text is enlarged
    shape, em = (SHAPE[0] // zoom, SHAPE[1] // zoom), np.exp(rng.uniform(*np.log(EMS))) / zoom
    if is_comic or zoom > 1:
        em = min(em, rng.uniform(30, 50) / zoom)
    ground = grounds.crop(rng, kind, shape, pick(rng, [1, rng.uniform(0.45, 1), rng.uniform(0.7, 1.8)]))
    image, ground, body, _ = painted(rng, blocks, ground, kind, em)
    parts = ((image, cv2.INTER_CUBIC), (labels(image, ground, body, zoom), cv2.INTER_LINEAR))
    return np.dstack([cv2.resize(part, SHAPE[::-1], interpolation=method) for part, method in parts])
