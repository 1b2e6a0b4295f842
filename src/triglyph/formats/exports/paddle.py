"""PaddleOCR's lists: on each row an image's path, a tab, and a JSON list of its regions."""

import re
from pathlib import PurePath

from triglyph.errors import LabelError
from triglyph.formats.exports.outlines import whole_pixels
from triglyph.formats.fields import to_json
from triglyph.formats.labels.paddle import UNCHECKED, UNTRANSCRIBED
from triglyph.result import Line, Result

_REWRITTEN = re.compile("true|false|null")


def _region(line: Line, result: Result) -> dict:
    points = whole_pixels(line.polygon, result).tolist()
    return {"transcription": line.text or "", "points": points, "score": round(float(line.score), 4)}


def _row(name: str, regions: str) -> str:
    if re.search("[\t\r\n]", name):
        raise LabelError(f"{name!r}: PaddleOCR labels cannot hold a path with a tab or a line break")
    return f"{name}\t{regions}\n"


def record(result: Result, name: str) -> str:
    return _row(name, to_json([_region(line, result) for line in result.lines]))


def cache_record(result: Result, name: str) -> str:
    """A row of `Cache.cach`, where PPOCRLabel keeps unchecked detections. It finds a row only as `folder/name`."""
    if result.page > 1:
        raise LabelError("PPOCRLabel cannot show the pages of a document; use --format labelme")
    regions = [
        _region(line, result) | {"transcription": line.text or UNTRANSCRIBED, UNCHECKED: 1} for line in result.lines
    ]
    # It respells JSON's three words as Python's, even inside a transcription, unless they are escaped.
    text = _REWRITTEN.sub(lambda word: f"{word[0][:-1]}\\u{ord(word[0][-1]):04x}", to_json(regions))
    return _row("/".join(PurePath(name).parts[-2:]), text)
