"""Pictures of plainly legible text, whose ink and boxes are known."""

import json

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageFont


def written(*rows, size=28, ground="white", fill="black", shape=(200, 520), **effects):
    """An RGB array with a row of text every two sizes. `ground` is a colour or an array."""
    image = Image.fromarray(ground) if isinstance(ground, np.ndarray) else page(*shape[::-1], ground)
    for index, row in enumerate(rows):
        write(image, (30, 24 + 2 * size * index), row, size, fill, **effects)
    return np.array(image)


def ink(*rows, **options):
    return written(*rows, **options).min(axis=2) < 255


def ink_of(word, row, index=0, **options):
    """The ink of one word of a row."""
    before, blank = row[: row.index(word)], [""] * index
    return ink(*blank, before + word, **options) & ~ink(*blank, before, **options)


def write(image, place, text, size, fill="black", **options):
    """Draw text, and return the box of its ink."""
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(size)
    pen.text(place, text, fill, font, **options)
    return pen.textbbox(place, text, font, options.get("anchor"))


def page(width, height, ground="white"):
    return Image.new("RGB", (width, height), ground)


def holders(result, box):
    """The indices of the lines that hold the middle of a box from end to end."""
    left, top, right, bottom = box
    inset, middle = min(0.25 * (bottom - top), 0.4 * (right - left)), (top + bottom) / 2
    spine = shapely.LineString([(left + inset, middle), (right - inset, middle)])
    return [index for index, line in enumerate(result.lines) if shapely.Polygon(line.polygon).contains(spine)]


def iou(first, second):
    return np.count_nonzero(first & second) / np.count_nonzero(first | second)


def write_signs(tmp_path):
    """Three small signs and a blank."""
    folder = tmp_path / "signs"
    folder.mkdir()
    for word in ("HARBOUR", "STATION", "MARKETS", ""):
        image = page(260, 100)
        box = write(image, (25, 25), word, 40)
        image.save(folder / f"{word or 'blank'}.png")
        if word:
            shape = {"label": word, "points": np.reshape(box, (2, 2)).tolist()}
            (folder / f"{word}.json").write_text(json.dumps({"shapes": [shape | {"shape_type": "rectangle"}]}))
    return folder
