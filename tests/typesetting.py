"""Pictures of text with known boxes, for tests of the whole detector."""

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
