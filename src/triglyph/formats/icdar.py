"""ICDAR text files, one per image: a row is a box (2013) or four corners (2015), then the transcription."""

import re
from pathlib import Path

import numpy as np

from triglyph.formats.fields import Entry, blame, numbered_rows, to_region, whole_pixels
from triglyph.labelled import Region
from triglyph.result import Result

_NUMBER = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
ROW_START = re.compile(rf"\s*{_NUMBER}(?: *([,;\t])| )\s*{_NUMBER}")
_IS_NUMBER = re.compile(rf"\s*{_NUMBER}\s*").fullmatch
_SCRIPT = re.compile(r"^(Arabic|Bangla|Chinese|Hindi|Japanese|Korean|Latin|Mixed|None|Symbols),(?=\S)")  # MLT's column
_MOST_NUMBERS = 12  # eight, and a transcription such as 1,000,000,000


def _split(row: str, limit: int = -1) -> list[str]:
    start = ROW_START.match(row)
    return row.split(start[1] if start else ",", limit)


def _count_numbers(row: str) -> int:
    fields = _split(row)
    return next((index for index, field in enumerate(fields) if not _IS_NUMBER(field)), len(fields))


def _region(row: str, coordinates: int) -> Region:
    count, fields = _count_numbers(row), _split(row, coordinates)
    text = fields[coordinates].strip() if len(fields) > coordinates else ""
    numbers_end_the_row = count == len(_split(row))
    most = _MOST_NUMBERS - (not numbers_end_the_row) if coordinates == 8 else 4 + 3 * numbers_end_the_row
    if not coordinates <= count <= most:
        remedy = "; put a transcription of numbers in quotes" if count > coordinates else ""
        raise ValueError(f"expected {coordinates} coordinates, then the text, but found {count} numbers{remedy}")
    if len(text) > 1 and text[0] == text[-1] == '"':
        text = re.sub(r'\\([\\"])|"(")', r"\1\2", text[1:-1])
    elif coordinates == 8:
        text = _SCRIPT.sub("", text)
    values = [float(field) for field in fields[:coordinates]]
    if coordinates == 4 and max(values) > 1 and (values[2] < values[0] or values[3] < values[1]):
        raise ValueError("a box is left, top, right, bottom, but this one ends before it starts")
    return to_region(values, text)


def read(path: Path) -> Entry:
    rows = list(numbered_rows(path))
    # The file decides, not the row: a row that lost a field must not pass for the other kind.
    counts = [_count_numbers(row) for _, row in rows]
    has_boxes = 2 * sum(count >= 8 for count in counts) < len(counts) and bool({4, 5} & set(counts))
    regions = []
    for number, row in rows:
        with blame(path, number):
            regions.append(_region(row, 4 if has_boxes else 8))
    return Entry(path.stem, tuple(regions), path)


def _quadrilateral(band: np.ndarray) -> np.ndarray:
    """The smallest rectangle around a curved band, clockwise from the corner where its text starts."""
    if len(band) == 4:
        return band
    import cv2

    corners = cv2.boxPoints(cv2.minAreaRect(band.astype(np.float32)))
    ends = band[[0, len(band) // 2 - 1, len(band) // 2, -1]]
    return min((np.roll(corners, shift, axis=0) for shift in range(4)), key=lambda ring: np.square(ring - ends).sum())


def record(result: Result, name: str) -> str:
    """The competition's scripts refuse a row with more than eight fields unless they expect text."""
    is_read = any(line.confidence is not None or line.text for line in result.lines)
    rows = []
    for line in result.lines:
        fields = list(map(str, whole_pixels(_quadrilateral(line.polygon), result.width, result.height).ravel()))
        text = " ".join((line.text or "").split())
        if re.search('[,"]', text):
            text = '"' + re.sub(r'([\\"])', r"\\\1", text) + '"'
        rows.append(",".join([*fields, text] if is_read else fields) + "\n")
    return "".join(rows)
