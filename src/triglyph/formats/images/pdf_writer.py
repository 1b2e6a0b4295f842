"""Write sheets as the pages of a PDF."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import BinaryIO

from triglyph.errors import import_extra
from triglyph.formats.images.pdf import DPI, POINTS_IN_AN_INCH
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
            across, down = sheet.dpi or (DPI, DPI)
            width, height = POINTS_IN_AN_INCH * columns / across, POINTS_IN_AN_INCH * rows / down
            unit = math.ceil(round(max(width, height) / _LONGEST_SIDE, 6)) or 1
            width, height = round(width / unit, 5), round(height / unit, 5)
            page = pikepdf.Dictionary(
                Type=names.Page,
                MediaBox=[0, 0, width, height],
                Resources={"/XObject": {"/Picture": picture}},
                Contents=pdf.make_stream(f"{width:f} 0 0 {height:f} 0 0 cm /Picture Do".encode()),
            )
            if unit > 1:
                page.UserUnit = unit
            pdf.pages.append(pikepdf.Page(page))
        pdf.save(file, min_version="1.6", deterministic_id=True)
