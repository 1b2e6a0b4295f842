"""hOCR, as XHTML."""

from xml.etree.ElementTree import Element, SubElement

import numpy as np

from triglyph.formats.exports.markup import DECLARATION, serialize
from triglyph.formats.exports.outlines import outline_around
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

    def add(parent: Element, tag: str, kind: str, key: str, title: str) -> Element:
        return SubElement(parent, tag, {"class": kind, "id": f"{kind.split('_')[1]}_{key}", "title": title})

    # Readers split a title at semicolons, and its strings have no escape for a quote.
    image = name.replace('"', "%22").replace(";", "%3B")
    title = f'image "{image}"; bbox 0 0 {result.width} {result.height}; ppageno {result.page - 1}'
    page = add(SubElement(root, "body"), "div", "ocr_page", str(result.page), title)
    for number, line in enumerate(result.lines, 1):
        words = _words(line)
        outlines = [outline_around(word.polygon, (), result) for word in words]
        key, place = f"{result.page}_{number}", _place(outline_around(line.polygon, outlines, result))
        paragraph = add(add(page, "div", "ocr_carea", key, place), "p", "ocr_par", key, place)
        if runs_right_to_left(line):
            paragraph.set("dir", "rtl")
        span = add(paragraph, "span", "ocr_line", key, place)
        confidence = "" if line.confidence is None else f"; x_wconf {round(100 * line.confidence)}"
        for index, (word, outline) in enumerate(zip(words, outlines, strict=True), 1):
            element = add(span, "span", "ocrx_word", f"{key}_{index}", _place(outline) + confidence)
            element.text = word.text or " "  # some readers refuse an empty word
    # An HTML parser takes <span/> for an opening tag, and </meta> for an error.
    return DECLARATION + "<!DOCTYPE html>\n" + serialize(root, short_empty_elements=False).replace("></meta>", "/>")
