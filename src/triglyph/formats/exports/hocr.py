"""hOCR, as XHTML."""

from itertools import count
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from triglyph.formats.exports.markup import DECLARATION, serialize
from triglyph.formats.exports.outlines import block_outline, outline_around
from triglyph.formats.exports.words import runs_right_to_left, words_as_read
from triglyph.result import Line, Result, Word


def _place(outline: np.ndarray) -> str:
    points = outline.tolist()
    xs, ys = zip(*points, strict=True)
    return f"bbox {min(xs)} {min(ys)} {max(xs)} {max(ys)}; poly " + " ".join(f"{x} {y}" for x, y in points)


def _words(line: Line) -> list[Word]:
    """Readers take text from words alone, so a text that cannot be shared out becomes one line-long word."""
    words = words_as_read(line)
    return [Word(line.polygon, (), line.text)] if line.text and not any(word.text for word in words) else words


def _add(parent: Element, tag: str, kind: str, key: str, title: str = "") -> Element:
    return SubElement(parent, tag, {"class": kind, "id": f"{kind.split('_')[1]}_{key}", "title": title})


def _add_line(paragraph: Element, number: int, line: Line, result: Result, is_in_leftward_text: bool) -> np.ndarray:
    """Returns its outline."""
    words, key = _words(line), f"{result.page}_{number}"
    outlines = [outline_around(word.polygon, (), result) for word in words]
    whole = outline_around(line.polygon, outlines, result)
    angle = f"; textangle {360 - result.orientation}" if result.orientation else ""  # hOCR counts anticlockwise
    span = _add(paragraph, "span", "ocr_line", key, _place(whole) + angle)
    if line.text and runs_right_to_left(line.text) != is_in_leftward_text:
        span.set("dir", "ltr" if is_in_leftward_text else "rtl")
    confidence = "" if line.confidence is None else f"; x_wconf {round(100 * line.confidence)}"
    for index, (word, outline) in enumerate(zip(words, outlines, strict=True), 1):
        element = _add(span, "span", "ocrx_word", f"{key}_{index}", _place(outline) + confidence)
        element.text = word.text or " "  # some readers refuse an empty word
    return whole


def record(result: Result, name: str) -> str:
    root = Element("html", xmlns="http://www.w3.org/1999/xhtml")
    head = SubElement(root, "head")
    SubElement(head, "title").text = name
    SubElement(head, "meta", {"http-equiv": "Content-Type", "content": "text/html; charset=utf-8"})
    SubElement(head, "meta", name="ocr-system", content="triglyph")
    SubElement(
        head,
        "meta",
        name="ocr-capabilities",
        content="ocr_page ocr_carea ocr_par ocr_line ocrx_word ocrp_poly ocrp_dir",
    )

    # Readers split a title at semicolons, and its strings have no escape for a quote.
    image = name.replace('"', "%22").replace(";", "%3B")
    title = f'image "{image}"; bbox 0 0 {result.width} {result.height}; ppageno {result.page - 1}'
    page = _add(SubElement(root, "body"), "div", "ocr_page", str(result.page), title)
    line_numbers = count(1)
    for number, block in enumerate(result.blocks, 1):
        key = f"{result.page}_{number}"
        area = _add(page, "div", "ocr_carea", key)
        paragraph = _add(area, "p", "ocr_par", key)
        if is_leftward := runs_right_to_left(block.text):
            paragraph.set("dir", "rtl")
        outlines = [_add_line(paragraph, next(line_numbers), line, result, is_leftward) for line in block.lines]
        for element in (area, paragraph):
            element.set("title", _place(block_outline(block, outlines, result)))
    # An HTML parser takes <span/> for an opening tag, and </meta> for an error.
    return DECLARATION + "<!DOCTYPE html>\n" + serialize(root, short_empty_elements=False).replace("></meta>", "/>")
