"""LabelMe files, one per image."""

from collections import Counter
from dataclasses import replace

import numpy as np

from triglyph.formats.fields import IGNORE_MARK, Document, Entry, rounded, stated_size, to_json, to_points, to_region
from triglyph.labelled import Region
from triglyph.result import Result

IGNORE_CLASSES = {IGNORE_MARK, "ignore", "__ignore__", "_ignore_"}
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
    ignore = str(label).lower() in IGNORE_CLASSES or bool((shape.get("flags") or {}).get("ignore"))
    return to_region(points, shape.get("description") if label in _TEXT_CLASSES else label, ignore=ignore)


def read(document: Document) -> Entry:
    name = document.value.get("imagePath") or document.path.stem
    size = stated_size(document.value.get("imageWidth"), document.value.get("imageHeight"))
    return Entry(
        str(name), tuple(document.convert("shapes", _region)), document.path, size=size, is_named_for_image=True
    )


def drop_class_names(entries: list[Entry]) -> list[Entry]:
    """A label on more than a quarter of a set's shapes, such as `meter`, is a class and not what the text says."""
    uses = Counter(region.text for entry in entries for region in entry.regions if not region.ignore)
    classes = {text for text, count in uses.items() if count >= _FEWEST_USES_OF_A_CLASS and 4 * count > uses.total()}
    return [
        replace(entry, regions=tuple(replace(r, text="") if r.text in classes else r for r in entry.regions))
        for entry in entries
    ]


def record(result: Result, name: str) -> str:
    """LabelMe opens `name` from the folder of the label file."""
    shapes: list[dict] = [
        {
            "label": "text",
            "points": rounded(line.polygon),
            "group_id": None,
            "description": line.text or "",
            "shape_type": "polygon",
            "flags": {},
            "mask": None,
            "score": round(float(line.score), 4),
        }
        for line in result.lines
    ]
    image = {"imagePath": name, "imageData": None, "imageHeight": result.height, "imageWidth": result.width}
    return to_json({"version": "5.5.0", "flags": {}, "shapes": shapes, **image}) + "\n"
