"""ICDAR text files, one per image: a row is a box (2013) or four corners (2015), then the transcription."""

import re
from pathlib import Path

from triglyph.formats.fields import blame
from triglyph.formats.labels.entries import Entry, to_region
from triglyph.formats.labels.files import numbered_rows
from triglyph.labelled import Region

_NUMBER = r'"?[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"?'  # a spreadsheet may quote every cell
ROW_START = re.compile(rf"\s*{_NUMBER}(?: *([,;\t])| )\s*{_NUMBER}")
_IS_NUMBER = re.compile(rf"\s*{_NUMBER}\s*").fullmatch
_IS_GROUPED = re.compile(r"[1-9]\d?\.\d{3}").fullmatch
_SCRIPT = re.compile(r"^(Arabic|Bangla|Chinese|Hindi|Japanese|Korean|Latin|Mixed|None|Symbols),(?=\S)")  # MLT's column
_MOST_NUMBERS = 12  # eight, and a transcription such as 1,000,000,000


def _separator(row: str) -> str | None:
    """None for spaces."""
    start = ROW_START.match(row)
    return start[1] if start else ","


def _count_numbers(row: str) -> int:
    fields = row.split(_separator(row))
    count = next((index for index, field in enumerate(fields) if not _IS_NUMBER(field)), len(fields))
    quoted = (index for index, field in enumerate(fields[:count]) if '"' in field and row[0] != '"')
    return next(quoted, count)


def _coordinates(row: str, wanted: int) -> list[float]:
    count, fields = _count_numbers(row), row.split(_separator(row))
    if count < wanted:
        found = f"{fields[count].strip()!r:.40} is not a number" if count < len(fields) else f"there are only {count}"
        raise ValueError(f"expected {wanted} coordinates, then the text, but {found}")
    if count > (_MOST_NUMBERS if wanted == 8 else 7) - (count < len(fields)):
        raise ValueError(f"expected {wanted} coordinates but found {count}; if the rest is the text, put it in quotes")
    cells = [field.strip().strip('"') for field in fields[:wanted]]
    with_points = [cell for cell in cells if "." in cell]
    if _separator(row) == ";" and 0 < len(with_points) < wanted and all(map(_IS_GROUPED, with_points)):
        raise ValueError(f"{with_points[0]} may be a fraction or thousands; save it without a thousands separator")
    return list(map(float, cells))


def _region(row: str, coordinates: int) -> Region:
    values = _coordinates(row, coordinates)
    if coordinates == 4 and max(values) > 1 and (values[2] < values[0] or values[3] < values[1]):
        raise ValueError("a box is left, top, right, bottom, but this one ends before it starts")
    text = "".join(row.split(_separator(row), coordinates)[coordinates:]).strip()
    if len(text) > 1 and text[0] == text[-1] == '"':
        return to_region(values, re.sub(r'\\([\\"])|"(")', r"\1\2", text[1:-1]))
    return to_region(values, _SCRIPT.sub("", text) if coordinates == 8 else text)


def read(path: Path) -> Entry:
    # Spreadsheets save an empty row as separators, and an empty last column as one more on every row.
    rows = {number: row for number, row in numbered_rows(path) if row.strip(",; \t")}
    if len(rows) > 1 and all(row[-1] in ",;" for row in rows.values()):
        rows = {number: row[:-1] for number, row in rows.items()}
    # The file decides, not the row: a row that lost a field must not pass for the other kind.
    counts = list(map(_count_numbers, rows.values()))
    has_boxes = 2 * sum(count >= 8 for count in counts) < len(counts) and bool({4, 5} & set(counts))
    regions = []
    for number, row in rows.items():
        with blame(path, number):
            regions.append(_region(row, 4 if has_boxes else 8))
    return Entry(path.stem, tuple(regions), path)
