"""PaddleOCR labels: on each row an image's path, a tab, and a JSON list of its regions."""

import json
import os
import re
from pathlib import Path, PureWindowsPath

from triglyph.formats.fields import blame
from triglyph.formats.labels.entries import Entry, to_region
from triglyph.formats.labels.files import numbered_rows
from triglyph.labelled import Region

# Editors turn the tab into spaces, and spreadsheets quote the list.
LIST_START = re.compile(r'[\t ]"?\[(?=\s*\{|\s*\]"?$)')
UNTRANSCRIBED = "TEMPORARY"  # what PPOCRLabel calls a new box
UNCHECKED = "unchecked"  # a key that marks our detections, until PPOCRLabel saves them as checked and drops it
_PLACEHOLDERS = {UNTRANSCRIBED, "待识别"}
_CHECKED_LIST, UNCHECKED_LIST = "fileState.txt", "Cache.cach"  # PPOCRLabel's, beside its Label.txt


def _region(item: dict) -> Region:
    text = item.get("transcription")
    return to_region(item["points"], "" if str(text) in _PLACEHOLDERS else text, ignore=text == "*")


def _checked_images(labels: Path) -> dict[str, Entry]:
    """The images that were checked in PPOCRLabel, by name, and as if they held no text."""
    path, checked = labels.with_name(_CHECKED_LIST), {}
    if labels.name.lower() == "label.txt" and path.is_file():
        for number, row in numbered_rows(path):
            parts = PureWindowsPath(row.rpartition("\t")[0]).parts  # older versions wrote the whole path
            if parts and os.path.isfile(labels.parent / parts[-1]):  # noqa: PTH113 (never raises)
                checked[parts[-1]] = Entry(parts[-1], (), path, number)
    return checked


def read(path: Path) -> list[Entry]:
    entries, checked = [], _checked_images(path)
    for number, row in numbered_rows(path):
        with blame(path, number):
            if not (start := LIST_START.search(row)):
                raise ValueError("expected an image's path, a tab and a JSON list of regions ([] for none)")
            name, regions = row[: start.start()].strip().strip('"'), row[start.start() + 1 :]
            if regions.startswith('"'):
                regions = regions[1:-1].replace('""', '"')
            # The padding makes an error's column that of the row.
            items = json.loads(" " * (start.start() + 1) + regions)
            # PPOCRLabel saves no row for a checked image without boxes, and when reopened, restores the deleted ones.
            was_cleared = checked.pop(PureWindowsPath(name).name, None) and all(UNCHECKED in item for item in items)
            entries.append(Entry(name, () if was_cleared else tuple(map(_region, items)), path, number))
    return [*entries, *checked.values()]
