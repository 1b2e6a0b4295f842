"""PAGE XML, 2019-07-15."""

from datetime import UTC, datetime
from itertools import repeat
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from triglyph.formats.exports.markup import DECLARATION, serialize, word_texts
from triglyph.formats.exports.outlines import whole_pixels
from triglyph.result import Result

PAGE_NAMESPACE = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"


def _add_text(parent: Element, text: str | None, confidence: float | None) -> None:
    if text:
        attributes = {} if confidence is None else {"conf": f"{confidence:.4f}"}
        SubElement(SubElement(parent, "TextEquiv", attributes), "Unicode").text = text


def record(result: Result, name: str) -> str:
    root = Element("PcGts", xmlns=PAGE_NAMESPACE)
    metadata, now = SubElement(root, "Metadata"), datetime.now(UTC).isoformat(timespec="seconds")
    for tag, value in (("Creator", "Triglyph"), ("Created", now), ("LastChange", now)):
        SubElement(metadata, tag).text = value
    page = SubElement(root, "Page", imageFilename=name, imageWidth=str(result.width), imageHeight=str(result.height))

    def add(parent: Element, tag: str, key: str, polygon: np.ndarray, **attributes: str) -> Element:
        element, points = SubElement(parent, tag, id=key), whole_pixels(polygon, result.width, result.height).tolist()
        SubElement(element, "Coords", attributes, points=" ".join(f"{x},{y}" for x, y in points))
        return element

    if result.lines:
        order = SubElement(SubElement(page, "ReadingOrder"), "OrderedGroup", id="order")
    for number, line in enumerate(result.lines, 1):
        SubElement(order, "RegionRefIndexed", index=str(number - 1), regionRef=f"r{number}")
        region = add(page, "TextRegion", f"r{number}", line.polygon)
        text_line = add(region, "TextLine", f"l{number}", line.polygon, conf=f"{line.score:.4f}")
        for index, (word, text) in enumerate(zip(line.words, word_texts(line) or repeat(""), strict=False), 1):
            element = add(text_line, "Word", f"l{number}_w{index}", word.polygon)
            for place, character in enumerate(word.characters, 1):
                add(element, "Glyph", f"l{number}_w{index}_g{place}", character.polygon)
            _add_text(element, text, line.confidence)
        for element in (text_line, region):
            _add_text(element, line.text, line.confidence)
    return DECLARATION + serialize(root)
