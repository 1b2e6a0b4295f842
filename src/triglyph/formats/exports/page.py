"""PAGE XML, 2019-07-15."""

from datetime import UTC, datetime
from itertools import count
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from triglyph.formats.exports.markup import DECLARATION, serialize
from triglyph.formats.exports.outlines import block_outline, outline_around
from triglyph.formats.exports.words import words_as_read
from triglyph.result import Line, Result

PAGE_NAMESPACE = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"


def _add_text(parent: Element, text: str | None, confidence: float | None) -> None:
    if text:
        attributes = {} if confidence is None else {"conf": f"{confidence:.4f}"}
        SubElement(SubElement(parent, "TextEquiv", attributes), "Unicode").text = text


def _coords(outline: np.ndarray, **attributes: str) -> Element:
    return Element("Coords", attributes, points=" ".join(f"{x},{y}" for x, y in outline.tolist()))


def _add(parent: Element, tag: str, key: str, outline: np.ndarray, **attributes: str) -> Element:
    element = SubElement(parent, tag, id=key)
    element.append(_coords(outline, **attributes))
    return element


def _add_line(region: Element, number: int, line: Line, result: Result) -> np.ndarray:
    """The schema wants each element's outline inside its parent's, so they are made from the glyphs up."""
    words = words_as_read(line)
    glyphs = [[outline_around(character.polygon, (), result) for character in word.characters] for word in words]
    outlines = [outline_around(word.polygon, own, result) for word, own in zip(words, glyphs, strict=True)]
    outline = outline_around(line.polygon, outlines, result)
    text_line = _add(region, "TextLine", f"l{number}", outline, conf=f"{line.score:.4f}")
    for index, word in enumerate(words):
        key = f"l{number}_w{index + 1}"
        element = _add(text_line, "Word", key, outlines[index])
        for place, glyph in enumerate(glyphs[index], 1):
            _add(element, "Glyph", f"{key}_g{place}", glyph)
        _add_text(element, word.text, line.confidence)
    _add_text(text_line, line.text, line.confidence)
    return outline


def record(result: Result, name: str) -> str:
    root = Element("PcGts", xmlns=PAGE_NAMESPACE)
    metadata, now = SubElement(root, "Metadata"), datetime.now(UTC).isoformat(timespec="seconds")
    for tag, value in (("Creator", "Triglyph"), ("Created", now), ("LastChange", now)):
        SubElement(metadata, tag).text = value
    page = SubElement(root, "Page", imageFilename=name, imageWidth=str(result.width), imageHeight=str(result.height))
    if result.orientation:  # PAGE gives the clockwise turn that would right the page, from -179.999 to 180
        page.set("orientation", str(180 - (180 + result.orientation) % 360))

    if result.lines:
        order = SubElement(SubElement(page, "ReadingOrder"), "OrderedGroup", id="order")
    line_numbers = count(1)
    for number, block in enumerate(result.blocks, 1):
        SubElement(order, "RegionRefIndexed", index=str(number - 1), regionRef=f"r{number}")
        region = SubElement(page, "TextRegion", id=f"r{number}")
        outlines = [_add_line(region, next(line_numbers), line, result) for line in block.lines]
        region.insert(0, _coords(block_outline(block, outlines, result)))
        read = [line for line in block.lines if line.text]
        confidences = [line.confidence for line in read if line.confidence is not None]
        # PAGE's conventions make a region's text its lines' with line breaks between.
        _add_text(region, "\n".join(line.text or "" for line in read), min(confidences, default=None))
    return DECLARATION + serialize(root)
