"""LabelMe files, one per image."""

from triglyph.formats.fields import rounded, to_json
from triglyph.result import Result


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
