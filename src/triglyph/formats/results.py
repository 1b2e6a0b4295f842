"""Triglyph's own JSON: one line for each image or page, as `result.schema.json` describes."""

import json
import math
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
import orjson

from triglyph.formats import rle
from triglyph.formats.fields import blame, reading, to_json, to_points
from triglyph.formats.images.limits import check_size
from triglyph.result import Line, Membership, Result

VERSION = 1
SCHEMA_PATH = Path(__file__).with_name("result.schema.json")
_OPENING = re.compile(rb'\{\s*"version":\s*\d+,\s*"source"')


def _hundredths(points: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(points, float).round(2)


def _string(text: str | None) -> orjson.Fragment:
    """orjson, which writes the many numbers fast, refuses the surrogates of a file name that is not UTF-8."""
    return orjson.Fragment(to_json(text))


def _line_fields(line: Line) -> dict:
    characters = _hundredths(line.character_polygons)
    spans = pairwise([*line.word_starts, len(characters)])
    fields: dict = {"polygon": _hundredths(line.polygon), "score": round(float(line.score), 4)}
    if line.text is not None or line.confidence is not None:
        confidence = None if line.confidence is None else round(float(line.confidence), 4)
        fields |= {"text": _string(line.text), "confidence": confidence}
    if line.membership and line.membership.runs_on:
        fields["runs_on"] = True
    if line.is_column is not None:
        fields["is_column"] = line.is_column
    places = zip(line.word_polygons, spans, strict=True)
    words: list[dict] = [{"polygon": _hundredths(p), "characters": characters[a:b]} for p, (a, b) in places]
    for word, text in zip(words, line.word_texts, strict=False):
        word["text"] = _string(text)
    return fields | {"words": words}


def _layout_fields(result: Result) -> dict:
    fields: dict = {} if result.orientation is None else {"orientation": result.orientation}
    if any(line.membership for line in result.lines):
        fields["blocks"], numbers = [], iter(range(len(result.lines)))
        for block in result.blocks:
            own = {"polygon": _hundredths(block.polygon), "lines": [next(numbers) for _ in block.lines]}
            own |= {} if block.row is None else {"row": block.row}
            fields["blocks"].append(own | ({"text": _string(text)} if (text := block.text) else {}))
    return fields


def record(result: Result, name: str) -> str:
    image = {"source": _string(name), "page": result.page, "width": result.width, "height": result.height}
    lines = [_line_fields(line) for line in result.lines]
    fields = {"version": VERSION, **image, "lines": lines, **_layout_fields(result), "mask": rle.encode(result.mask)}
    return orjson.dumps(fields, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE).decode()


def _band(values: list) -> np.ndarray:
    points = to_points(values).astype(np.float32)
    if len(points) < 4 or len(points) % 2:
        raise ValueError("a polygon takes an even number of points, four or more")
    return points


def _share(value: float) -> float:
    if not math.isfinite(share := float(value)):
        raise ValueError(f"a score or confidence must be a number, not {value}")
    return share


def _line(fields: dict, membership: Membership | None) -> Line:
    words, text, confidence = fields["words"], fields.get("text"), fields.get("confidence")
    characters = [character for word in words for character in word["characters"]]
    polygons = np.array(characters, np.float32).reshape(len(characters), 4, 2)
    if not np.isfinite(polygons).all():
        raise ValueError("a character's corners must be numbers")
    word_texts = [word.get("text") for word in words]
    return Line(
        polygon=_band(fields["polygon"]),
        score=_share(fields["score"]),
        character_polygons=polygons,
        word_polygons=tuple(_band(word["polygon"]) for word in words),
        word_starts=tuple(accumulate((len(word["characters"]) for word in words), initial=0))[:-1],
        text=None if text is None else str(text),
        confidence=None if confidence is None else _share(confidence),
        word_texts=() if None in word_texts else tuple(map(str, word_texts)),
        membership=membership,
        is_column=None if fields.get("is_column") is None else bool(fields["is_column"]),
    )


def _memberships(fields: dict) -> list[Membership | None]:
    """None for every line if the blocks do not list them all in order, as after a script has filtered the lines."""
    lines, blocks = fields["lines"], fields.get("blocks", [])
    if [number for block in blocks for number in block["lines"]] != list(range(len(lines))):
        return [None] * len(lines)
    return [
        Membership(index, None if block.get("row") is None else int(block["row"]), bool(lines[number].get("runs_on")))
        for index, block in enumerate(blocks)
        for number in block["lines"]
    ]


def _load(fields: dict) -> Result:
    if fields["version"] != VERSION:
        raise ValueError(f"this result has version {fields['version']!r}, and this release reads version {VERSION}")
    height, width = int(fields["height"]), int(fields["width"])
    check_size(width, height)
    if fields["mask"]["size"] != [height, width]:
        raise ValueError("the mask is not the size of its image")
    if (orientation := fields.get("orientation")) not in (None, 0, 90, 180, 270):
        raise ValueError(f"an orientation is 0, 90, 180 or 270, not {orientation!r}")
    lines = tuple(map(_line, fields["lines"], _memberships(fields), strict=True))
    return Result(lines, rle.decode(fields["mask"]), int(fields["page"]), orientation=orientation)


def _parse(row: bytes) -> dict:
    try:
        text = row.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError("not UTF-8 text; write results with -o, or save the file as UTF-8") from None
    if text.strip() in ("{", "["):
        raise ValueError("each result must be on one line, as `jq -c` writes it")
    return json.loads(text)


def _rows(path: str | Path) -> Iterator[tuple[int, int, str, dict]]:
    """Each record's line number, offset, source and fields."""
    with reading(path) as path, path.open("rb") as file:
        for number, row in enumerate(file, 1):
            if row.strip():
                with blame(path, number):
                    fields = _parse(row)
                    source = str(fields["source"])
                yield number, file.tell() - len(row) if file.seekable() else 0, source, fields


def read_results(path: str | Path) -> Iterator[tuple[str, Result]]:
    """Each record's source and result, one at a time."""
    for number, _, source, fields in _rows(path):
        with blame(Path(path), number):
            result = _load(fields)
        yield source, result


def index_results(path: Path) -> list[tuple[str, Callable[[], Result]]]:
    """Each record's source, and a function that loads it."""

    def load(number: int, offset: int) -> Result:
        with reading(path), path.open("rb") as file, blame(path, number):
            file.seek(offset)
            return _load(_parse(file.readline()))

    return [(source, partial(load, number, offset)) for number, offset, source, _ in _rows(path)]


def holds_results(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return path.suffix.lower() == ".jsonl" or bool(_OPENING.search(file.read(256)))
