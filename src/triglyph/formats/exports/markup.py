"""The XML formats of document tools: hOCR and PAGE."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import repeat
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from triglyph.formats.fields import whole_pixels
from triglyph.result import Line, Result

PAGE_NAMESPACE = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")  # XML 1.0 has no escape for these


def _serialize(root: Element, *, short_empty_elements: bool = True) -> str:
    indent(root, " ")
    return _NOT_XML.sub("\ufffd", tostring(root, "unicode", short_empty_elements=short_empty_elements)) + "\n"


def _word_texts(line: Line) -> list[str] | None:
    """The recogniser reads whole lines, so words have texts only where its spaces and our gaps agree in number."""
    texts = (line.text or "").split()
    if texts and len(line.word_polygons) == 1:
        return [" ".join(texts)]
    right_to_left = re.search("[\u0590-\u08ff]", line.text or "")  # read from the far end of the band
    return texts if texts and len(texts) == len(line.word_polygons) and not right_to_left else None


def _hocr_place(polygon: np.ndarray, result: Result) -> str:
    points = whole_pixels(polygon, result.width, result.height).tolist()
    xs, ys = zip(*points, strict=True)
    return f"bbox {min(xs)} {min(ys)} {max(xs)} {max(ys)}; poly " + " ".join(f"{x} {y}" for x, y in points)


def _hocr_words(line: Line) -> Iterator[tuple[np.ndarray, str]]:
    """Readers take text from words alone, so a text that cannot be shared out becomes one line-long word."""
    if line.text and not _word_texts(line):
        return iter([(line.polygon, line.text)])
    return zip(line.word_polygons, _word_texts(line) or repeat(" "), strict=False)  # some refuse an empty word


def hocr_record(result: Result, name: str) -> str:
    root = Element("html", xmlns="http://www.w3.org/1999/xhtml")
    head = SubElement(root, "head")
    SubElement(head, "title").text = name
    SubElement(head, "meta", {"http-equiv": "Content-Type", "content": "text/html; charset=utf-8"})
    SubElement(head, "meta", name="ocr-system", content="triglyph")
    SubElement(head, "meta", name="ocr-capabilities", content="ocr_page ocr_carea ocr_par ocr_line ocrx_word ocrp_poly")

    def add(parent: Element, tag: str, kind: str, key: str, title: str) -> Element:
        return SubElement(parent, tag, {"class": kind, "id": f"{kind.split('_')[1]}_{key}", "title": title})

    # Readers split a title at semicolons, and its strings have no escape for a quote.
    image = name.replace('"', "%22").replace(";", "%3B")
    title = f'image "{image}"; bbox 0 0 {result.width} {result.height}; ppageno {result.page - 1}'
    page = add(SubElement(root, "body"), "div", "ocr_page", str(result.page), title)
    for number, line in enumerate(result.lines, 1):
        key, place = f"{result.page}_{number}", _hocr_place(line.polygon, result)
        paragraph = add(add(page, "div", "ocr_carea", key, place), "p", "ocr_par", key, place)
        span = add(paragraph, "span", "ocr_line", key, place)
        confidence = "" if line.confidence is None else f"; x_wconf {round(100 * line.confidence)}"
        for index, (polygon, text) in enumerate(_hocr_words(line), 1):
            add(span, "span", "ocrx_word", f"{key}_{index}", _hocr_place(polygon, result) + confidence).text = text
    # An HTML parser takes <span/> for an opening tag, and </meta> for an error.
    return _DECLARATION + "<!DOCTYPE html>\n" + _serialize(root, short_empty_elements=False).replace("></meta>", "/>")


def _add_text(parent: Element, text: str | None, confidence: float | None) -> None:
    if text:
        attributes = {} if confidence is None else {"conf": f"{confidence:.4f}"}
        SubElement(SubElement(parent, "TextEquiv", attributes), "Unicode").text = text


def page_record(result: Result, name: str) -> str:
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
        for index, (word, text) in enumerate(zip(line.words, _word_texts(line) or repeat(""), strict=False), 1):
            element = add(text_line, "Word", f"l{number}_w{index}", word.polygon)
            for place, character in enumerate(word.characters, 1):
                add(element, "Glyph", f"l{number}_w{index}_g{place}", character.polygon)
            _add_text(element, text, line.confidence)
        for element in (text_line, region):
            _add_text(element, line.text, line.confidence)
    return _DECLARATION + _serialize(root)
