"""Write sheets as the pages of a PDF."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, BinaryIO

from triglyph.errors import import_extra
from triglyph.formats.images.pdf import DPI, POINTS_IN_AN_INCH
from triglyph.formats.images.pdf_text import Matrix
from triglyph.formats.images.sheets import Sheet
from triglyph.formats.images.stills import encode_still, storable

_LONGEST_SIDE = 14_400  # in a page's own units: viewers cut off the rest
_QUALITY = 90


def write_pdf(sheets: Iterable[Sheet], file: BinaryIO) -> None:
    """Each page is one JPEG picture, at the size that it had."""
    pikepdf = import_extra("pikepdf", "pdf")
    names = pikepdf.Name
    with pikepdf.new() as pdf:
        for sheet in sheets:
            samples = storable(replace(sheet, profile=None), "JPEG")
            rows, columns = samples.shape[:2]
            picture = pdf.make_stream(
                encode_still(Sheet(samples, samples), "JPEG", quality=_QUALITY),
                Subtype=names.Image,
                Width=columns,
                Height=rows,
                ColorSpace=names.DeviceGray if samples.ndim == 2 else names.DeviceRGB,
                BitsPerComponent=8,
                Filter=names.DCTDecode,
            )
            add_picture_page(pdf, picture, sheet)
        pdf.save(file, min_version="1.6", deterministic_id=True)


def add_picture_page(pdf: Any, picture: Any, sheet: Sheet, turn: Matrix = (1, 0, 0, 1, 0, 0)) -> tuple[float, float]:
    """Add a page of the sheet's size that pikepdf's picture fills, and return that size in the page's units."""
    from pikepdf import Dictionary, Name, Page

    rows, columns = sheet.samples.shape[:2]
    across, down = sheet.dpi or (DPI, DPI)
    width, height = POINTS_IN_AN_INCH * columns / across, POINTS_IN_AN_INCH * rows / down
    unit = math.ceil(round(max(width, height) / _LONGEST_SIDE, 6)) or 1
    width, height = round(width / unit, 5), round(height / unit, 5)
    matrix = " ".join(f"{share * side:f}" for share, side in zip(turn, (width, height) * 3, strict=True))
    page = Dictionary(
        Type=Name.Page,
        MediaBox=[0, 0, width, height],
        Resources={"/XObject": {"/Picture": picture}},
        Contents=pdf.make_stream(f"q {matrix} cm /Picture Do Q".encode()),
    )
    if unit > 1:
        page.UserUnit = unit
    pdf.pages.append(Page(page))
    return width, height
