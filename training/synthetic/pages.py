"""The parts of printed pages and screens. Each function fills a box."""

from dataclasses import replace

import cv2
import numpy as np

from training.synthetic import backdrops
from training.synthetic.figures import icon
from training.synthetic.lettering import EM
from training.synthetic.pen import DOWNWARDS, Box, Pen
from training.synthetic.phrases import SHAPED_SCRIPTS, SQUARE_SCRIPTS, figures, pick, prose_word

_OPENINGS = ("-", "–", "—", "•", "*", "...", "1.", "a)", "(2)", "§", "==", ">", "+", "#")
_CELL_PATTERNS = (
    "#", "#", "#", "##", "###", "####", "#.#", "##.##", "###.##", "#,###", "##,###.##", "$#,###", "#.#%", "(###)", "-#",
    "-##.##", "-###.##", "+#.##", ".###", "##.##-", "##/##/####", "20##-##-##", "##:##", "########", "word", "word",
    "word", "words", "words",
)  # fmt: skip


def _leading(pen: Pen) -> float:
    least = 1.3 if pen.script in SHAPED_SCRIPTS else 1.1 if pen.script in SQUARE_SCRIPTS else 0.95
    return pen.em * (least + pick(pen.rng, [0.15, 0.3, 0.3, 0.9]) * pen.rng.random() + pen.tracking)


def _column(pen: Pen, box: Box, leading: float, widest_space: float) -> None:
    (left, top, right, bottom), rng = box, pen.rng
    align = 1.0 if pen.script in ("arabic", "hebrew") else 0.0 if widest_space or rng.random() < 0.85 else 0.5
    is_list, opens = pen.script == "latin" and rng.random() < 0.25, True
    marked = pick(rng, [0, 0, 0, 0, 0.1, 0.6])  # the share of lines that are underlined or struck out
    baseline = top + pen.em
    while baseline < bottom - 0.2 * pen.em:
        closes = rng.random() < (0.5 if is_list else 0.15)
        indent = pen.em * pick(rng, [0, 1.5]) * (opens and not is_list and not align)
        width = (right - left - indent) * (rng.uniform(0.15, 0.9) if closes else 1)
        first = (pick(rng, _OPENINGS),) if opens and is_list else ()
        if strip := pen.fill(width, first, 0 if closes else widest_space):
            x = left + indent + align * (right - left)
            pen.put(strip, x, baseline, align)
            if rng.random() < marked:
                y, start = baseline + pen.em * pick(rng, [0.13, 0.13, -0.3]), x - align * pen.width(strip)
                pen.rule((start, y), (start + pen.width(strip), y), 1 + int(pen.em / 24))
        baseline, opens = baseline + leading * (1 + (closes and rng.random() < 0.3)), closes


def prose(pen: Pen, box: Box) -> None:
    """Columns, parted by gutters that may be hardly wider than a space."""
    (left, top, right, bottom), rng = box, pen.rng
    count = min(pick(rng, [1, 2, 2, 2, 3, 3]), max(int((right - left) / (8 * pen.em)), 1))
    is_ruled = rng.random() < 0.15
    gutter = (
        pen.em * rng.uniform(0.6 if is_ruled else 0.85, pick(rng, [1.2, 1.5, 2.5])) * (1.6 if pen.space > 0.5 else 1)
    )
    width, leading = (right - left + gutter) / count - gutter, _leading(pen)
    widest_space = pick(rng, [0, 1, 1]) * min(rng.uniform(0.7, 1.3), 1.1 * gutter / pen.em)
    if rng.random() < 0.3 and (strip := (large := replace(pen, em=pen.em * rng.uniform(1.2, 2.6))).fill(right - left)):
        large.put(strip, left, top + large.em)
        top += 1.5 * large.em
    for index in range(count):
        x, shift = left + index * (width + gutter), leading * rng.random() * (rng.random() < 0.25)
        _column(pen, (x, top + shift, x + width, bottom), leading, widest_space)
        if is_ruled and index:
            pen.rule((x - gutter / 2, top), (x - gutter / 2, bottom))


def small_print(pen: Pen, box: Box) -> None:
    """As at the foot of a form: rows so close that from afar they are one grey block."""
    (left, top, right, bottom), rng = box, pen.rng
    pen = pen.in_style("print", em=rng.uniform(8.5, 13), tracking=0, space=0.27, stretch=rng.uniform(0.8, 1.05))
    while top < bottom:
        end = min(top + pen.em * rng.uniform(3, 12), bottom)
        own = replace(pen, weight=int(rng.integers(3)))
        _column(own, (left, top, right, end), pen.em * rng.uniform(0.95, 1.2), pick(rng, [0, 0.6]))
        top = end + pen.em * rng.uniform(1, 6)


def _entry(pen: Pen, pattern: str) -> list[str]:
    if pattern.startswith("word"):
        return [prose_word(pen.rng, pen.script) for _ in range(pen.rng.integers(1, 2 + 2 * (pattern == "words")))]
    return [figures(pen.rng, pattern.replace("#", "", pen.rng.random() < 0.3 and pattern.count("#") > 1))]


def table(pen: Pen, box: Box) -> None:
    """Each entry is a line of its own, however close a rule lets it lie to the next."""
    (left, top, right, bottom), rng = box, pen.rng
    is_ruled, has_row_rules, is_striped = rng.random(3) < (0.55, 0.6, 0.25)
    padding = pen.em * (rng.uniform(0.13, pick(rng, [0.35, 0.35, 1.2])) if is_ruled else rng.uniform(0.6, 1.6))
    padding += 0.3 * pen.em * (pen.space > 0.5 and not is_ruled)
    pitch = pen.em * rng.uniform(1.3 if has_row_rules else 1.1, pick(rng, [1.5, 1.5, 2.3]))
    rows, is_grid = int((bottom - top) / pitch), rng.random() < 0.25
    patterns, rule = (
        _CELL_PATTERNS[: 4 if is_grid else None],
        (1 + int(rng.random() * pen.em / 16), rng.uniform(0.3, 1)),
    )
    for row in range(0, rows if is_striped else 0, 2):
        window = pen.canvas.image[int(top + row * pitch) : int(top + (row + 1) * pitch), int(left) : int(right)]
        window[:] = 0.88 * window + 0.12 * pen.paint.colour
    edges = [left]
    while rows:
        pattern, align, filled = pick(rng, patterns), pick(rng, [0, 0.5, 1, 1]), pick(rng, [1, 1, 1, 0.6])
        strips = [pen.set(_entry(pen, pattern)) for _ in range(rows)]
        width = max(map(pen.width, strips))
        if edges[-1] + width + 2 * padding > right:
            break
        for row, strip in enumerate(strips):
            if rng.random() < filled:
                pen.put(strip, edges[-1] + padding + align * width, top + (row + 0.5) * pitch + 0.33 * pen.em, align)
        edges.append(edges[-1] + width + 2 * padding)
    for x in edges if is_ruled else ():
        pen.rule((x, top), (x, top + rows * pitch), *rule)
    for row in range(rows + 1 if has_row_rules else 0):
        pen.rule((left, top + row * pitch), (edges[-1], top + row * pitch), *rule)


def contents(pen: Pen, box: Box) -> None:
    """Titles and numbers. The leaders between them are not text."""
    (left, top, right, bottom), rng = box, pen.rng
    leader, spaced = pick(rng, "....-_"), replace(pen, tracking=rng.uniform(0, 0.45))
    for baseline in np.arange(top + pen.em, bottom, pen.em * rng.uniform(1.2, 2.2)):
        title, number = (
            pen.fill((right - left) * rng.uniform(0.25, 0.6)),
            pen.set([figures(rng, pick(rng, ["#", "##", "#.##"]))]),
        )
        if title:
            pen.put(title, left, baseline)
            pen.put(number, right, baseline, 1)
            room = right - left - pen.width(title) - pen.width(number) - 0.9 * pen.em
            step = spaced.width(spaced.set([leader * 2])) - spaced.width(spaced.set([leader]))
            if room > 5 * step > 0:
                dots = spaced.set([leader * int(room / step)])
                spaced.put(dots, right - pen.width(number) - 0.5 * pen.em, baseline, 1, is_text=False)


def menu(pen: Pen, box: Box) -> None:
    """Rows of labels with icons, tick boxes and buttons, which are not text."""
    (left, top, right, bottom), rng, image = box, pen.rng, pen.canvas.image
    colour, kind = pen.paint.colour.tolist(), pick(rng, ["icon", "icon", "box", "button", "plain"])
    for baseline in np.arange(top + 1.4 * pen.em, bottom - 0.5 * pen.em, pen.em * rng.uniform(2, 3)):
        x = left + 0.5 * pen.em
        while x + pen.width(strip := pen.set(_entry(pen, "words"))) + 2 * pen.em < right:
            corner, size = (int(x), int(baseline - 0.85 * pen.em)), int(pen.em)
            if kind == "icon" and rng.random() < 0.7:
                icon(rng, image[corner[1] : corner[1] + size, corner[0] : corner[0] + size], pen.paint.colour)
            elif kind == "icon":
                backdrops.draw_icon(rng, image, *corner, size, colour)
            elif kind != "plain":
                inset = 0.35 * pen.em * (kind == "button")
                far = np.add(corner, (size + (pen.width(strip) + inset) * (kind == "button"), size + inset))
                cv2.rectangle(image, (corner[0], int(corner[1] - inset)), far.astype(int).tolist(), colour)
            x += pen.em * {"button": 0.65, "plain": 0}.get(kind, rng.uniform(1.3, 1.7))
            pen.put(strip, x, baseline)
            x += pen.width(strip) + pen.em * rng.uniform(1.5, 5)


def titles(pen: Pen, box: Box) -> None:
    """Letter-spaced headings, each with ordinary print below."""
    (left, top, right, bottom), rng = box, pen.rng
    while top + 3.5 * pen.em < bottom:
        tracking = 0 if pen.script in SHAPED_SCRIPTS else rng.uniform(0.2, pick(rng, [0.7, 1.7]))
        large = replace(pen, em=pen.em * rng.uniform(1, 1.8), tracking=tracking, space=0.3 + 0.3 * tracking)
        words = [prose_word(rng, pen.script).upper() for _ in range(rng.integers(1, 3))]
        strip, x = large.set(words), (left + right) / 2
        if large.width(strip) < right - left and len(words[0]) > 2:
            large.put(strip, x, top + large.em, 0.5)
        if strip := pen.fill((right - left) * rng.uniform(0.5, 1)):
            pen.put(strip, x, top + large.em + 1.7 * pen.em, 0.5)
        top += large.em + pen.em * rng.uniform(2.5, 4)


def with_readings(pen: Pen, words: list[str], x: float, baseline: float, share: float) -> None:
    """A line of Japanese, with small kana beside this share of its kanji. Each run of them is a line of its own."""
    strip, small = pen.set(words), replace(pen, em=pen.em * pen.rng.uniform(0.42, 0.52), tracking=0, weight=0)
    pen.put(strip, x, baseline)
    free = -np.inf
    for character, (start, *_) in zip("".join(words), np.concatenate(strip.boxes), strict=True):
        if character >= "一" and start > free and pen.rng.random() < share:
            kana = small.set(["".join(map(chr, pen.rng.integers(0x3042, 0x3094, pen.rng.integers(2, 6))))])
            above = baseline - (0.5 if pen.upright else 0.9) * pen.em - (0.56 if pen.upright else 0.2) * small.em
            small.put(kana, x + start * pen.scale[0] - 0.1 * pen.em, above)
            free = start + small.width(kana) / pen.scale[0] + 0.7 * EM


def glossed(pen: Pen, box: Box) -> None:
    left, top, right, bottom = box
    pen = pen.in_style("japanese", "japanese", em=pen.rng.uniform(18, 48), tracking=0, space=0)
    if pen.rng.random() < 0.5:
        pen, (left, top, right, bottom) = replace(pen, upright=True, frame=DOWNWARDS), (top, -right, bottom, -left)
    for baseline in np.arange(top + 1.6 * pen.em, bottom, pen.em * pen.rng.uniform(1.7, 2.3)):
        if strip := pen.fill((right - left) * pen.rng.uniform(0.5, 0.93)):
            with_readings(pen, strip.words, left, baseline, 0.8)
