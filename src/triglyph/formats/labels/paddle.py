"""PaddleOCR labels: on each row an image's path, a tab, and a JSON list of its regions."""

import json
import re
from pathlib import Path

from triglyph.errors import LabelError
from triglyph.formats.fields import Entry, blame, numbered_rows, to_json, to_region, whole_pixels
from triglyph.labelled import Region
from triglyph.result import Result

# Editors turn the tab into spaces, and spreadsheets quote the list.
LIST_START = re.compile(r'[\t ]"?\[(?=\s*\{|\s*\]"?$)')
_PLACEHOLDERS = {"TEMPORARY", "待识别"}  # what PPOCRLabel calls a box that nobody transcribed


def _region(item: dict) -> Region:
    text = item.get("transcription")
    return to_region(item["points"], "" if str(text) in _PLACEHOLDERS else text)


def read(path: Path) -> list[Entry]:
    entries = []
    for number, row in numbered_rows(path):
        with blame(path, number):
            if not (start := LIST_START.search(row)):
                raise ValueError("expected an image's path, a tab and a JSON list of regions ([] for none)")
            name, regions = row[: start.start()].strip().strip('"'), row[start.start() + 1 :]
            if regions.startswith('"'):
                regions = regions[1:-1].replace('""', '"')
            # The padding makes an error's column that of the row.
            items = json.loads(" " * (start.start() + 1) + regions)
            entries.append(Entry(name, tuple(map(_region, items)), path, number))
    return entries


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
