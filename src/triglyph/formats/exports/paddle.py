"""PaddleOCR's lists: on each row an image's path, a tab, and a JSON list of its regions."""

import re

from triglyph.errors import LabelError
from triglyph.formats.exports.outlines import whole_pixels
from triglyph.formats.fields import to_json
from triglyph.result import Result


def record(result: Result, name: str) -> str:
    if re.search("[\t\r\n]", name):
        raise LabelError(f"{name!r}: PaddleOCR labels cannot hold a path with a tab or a line break")
    regions = [
        {
            "transcription": line.text or "",
            "points": whole_pixels(line.polygon, result.width, result.height).tolist(),
            "score": round(float(line.score), 4),
        }
        for line in result.lines
    ]
    return f"{name}\t{to_json(regions)}\n"
