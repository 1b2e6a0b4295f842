"""The XML formats of document tools: hOCR and PAGE."""

import re
from xml.etree.ElementTree import Element, indent, tostring

from triglyph.result import Line

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")  # XML 1.0 has no escape for these


def serialize(root: Element, *, short_empty_elements: bool = True) -> str:
    indent(root, " ")
    return _NOT_XML.sub("\ufffd", tostring(root, "unicode", short_empty_elements=short_empty_elements)) + "\n"


def word_texts(line: Line) -> list[str] | None:
    """The recogniser reads whole lines, so words have texts only where its spaces and our gaps agree in number."""
    texts = (line.text or "").split()
    if texts and len(line.word_polygons) == 1:
        return [" ".join(texts)]
    right_to_left = re.search("[\u0590-\u08ff]", line.text or "")  # read from the far end of the band
    return texts if texts and len(texts) == len(line.word_polygons) and not right_to_left else None
