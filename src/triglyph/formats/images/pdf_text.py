"""Where a PDF's page has text of its own."""

from contextlib import closing
from typing import Any, NamedTuple

import numpy as np

Matrix = tuple[float, float, float, float, float, float]  # as PDF writes one


class PageText(NamedTuple):
    """Boxes are (n, 4) left, top, right, bottom, as shares of the page as displayed."""

    to_page: Matrix  # from those shares, with y upwards, to the page's own coordinates
    characters: np.ndarray
    fields: np.ndarray  # form fields and typed notes, whose text may change


def page_text(page: Any) -> PageText:
    """Given a page of pypdfium2's."""
    left, bottom, right, top = page.get_bbox()
    width, height = right - left, top - bottom
    to_page = {
        0: (width, 0, 0, height, left, bottom),
        90: (0, height, -width, 0, right, bottom),
        180: (-width, 0, 0, -height, right, top),
        270: (0, -height, width, 0, left, top),
    }[page.get_rotation()]

    def as_displayed(boxes: list[tuple[float, ...]]) -> np.ndarray:
        corners = (np.reshape(boxes, (-1, 2, 2)) - to_page[4:]) @ np.linalg.inv(np.reshape(to_page[:4], (2, 2)))
        shares = np.sort(corners * (1, -1) + (0, 1), axis=1).reshape(-1, 4)
        return shares[np.isfinite(shares).all(axis=1)]

    return PageText(to_page, as_displayed(_character_boxes(page)), as_displayed(_field_boxes(page)))


def _character_boxes(page: Any) -> list[tuple[float, ...]]:
    """A character whose meaning the file does not give cannot be searched for, so it is not text."""
    from pypdfium2 import raw

    with closing(page.get_textpage()) as text:
        return [
            text.get_charbox(index, loose=True)
            for index in range(text.count_chars())
            if chr(min(raw.FPDFText_GetUnicode(text, index), 0x10FFFF)).strip()
            and raw.FPDFText_HasUnicodeMapError(text, index) != 1
        ]


def _field_boxes(page: Any) -> list[tuple[float, ...]]:
    from pypdfium2 import raw

    boxes: list[tuple[float, ...]] = []
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation, box = raw.FPDFPage_GetAnnot(page, index), raw.FS_RECTF()
        holds_text = raw.FPDFAnnot_GetSubtype(annotation) in (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT)
        if holds_text and raw.FPDFAnnot_GetRect(annotation, box):
            boxes.append((box.left, box.bottom, box.right, box.top))
        raw.FPDFPage_CloseAnnot(annotation)
    return boxes
