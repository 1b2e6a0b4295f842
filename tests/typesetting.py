"""Pictures of text with known boxes, for tests of the whole detector."""

import json

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageFont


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
    folder, font = tmp_path / "signs", ImageFont.load_default(40)
    folder.mkdir()
    for word in ("HARBOUR", "STATION", "MARKETS", ""):
        image = Image.new("RGB", (260, 100), "white")
        draw = ImageDraw.Draw(image)
        draw.text((25, 25), word, "black", font)
        image.save(folder / f"{word or 'blank'}.png")
        if word:
            shape = {"label": word, "points": np.reshape(draw.textbbox((25, 25), word, font), (2, 2)).tolist()}
            (folder / f"{word}.json").write_text(json.dumps({"shapes": [shape | {"shape_type": "rectangle"}]}))
    return folder
