"""COCO: one JSON document that lists images and their annotations."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count
from tempfile import SpooledTemporaryFile
from typing import Any

import numpy as np

from triglyph.formats import rle
from triglyph.formats.fields import Document, Entry, rounded, stated_size, to_json, to_points, to_region
from triglyph.formats.labels.labelme import IGNORE_CLASSES
from triglyph.labelled import Region
from triglyph.result import Line, Result

_TEXT_KEYS = ("text", "transcription", "utf8_string")
_SPOOL_BYTES = 1 << 20


def _outline(annotation: dict) -> Any:
    parts = annotation.get("segmentation")
    if polygon := annotation.get("polygon"):
        return polygon
    if isinstance(parts, list) and parts and parts != [[]]:
        if not isinstance(parts[0], list) or len(parts[0]) == 2:  # a bare polygon, not a list of them
            return parts
        if len(parts) == 1:
            return parts[0]
        import cv2

        return cv2.convexHull(np.concatenate([to_points(part) for part in parts]).astype(np.float32))
    corner, size = to_points(annotation["bbox"])
    if size.min() < 0:
        raise ValueError("a bbox is left, top, width, height, but this one's size is negative")
    return [corner, corner + size]


def read(document: Document) -> list[Entry]:
    images: dict[str, tuple[Entry, list[Region]]] = {}
    ignored = set()
    if document.has("categories"):
        categories = document.convert("categories", lambda item: (str(item["id"]), str(item.get("name")).lower()))
        ignored = {key for key, name in categories if name in IGNORE_CLASSES}

    def add_image(image: dict) -> None:
        if str(image["id"]) in images:
            raise ValueError(f"the id {image['id']!r} is used twice")
        size = stated_size(image.get("width"), image.get("height"))
        images[str(image["id"])] = Entry(str(image["file_name"]), (), document.path, size=size), []

    def add_annotation(annotation: dict) -> None:
        if str(annotation["image_id"]) not in images:
            raise ValueError(f"no image has the id {annotation['image_id']!r}")
        attributes = annotation.get("attributes")
        fields = {**attributes, **annotation} if isinstance(attributes, dict) else annotation
        text = next((fields[key] for key in _TEXT_KEYS if key in fields), "")
        ignore = any(fields.get(key) in (1, "1") for key in ("iscrowd", "ignore"))
        ignore |= fields.get("legibility") == "illegible" or str(fields.get("category_id")) in ignored
        images[str(annotation["image_id"])][1].append(to_region(_outline(annotation), text, ignore=ignore))

    document.convert("images", add_image)
    document.convert("annotations", add_annotation)
    return [replace(entry, regions=tuple(regions)) for entry, regions in images.values()]


def _annotation(line: Line, mask: np.ndarray) -> dict:
    import cv2

    size = mask.shape[::-1]
    left, top = np.clip(np.floor(line.box[:2]), 0, size).astype(int).tolist()
    right, bottom = np.clip(np.ceil(line.box[2:]), 0, size).astype(int).tolist()
    strokes = np.zeros((bottom - top, right - left), np.uint8)
    if strokes.size:
        # OpenCV puts a pixel's centre on whole numbers, and takes sixteenths here.
        cv2.fillPoly(strokes, [np.rint(16 * (line.polygon - (left, top) - 0.5)).astype(np.int32)], 1, shift=4)
        strokes &= mask[top:bottom, left:right]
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
