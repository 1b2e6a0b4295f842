"""A label file as numbered rows or as JSON, so that a fault can be reported with its line."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from triglyph.errors import LabelError
from triglyph.formats.fields import BAD_VALUE, describe

_LINE_BREAK = re.compile(r"\r*\n|\r")  # not splitlines(), which also breaks inside a transcription
_BETWEEN_ITEMS = re.compile(r"[\s,]*")


def read_text(path: Path) -> str:
    try:
        return path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise LabelError(f"{path}:{line}: not UTF-8 text; save the file as UTF-8") from None


def numbered_rows(path: Path) -> Iterator[tuple[int, str]]:
    """The rows that are not blank. Files that were joined carry a byte order mark at each seam."""
    for number, row in enumerate(_LINE_BREAK.split(read_text(path)), 1):
        if stripped := row.strip().lstrip("\ufeff").rstrip("\x1a"):
            yield number, stripped


class JsonFile:
    """A file that holds one JSON value."""

    def __init__(self, path: Path) -> None:
        self.path, self._text = path, read_text(path)
        try:
            self.value = json.loads(self._text)
        except BAD_VALUE as error:
            raise LabelError(f"{path}:{getattr(error, 'lineno', 1)}: {describe(error)}") from None

    def has(self, *keys: str) -> bool:
        return isinstance(self.value, dict) and all(key in self.value for key in keys)

    def convert[Item](self, key: str, converter: Callable[[Any], Item]) -> list[Item]:
        """Convert each item of a top-level list."""
        if not isinstance(self.value[key], list):
            raise LabelError(f"{self.path}:1: {key!r} must be a list")
        converted: list[Item] = []
        try:
            for item in self.value[key]:
                converted.append(converter(item))
        except BAD_VALUE as error:
            index = len(converted)
            place = f"{self.path}:{self._line_of(key, index)}"
            raise LabelError(f"{place}: item {index + 1} of {key!r}: {describe(error)}") from None
        return converted

    def _line_of(self, key: str, index: int) -> int:
        """The decoder keeps no positions, so step over the earlier items again."""
        text, position = self._text, 0
        if opening := re.search(rf'"{key}"\s*:\s*\[\s*', text):
            position = opening.end()
            for _ in range(index):
                if text[position] == "]":  # a nested list of the same name
                    return 1
                gap = _BETWEEN_ITEMS.match(text, json.JSONDecoder().raw_decode(text, position)[1])
                position = gap.end() if gap else position
        return text.count("\n", 0, position) + 1
