"""Print that is hard to part from what lies round it. Each function fills a box."""

from dataclasses import replace

import numpy as np

from training.synthetic import backdrops, figures
from training.synthetic.canvas import Paint
from training.synthetic.pen import Box, Pen
from training.synthetic.phrases import pick, prose_word


def set_solid(pen: Pen, box: Box) -> None:
    """Rows of square characters with next to no leading, so that they line up in columns too."""
    (left, top, right, bottom), rng = box, pen.rng
    script = pick(rng, ["chinese", "chinese", "chinese", "japanese"])
    pen = pen.in_style(script, script, em=np.exp(rng.uniform(2.4, 3.7)), tracking=0, space=0, stretch=1)
    count = int((right - left) * rng.uniform(0.6, 1) / pen.em)
    for baseline in np.arange(top + pen.em, bottom, pen.em * rng.uniform(0.97, 1.12)):
        if strip := pen.fill((count + 6) * pen.em):
            pen.put(pen.set(["".join(strip.words)[:count]]), left, baseline)


def over_another_sheet(pen: Pen, box: Box) -> None:
    """Thin paper shows the page below, faint and the right way round. Only the top sheet is text."""
    (left, top, right, bottom), rng = box, pen.rng
    pen = pen.in_style(pick(rng, ["mono", "mono", "print"]), em=rng.uniform(11, 24), space=0.5)
    ground = pen.canvas.image[int(top), int(left)]
    faint = replace(pen, paint=Paint(ground + (pen.paint.colour - ground) * rng.uniform(0.06, 0.2), contrast=0))
    for sheet, is_text in ((faint, False), (pen, True)):
        for baseline in np.arange(top + pen.em * rng.uniform(1, 2.4), bottom, pen.em * rng.uniform(1.3, 2.2)):
            if rng.random() < 0.75 and (strip := sheet.fill((right - left) * min(rng.uniform(0.1, 1.5), 1))):
                sheet.put(strip, left, baseline, is_text=is_text)


def outlined_on_pattern(pen: Pen, box: Box) -> None:
    rng, (left, top, right, bottom) = pen.rng, np.array(box, int).tolist()
    y, x = np.indices((bottom - top, right - left)) * 2 * np.pi / rng.uniform(4, 14)
    waves = pick(rng, [np.sin(x) + np.sin(y), np.sin(x + y) + np.sin(x - y), 2 * np.sin(x + y)])
    pen.canvas.image[top:bottom, left:right][waves > rng.uniform(0, 1.4)] = pen.paint.colour
    fill = pick(rng, [np.full(3, 255.0), np.full(3, 255.0), backdrops.random_colour(rng)])
    paint = Paint(fill, outline=rng.uniform(0.04, 0.12), edge=pen.canvas.contrasting(fill, 130), contrast=0)
    script = pick(rng, ["latin", "latin", "chinese", "japanese"])
    pen = pen.in_style(script, script, em=rng.uniform(20, 64), paint=paint, tracking=0.05, weight=int(rng.integers(3)))
    for baseline in np.arange(top + 1.2 * pen.em, bottom - 0.3 * pen.em, pen.em * rng.uniform(1.4, 2.2)):
        if strip := pen.fill((right - left - pen.em) * rng.uniform(0.5, 1)):
            pen.put(strip, left + pen.em / 2, baseline)


def among_small_figures(pen: Pen, box: Box) -> None:
    """Codes, icons and drawings as small as letters, which is how a coarse look sees them, between true words."""
    rng, (left, top, right, bottom) = pen.rng, np.array(box, int).tolist()
    kinds = [figures.square_code, figures.square_code, figures.icon, figures.icon, figures.clip_art, figures.bar_code]
    while top + (side := int(np.exp(rng.uniform(2.6, 4.6)))) < bottom:
        x, beside = left + int(rng.integers(30)), replace(pen, em=min(side * rng.uniform(0.5, 0.9), 40))
        while x + side < right:
            strip = beside.set([prose_word(rng, pen.script)])
            if rng.random() < 0.35 and beside.em > 11 and x + beside.width(strip) < right:
                beside.put(strip, x, top + side / 2 + 0.3 * beside.em)
                x += int(beside.width(strip) + beside.em)
            else:
                pick(rng, kinds)(rng, pen.canvas.image[top : top + side, x : x + side], pen.paint.colour)
                x += side
            x += int(side * rng.uniform(0.4, 1.6))
        top += int(side * rng.uniform(1.3, 1.9))
