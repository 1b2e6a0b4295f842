"""PaddleOCR labels: on each row an image's path, a tab, and a JSON list of its regions."""

import json
import re
from pathlib import Path

from triglyph.formats.fields import blame
from triglyph.formats.labels.entries import Entry, to_region
from triglyph.formats.labels.files import numbered_rows
from triglyph.labelled import Region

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
