"""hOCR, as XHTML."""

from collections.abc import Iterator
from itertools import repeat
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from triglyph.formats.exports.markup import DECLARATION, serialize, word_texts
from triglyph.formats.exports.outlines import whole_pixels
from triglyph.result import Line, Result


def _place(polygon: np.ndarray, result: Result) -> str:
    points = whole_pixels(polygon, result.width, result.height).tolist()
    xs, ys = zip(*points, strict=True)
    return f"bbox {min(xs)} {min(ys)} {max(xs)} {max(ys)}; poly " + " ".join(f"{x} {y}" for x, y in points)


def _words(line: Line) -> Iterator[tuple[np.ndarray, str]]:
    """Readers take text from words alone, so a text that cannot be shared out becomes one line-long word."""
    if line.text and not word_texts(line):
        return iter([(line.polygon, line.text)])
    return zip(line.word_polygons, word_texts(line) or repeat(" "), strict=False)  # some refuse an empty word


def record(result: Result, name: str) -> str:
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
        key, place = f"{result.page}_{number}", _place(line.polygon, result)
        paragraph = add(add(page, "div", "ocr_carea", key, place), "p", "ocr_par", key, place)
        span = add(paragraph, "span", "ocr_line", key, place)
        confidence = "" if line.confidence is None else f"; x_wconf {round(100 * line.confidence)}"
        for index, (polygon, text) in enumerate(_words(line), 1):
            add(span, "span", "ocrx_word", f"{key}_{index}", _place(polygon, result) + confidence).text = text
    # An HTML parser takes <span/> for an opening tag, and </meta> for an error.
    return DECLARATION + "<!DOCTYPE html>\n" + serialize(root, short_empty_elements=False).replace("></meta>", "/>")
