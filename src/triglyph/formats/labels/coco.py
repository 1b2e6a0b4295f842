"""COCO: one JSON document that lists images and their annotations."""

from dataclasses import replace
from typing import Any

import numpy as np

from triglyph.formats.fields import to_points
from triglyph.formats.labels.entries import IGNORE_CLASSES, Entry, class_name, stated_size, to_region
from triglyph.formats.labels.files import JsonFile
from triglyph.labelled import Region

_TEXT_KEYS = ("text", "transcription", "utf8_string")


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


def read(file: JsonFile) -> list[Entry]:
    images: dict[str, tuple[Entry, list[Region]]] = {}
    ignored = set()
    if file.has("categories"):
        categories = file.convert("categories", lambda item: (str(item["id"]), class_name(item.get("name"))))
        ignored = {key for key, name in categories if name in IGNORE_CLASSES}

    def add_image(image: dict) -> None:
        if str(image["id"]) in images:
            raise ValueError(f"the id {image['id']!r} is used twice")
        size = stated_size(image.get("width"), image.get("height"))
        images[str(image["id"])] = Entry(str(image["file_name"]), (), file.path, size=size), []

    def add_annotation(annotation: dict) -> None:
        if str(annotation["image_id"]) not in images:
            raise ValueError(f"no image has the id {annotation['image_id']!r}")
        attributes = annotation.get("attributes")
        fields = {**attributes, **annotation} if isinstance(attributes, dict) else annotation
        text = next((fields[key] for key in _TEXT_KEYS if key in fields), "")
        ignore = any(fields.get(key) in (1, "1") for key in ("iscrowd", "ignore"))
        ignore |= fields.get("legibility") == "illegible" or str(fields.get("category_id")) in ignored
        images[str(annotation["image_id"])][1].append(to_region(_outline(annotation), text, ignore=ignore))

    file.convert("images", add_image)
    file.convert("annotations", add_annotation)
    return [replace(entry, regions=tuple(regions)) for entry, regions in images.values()]
