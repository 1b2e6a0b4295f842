"""LabelMe files, one per image."""

from collections import Counter
from dataclasses import replace

import numpy as np

from triglyph.formats.fields import to_points
from triglyph.formats.labels.entries import IGNORE_CLASSES, Entry, class_name, stated_size, to_region
from triglyph.formats.labels.files import JsonFile
from triglyph.labelled import Region

_TEXT_CLASSES = {"text", "word", "line", "textline", "text_line"}
_FEWEST_USES_OF_A_CLASS = 5


def _region(shape: dict) -> Region:
    kind, points = shape.get("shape_type") or "polygon", to_points(shape["points"])
    if kind in ("point", "points", "line", "linestrip"):
        raise ValueError(f"a {kind} has no area; draw a polygon or a rectangle")
    if kind == "circle":
        centre, rim = points
        points = centre + np.hypot(*(rim - centre)) * np.array([[-1], [1]])
    label = shape.get("label")
    ignore = class_name(label) in IGNORE_CLASSES or bool((shape.get("flags") or {}).get("ignore"))
    return to_region(points, shape.get("description") if class_name(label) in _TEXT_CLASSES else label, ignore=ignore)


def read(file: JsonFile) -> Entry:
    name = file.value.get("imagePath") or file.path.stem
    size = stated_size(file.value.get("imageWidth"), file.value.get("imageHeight"))
    return Entry(str(name), tuple(file.convert("shapes", _region)), file.path, size=size, is_named_for_image=True)


def drop_class_names(entries: list[Entry]) -> list[Entry]:
    """A label on more than a quarter of a set's shapes, such as `meter`, is a class and not what the text says."""
    uses = Counter(region.text for entry in entries for region in entry.regions if not region.ignore)
    classes = {text for text, count in uses.items() if count >= _FEWEST_USES_OF_A_CLASS and 4 * count > uses.total()}
    return [
        replace(entry, regions=tuple(replace(r, text="") if r.text in classes else r for r in entry.regions))
        for entry in entries
    ]
