"""Compose whole pictures: signs on photos, posters, pages and subtitles."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from training.synthetic import backdrops
from training.synthetic.canvas import Canvas, Paint, Pose
from training.synthetic.fonts import font_files
from training.synthetic.lettering import EM, set_line
from training.synthetic.phrases import SHAPED_SCRIPTS, SQUARE_SCRIPTS, UNSPACED_SCRIPTS, phrase, pick

SIDE = 448
SCRIPT_MIX = (
    ("latin",) * 18 + ("chinese",) * 12 + ("japanese", "korean", "cyrillic", "arabic", "devanagari") * 2
    + ("hebrew", "thai")
)  # fmt: skip


@dataclass(frozen=True)
class Recipe:
    families: Mapping[str, Sequence[str]]
    scripts: Sequence[str] = SCRIPT_MIX
    smallest: float = 9.0  # font size in pixels
    lengths: Sequence[int] = (1, 1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 30)
    upright: float = 0.15  # the share of Chinese, Japanese and Korean blocks that are set in columns
    kinds: Sequence[str] = ("photo",) * 7 + ("poster", "page") * 2 + ("subtitles",) * 2


def _sign_paint(rng: np.random.Generator, em: float, on_photo: bool) -> Paint:
    paint = Paint(contrast=rng.uniform(60, 110) if on_photo else rng.uniform(30, 100))
    if rng.random() < (0.5 if on_photo else 0.2):
        paint.panel = backdrops.random_colour(rng)
    if em > 15 and rng.random() < (0.4 if on_photo and paint.panel is None else 0.2):
        paint.outline = rng.uniform(0.025, 0.12)
    if em > 15 and rng.random() < 0.22:
        paint.shadow, paint.relief = (rng.uniform(-0.09, 0.09), rng.uniform(-0.04, 0.09)), rng.random() < 0.5
    if rng.random() < 0.25:
        paint.mottle = rng.uniform(5, 25)
    return paint


def _subtitle_paint(rng: np.random.Generator) -> Paint:
    colour = np.array(pick(rng, [(255, 255, 255)] * 4 + [(255, 240, 60), (215, 215, 215)])) - rng.uniform(0, 15, 3)
    shadow = (0.05, 0.05) if rng.random() < 0.25 else (0.0, 0.0)
    return Paint(colour, outline=rng.uniform(0.02, 0.08), edge=np.full(3, rng.uniform(0, 70)), shadow=shadow)


def _add_block(canvas: Canvas, recipe: Recipe, em: float, paint: Paint, kind: str) -> None:
    """Try to place a few rows that share a font and a pose."""
    rng, is_page = canvas.rng, kind in {"page", "subtitles"}
    script = pick(rng, recipe.scripts)
    is_square = script in SQUARE_SCRIPTS
    em = max(em, 11) if is_square or script in SHAPED_SCRIPTS else em
    font = pick(rng, font_files(pick(rng, recipe.families[script])))
    upright = is_square and rng.random() < recipe.upright
    tracking = rng.uniform(-0.04, 0.06)
    if rng.random() < (0.06 if is_page else 0.25) and script not in SHAPED_SCRIPTS:
        tracking = rng.uniform(0.08, 1.1 if script in UNSPACED_SCRIPTS else 0.4)
    weight = int(rng.integers(1, 3 if is_square else 5)) if em > 18 and rng.random() < 0.22 else 0
    scale = em / EM * np.array([np.exp(rng.normal(0, 0.06 if is_page else 0.17)), 1])
    room = int(0.85 * SIDE / (EM * scale[0] * ((1 if is_square else 0.65) + tracking)))
    length = max(1, min(pick(rng, recipe.lengths), room))
    rows = (
        int(rng.integers(1, 8)) if kind == "page" else pick(rng, [1, 1, 2, 3, 4, 5] if upright else [1, 1, 1, 2, 2, 3])
    )
    if is_square and length <= 2:
        rows = 1  # a stack of such rows is a column
    style = {"tracking": tracking, "space": rng.uniform(0.22, 0.5), "weight": weight, "upright": upright}
    counts = [length if length <= 2 else int(rng.integers(max(3, length // 2), length + 1)) for _ in range(rows)]
    rows_of_words = [phrase(rng, script, count) for count in counts]
    if kind == "subtitles" and script in UNSPACED_SCRIPTS | {"latin"} and length > 2 and rng.random() < 0.3:
        mark = pick(
            rng, ["-", "-", "...", "♪"] if script in UNSPACED_SCRIPTS or "DejaVu" in font.name else ["-", "..."]
        )
        rows_of_words = [[mark, *words, *[mark][: rng.integers(2)]] for words in rows_of_words]
    strips = [set_line(words, font, script, **style) for words in rows_of_words]
    sizes = np.array([strip.coverage.shape[::-1] for strip in strips]) * scale
    angle = 0.0 if is_page else pick(rng, [0, 0, rng.normal(0, 0.08), rng.normal(0, 0.3), rng.uniform(-1.6, 1.6)])
    angle = np.pi / 2 + 0.1 * angle if upright else angle
    shear = 0.0 if is_page or rng.random() < 0.6 else rng.normal(0, 0.18)
    linear = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]) @ [[1, shear], [0, 1]]
    width = sizes[:, 0].max()
    curvature = 0.0
    if not is_page and not upright and rows < 3 and width > 4 * em and rng.random() < 0.25:
        curvature = pick(rng, [-1, 1]) * min(rng.uniform(0.4, 3.2) / width, 0.3 / em)
    tops = np.concatenate([[0], np.cumsum(sizes[:, 1] + em * (rng.uniform(0.12, 0.7) + max(tracking, 0)))])
    shifts = (sizes[:, 0] - width) / 2 * (rng.random() < 0.6 and not curvature)
    margins = em * np.array([1.3 + tracking, 0.25])
    for _ in range(8):
        block = Pose(rng.uniform(0, SIDE, 2), linear, curvature)
        box = np.array([-width / 2, 0, width / 2, tops[-2] + sizes[-1, 1]])
        if not 0 <= block.outline(box).min() <= block.outline(box).max() < SIDE:
            continue
        if canvas.reserve([block.outline(box + np.concatenate([-margins, margins])).clip(0, SIDE)]):
            break
    else:
        return
    frame = block.outline(box + em * np.array([-1, -1, 1, 1]) * rng.uniform(0.12, 0.3)).round().astype(np.int32)
    if paint.panel is not None:
        cv2.fillPoly(canvas.image, [frame], paint.panel.tolist(), cv2.LINE_AA)
    if rng.random() < 0.15:
        cv2.polylines(canvas.image, [frame], True, backdrops.random_colour(rng).tolist(), 1 + int(em / 25), cv2.LINE_AA)
    has_icons, icon_side = rng.random() < 0.2, pick(rng, [-1, 1])
    is_ruled = kind == "page" and rng.random() < 0.25
    for strip, size, top, shift in zip(strips, sizes, tops, shifts, strict=False):
        middle = top + size[1] / 2
        pose = Pose(block.to_picture(np.array([shift, middle])), linear, curvature / (1 - curvature * middle))
        canvas.write(strip, pose, scale, paint, script)
        if has_icons and paint.colour is not None:
            place = pose.to_picture(np.array([icon_side * (size[0] / 2 + rng.uniform(0.65, 0.9) * em), 0])) - 0.45 * em
            if 0 <= place.min() <= place.max() < SIDE:
                colour = paint.colour if rng.random() < 0.6 else backdrops.random_colour(rng)
                backdrops.draw_icon(rng, canvas.image, *place.astype(int), int(0.9 * em), colour.tolist())
        if is_ruled and paint.colour is not None:
            rule = block.to_picture(np.array([[-width / 2 - em, 0], [width / 2 + em, 0]]) + (0, top + size[1] + 1))
            cv2.polylines(canvas.image, [rule.round().astype(np.int32)], False, paint.colour.tolist())


def compose(recipe: Recipe, rng: np.random.Generator, photos: Sequence[Path]) -> Canvas:
    kind = pick(rng, recipe.kinds)
    if kind in {"photo", "subtitles"}:
        photo = np.asarray(cv2.imread(str(pick(rng, photos)), cv2.IMREAD_COLOR_RGB))
        ground = backdrops.photo_ground(rng, photo, SIDE)
    else:
        paper = np.full(3, rng.uniform(215, 255)) if kind == "page" and rng.random() < 0.6 else None
        ground = backdrops.plain_ground(rng, SIDE, backdrops.random_colour(rng) if paper is None else paper)
    canvas = Canvas(rng, ground, photos)
    backdrops.add_clutter(rng, ground, int(rng.integers(0, 10 if kind == "poster" else 4)))
    if rng.random() < 0.12:
        backdrops.add_pattern(rng, ground)
    count, largest = {"page": (22, max(24, 2 * recipe.smallest)), "subtitles": (9, 44)}.get(kind, (10, 120))
    smallest = max(recipe.smallest, 17) if kind == "subtitles" else recipe.smallest
    for em in sorted(np.exp(rng.uniform(np.log(smallest), np.log(largest), count)), reverse=True):
        if kind == "subtitles":
            paint = _subtitle_paint(rng)
        else:
            paint = Paint(contrast=rng.uniform(50, 150)) if kind == "page" else _sign_paint(rng, em, kind == "photo")
        _add_block(canvas, recipe, em, paint, kind)
    canvas.image = backdrops.degrade(rng, canvas.image)
    return canvas
