"""XML as text, for hOCR and PAGE."""

import re
from xml.etree.ElementTree import Element, indent, tostring

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")  # XML 1.0 has no escape for these


def serialize(root: Element, *, short_empty_elements: bool = True) -> str:
    indent(root, " ")
    return _NOT_XML.sub("\ufffd", tostring(root, "unicode", short_empty_elements=short_empty_elements)) + "\n"
