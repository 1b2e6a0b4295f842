"""COCO: one JSON document that lists images and their annotations."""

import json
from collections.abc import Iterable, Iterator
from itertools import count
from tempfile import SpooledTemporaryFile

import numpy as np

from triglyph.formats import rle
from triglyph.formats.fields import rounded, to_json
from triglyph.result import Line, Result

_SPOOL_BYTES = 1 << 20


def _annotation(line: Line, mask: np.ndarray) -> dict:
    from triglyph.geometry.polygons import polygon_mask  # OpenCV is slow to import

    size = mask.shape[::-1]
    left, top = np.clip(np.floor(line.box[:2]), 0, size).astype(int).tolist()
    right, bottom = np.clip(np.ceil(line.box[2:]), 0, size).astype(int).tolist()
    strokes = mask[top:bottom, left:right]
    strokes = strokes & polygon_mask([line.polygon - (left, top)], strokes.shape)
    reading = {} if line.confidence is None and line.text is None else {"text": line.text}
    return {
        "category_id": 1,
        "iscrowd": 0,
        "bbox": [left, top, right - left, bottom - top],
        "area": int(np.count_nonzero(strokes)),
        "segmentation": rle.encode(strokes.view(bool), origin=(left, top), size=(size[1], size[0])),
        "polygon": rounded(line.polygon.ravel()),
        "score": round(float(line.score), 4),
        **reading,
    }


def record(result: Result, name: str) -> str:
    """One image's part of the document, without the ids that `assemble` gives."""
    image = {"file_name": name, "width": result.width, "height": result.height, "page": result.page}
    return to_json({"image": image, "annotations": [_annotation(line, result.mask) for line in result.lines]}) + "\n"


def assemble(records: Iterable[str]) -> Iterator[str]:
    """The document, piece by piece. The images wait in a spool, so that memory stays flat."""
    yield '{"info":{"description":"Text found by Triglyph"},"licenses":[],"categories":[{"id":1,"name":"text"}],'
    yield '\n"annotations":['
    numbers = count(1)
    with SpooledTemporaryFile(_SPOOL_BYTES, "w+", encoding="utf-8") as images:
        for image_id, part in enumerate(map(json.loads, records), 1):
            images.write(("\n" if image_id == 1 else ",\n") + to_json({"id": image_id, **part["image"]}))
            for annotation, number in zip(part["annotations"], numbers, strict=False):
                yield ("\n" if number == 1 else ",\n") + to_json({"id": number, "image_id": image_id, **annotation})
        yield '],\n"images":['
        images.seek(0)
        yield from images
    yield "]}\n"
