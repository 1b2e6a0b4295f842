"""What the other pictures hold too little of for the locator to get it right. Each function fills a box."""

from dataclasses import replace

import cv2
import numpy as np

from training.synthetic import backdrops
from training.synthetic.canvas import Paint
from training.synthetic.lettering import word_width
from training.synthetic.pen import Box, Pen
from training.synthetic.phrases import figures, pick, prose_word

LONE = "ABCDEFGHJKLMNOPQRSTUVWXYZ0123456789ADPRGMBS"
_SHORT_ENTRIES = ("", "", "", "##", "##", "###", "1#", "####", "#.#", ".##")  # the empty ones count upwards


def _window(pen: Pen, box: Box) -> np.ndarray:
    left, top, right, bottom = np.array(box, int).tolist()
    return pen.canvas.image[top:bottom, left:right]


def lay_photo(pen: Pen, box: Box) -> np.ndarray:
    photo = np.asarray(cv2.imread(str(pick(pen.rng, pen.canvas.photos)), cv2.IMREAD_COLOR_RGB))
    window = _window(pen, box)
    window[:] = backdrops.photo_ground(pen.rng, photo, max(window.shape))[: len(window), : window.shape[1]]
    return window


def ledger(pen: Pen, box: Box) -> None:
    """Wide cells and close rows of small counts: a digit lies far nearer to the next row than to the next cell."""
    (left, top, right, bottom), rng = box, pen.rng
    pen = pen.in_style(pick(rng, ["print", "print", "mono"]), em=np.exp(rng.uniform(2.25, 3.5)), tracking=0)
    pitch, rule = pen.em * rng.uniform(1.05, 1.5), (1, rng.uniform(0.4, 1))
    baselines, is_ruled = np.arange(top + pen.em, bottom, pitch), rng.random() < 0.65
    for baseline in baselines[:: pick(rng, [3, 5, 5, 10, 100])] - pitch / 2 - 0.35 * pen.em:
        pen.rule((left, baseline), (right, baseline), *rule)
    while left + (width := pen.em * rng.uniform(3, 8)) < right:
        zeros, align = pick(rng, [0.1, 0.5, 0.8, 1]), pick(rng, [1, 1, 1, 0.5, 0])
        patterns, inset = (
            pick(rng, [["#"], ["#"] * 6 + ["##"], ["#", "#", "##", "###"]]),
            rng.uniform(0.15 if is_ruled else 0.6, 0.9),
        )
        for baseline in baselines:
            entry = "0" if rng.random() < zeros else figures(rng, pick(rng, patterns))
            pen.put(pen.set([entry]), left + align * width + (1 - 2 * align) * inset * pen.em, baseline, align)
        left += width
        if is_ruled:
            pen.rule((left, top), (left, bottom), *rule)


def bare_digits(pen: Pen, box: Box) -> None:
    """Short columns without rules, which only their digits tell from a word in stacked letters."""
    (left, top, right, bottom), rng = box, pen.rng
    pen = pen.in_style(pick(rng, ["print", "latin"]), em=np.exp(rng.uniform(2.35, 3.4)), tracking=0)
    pitch, digits = pen.em * rng.uniform(1, 1.35), pick(rng, ["0123456789", "00000123456789"])
    for x in np.arange(left + pen.em, right - pen.em, pen.em * rng.uniform(3, 7)):
        for baseline in np.arange(top + pen.em, bottom, pitch):
            if rng.random() < 0.88:
                pen.put(pen.set([pick(rng, digits)]), x, baseline, 0.5)


def number_columns(pen: Pen, box: Box) -> None:
    """Close rows of short entries, far from the next column. From afar, each column looks like one line."""
    (left, top, right, bottom), rng = box, pen.rng
    style, em = pick(rng, ["print", "print", "print", "mono"]), np.exp(rng.uniform(2.3, 3.7))
    pen = pen.in_style(style, em=em, tracking=0, space=0.3)
    baselines = np.arange(top + pen.em, bottom, pen.em * rng.uniform(0.9, 1.35))
    is_ruled, pen = rng.random() < 0.5, replace(pen, weight=pick(rng, [0, 0, 1, 2]))
    while left + (width := pen.em * rng.uniform(4, 10)) < right:
        pattern, align, count = pick(rng, _SHORT_ENTRIES), pick(rng, [0, 0.5, 1, 1]), int(rng.integers(1, 400))
        suffixes = pick(rng, [[()], [()] * 12 + [("B",)], [(pick(rng, LONE[:24]),), (pick(rng, LONE[:24]),)]])
        for baseline in baselines[rng.random(len(baselines)) < 0.96]:
            count += int(rng.integers(1, 4))
            entry = [figures(rng, pattern) if pattern else str(count), *pick(rng, suffixes)]
            pen.put(pen.set(entry), left + width / 2 + (align - 0.5) * 2.4 * pen.em, baseline, align)
        left += width
        if is_ruled:
            pen.rule((left, top), (left, bottom))


def typescript(pen: Pen, box: Box) -> None:
    """Wide letters, and spaces as wide, which part neither a count from its noun nor a clause from the next."""
    (left, top, right, bottom), rng = box, pen.rng
    pen = pen.in_style("mono", em=np.exp(rng.uniform(2.5, 3.7)), stretch=rng.uniform(0.95, 1.4), space=0.6)
    pen = replace(pen, tracking=rng.uniform(0, 0.06), weight=int(rng.integers(2)))
    for baseline in np.arange(top + pen.em, bottom, pen.em * rng.uniform(1.05, 1.9)):
        first = pick(rng, [(), (figures(rng, "#"),), (prose_word(rng, "latin") + pick(rng, ",,.:;"),), ("-",)])
        if strip := pen.fill((right - left) * min(rng.uniform(0.4, 1.5), 1), first):
            pen.put(strip, left, baseline)


def headlines(pen: Pen, box: Box) -> None:
    """Narrow heavy capitals set tight, as on a banner or a meme. They are little more than stripes."""
    (left, top, right, bottom), rng = box, pen.rng
    window = lay_photo(pen, box)
    if rng.random() < 0.5:
        window[:] = 0.15 * window + 0.85 * backdrops.random_colour(rng)
    pen = pen.in_style("heavy", tracking=rng.uniform(-0.04, 0.02), space=0.25, weight=int(rng.integers(3)))
    narrowness, size = rng.uniform(0.26, 0.5), np.exp(rng.uniform(3.1, 4.5))  # ems for a letter, and px for an em
    pen = replace(pen, stretch=narrowness / word_width("AEHN", pen.font, "latin", 0) * 4)
    paint = Paint(contrast=90, shadow=pick(rng, [(0, 0), (0.04, 0.05)]), mottle=pick(rng, [0, 25]))
    paint = pick(rng, [paint, paint, Paint(np.full(3, 255.0), outline=0.04, edge=np.zeros(3))])
    while (baseline := top + 0.8 * (em := size * rng.uniform(0.85, 1.15))) < bottom:
        own = replace(pen, em=em, paint=replace(paint))
        strip = own.set([prose_word(rng, "latin").upper() for _ in range(rng.integers(1, 4))])
        if own.width(strip) < right - left:
            own.put(strip, (left + right) / 2, baseline, 0.5)
        top = baseline + em * pick(rng, [0.05, 0.1, 0.15, 0.6])


def repeated_rows(pen: Pen, box: Box) -> None:
    """As in a log or a list, whose letters line up in columns too."""
    (left, top, right, bottom), rng = box, pen.rng
    pen = pen.in_style(pick(rng, ["print", "mono"]), em=rng.uniform(10, 24), space=0.4)
    strip = None
    for baseline in np.arange(top + pen.em, bottom, pen.em * rng.uniform(1.15, 1.8)):
        if strip := pen.fill((right - left) * rng.uniform(0.5, 1)) if not strip or rng.random() < 0.08 else strip:
            pen.put(strip, left, baseline)


def heavy_hand(pen: Pen, box: Box) -> None:
    """Writing with a broad pen, wide and low, in rows that nearly touch."""
    (left, top, right, bottom), rng = box, pen.rng
    pen = pen.in_style("cursive", em=rng.uniform(22, 70), weight=int(rng.integers(1, 4)), stretch=rng.uniform(1, 1.7))
    for baseline in np.arange(top + pen.em, bottom - 0.3 * pen.em, pen.em * rng.uniform(0.85, 1.4)):
        if strip := replace(pen, tracking=0).fill((right - left) * rng.uniform(0.7, 1)):
            pen.put(strip, left, baseline)


def plates(pen: Pen, box: Box) -> None:
    """One letter or digit on each plate, as on a door or a car park's sign."""
    rng, (left, top, right, bottom) = pen.rng, np.array(box, int).tolist()
    lay_photo(pen, box)
    while top + (side := int(rng.uniform(36, 170))) < bottom:
        for x in range(left + int(rng.integers(40)), right - side, int(side * rng.uniform(1.7, 2.6))):
            colour, image, half = backdrops.random_colour(rng), pen.canvas.image, side // 2
            if rng.random() < 0.25:
                cv2.circle(image, (x + half, top + half), half, colour.tolist(), -1, cv2.LINE_AA)
            else:
                image[top : top + side, x : x + side] = colour
            own = pen.in_style("latin", em=side * rng.uniform(0.5, 1), paint=Paint(contrast=80))
            if rng.random() < 0.85:
                own.put(own.set([pick(rng, LONE)]), x + half, top + half + 0.36 * own.em, 0.5)
        top += int(side * rng.uniform(1.5, 2))


def carved(pen: Pen, box: Box) -> None:
    """Capitals cut into rough stone: a little darker than it, with one shaded side and one lit."""
    (left, top, right, bottom), rng = box, pen.rng
    window, stone = lay_photo(pen, box), rng.uniform(100, 190) + rng.normal(0, 10, 3)
    grain = cv2.GaussianBlur(rng.normal(0, rng.uniform(8, 30), window.shape[:2]), (0, 0), 0.8)[..., None]
    window[:] = (stone + grain + rng.uniform(0.1, 0.35) * (window - window.mean())).clip(0, 255)
    pen = pen.in_style(
        "latin", em=rng.uniform(18, 56), tracking=rng.uniform(0.02, 0.15), weight=int(rng.integers(1, 3))
    )
    depth, offset = rng.uniform(40, 85), pen.em * rng.uniform(0.02, 0.04) * np.array([pick(rng, [-1, 1]), 1])
    coats = ((1, 0.6 * depth), (-1, -depth), (0, -rng.uniform(0.3, 0.8) * depth))
    for baseline in np.arange(top + 1.3 * pen.em, bottom - 0.3 * pen.em, pen.em * rng.uniform(1.5, 3)):
        strip = pen.set([prose_word(rng, "latin").upper()])
        if (slack := right - left - pen.em - pen.width(strip)) > 0:
            place = np.array([left + pen.em / 2 + slack * rng.random(), baseline])
            for side, shade in coats:
                coat = replace(pen, paint=Paint((stone + shade).clip(0, 255), contrast=0, mottle=10))
                coat.put(strip, *(place + side * offset), is_text=not side)


def texture(pen: Pen, box: Box) -> None:
    """No text: fine noise, or bands of uneven stripes, as on fur and knitwear."""
    rng, window = pen.rng, lay_photo(pen, box)
    if rng.random() < 0.35:
        noise = rng.normal(0, rng.uniform(20, 90), (*window.shape[:2], pick(rng, [1, 3])))
        window[:] = (rng.uniform(80, 180) + noise).clip(0, 255)
        return
    y, x = np.indices(window.shape[:2])
    for _ in range(rng.integers(2, 6)):
        turn, thickness = rng.normal(0, 0.6), rng.uniform(8, 50)
        wobble, bend = (backdrops.smooth_noise(rng, x.shape, cells)[..., 0] for cells in (int(rng.integers(12, 50)), 3))
        along, across = x * np.cos(turn) + y * np.sin(turn), y * np.cos(turn) - x * np.sin(turn) + 25 * bend
        is_band = np.abs(across - pick(rng, across.ravel())) < thickness / 2
        is_stripe = np.sin(along * rng.uniform(6, 16) / thickness + rng.uniform(0.3, 2) * wobble) > rng.uniform(0, 0.6)
        coat = backdrops.random_colour(rng)
        window[is_band] = np.where(is_stripe[is_band, None], pen.canvas.contrasting(coat, 70), coat)
    window[:] = cv2.GaussianBlur(window, (0, 0), rng.uniform(0.6, 1.2))
