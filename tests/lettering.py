"""Plainly legible text for the tests of reading and hiding."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont


def written(*rows, size=28, ground="white", fill="black", shape=(200, 520), **effects):
    """An RGB array with a row of text every two sizes. `ground` is a colour or an array."""
    image = Image.fromarray(ground) if isinstance(ground, np.ndarray) else Image.new("RGB", shape[::-1], ground)
    for index, row in enumerate(rows):
        ImageDraw.Draw(image).text((30, 24 + 2 * size * index), row, fill, ImageFont.load_default(size), **effects)
    return np.array(image)


def ink(*rows, **options):
    return written(*rows, **options).min(axis=2) < 255


def ink_of(word, row, index=0, **options):
    """The ink of one word of a row."""
    before, blank = row[: row.index(word)], [""] * index
    return ink(*blank, before + word, **options) & ~ink(*blank, before, **options)
