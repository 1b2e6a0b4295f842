"""Render the pages of a PDF."""

import math
import threading
from typing import BinaryIO

import numpy as np
from PIL import Image

from triglyph.errors import ImageError, import_extra
from triglyph.formats.images.limits import check_size
from triglyph.formats.images.pixels import flatten_image

DPI = 200
MAX_PAGE_PIXELS = 40_000_000
_JUST_UNDER_ONE = 1 - 2e-7  # sizes are rounded up, and a rounding error must not add a row and blur a scan
PDFIUM_LOCK = threading.RLock()  # PDFium is not thread-safe, even across documents


def render_scale(width: float, height: float) -> float:
    """Pixels per point for a page of this size in points. Posters, and scans saved at a point a pixel, get fewer."""
    return min(DPI / 72, max(1.0, math.sqrt(MAX_PAGE_PIXELS / max(width * height, 1))))


class PdfDocument:
    format = "PDF"

    def __init__(self, file: BinaryIO) -> None:
        pdfium = import_extra("pypdfium2", "pdf")
        with PDFIUM_LOCK:
            try:
                self._pdf = pdfium.PdfDocument(file)
            except pdfium.PdfiumError as error:
                if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
                    raise ImageError("the PDF needs a password") from error
                raise
            self._pdf.init_forms()  # or filled-in fields are not drawn
            self._count = len(self._pdf)

    def __len__(self) -> int:
        return self._count

    def page(self, index: int) -> Image.Image:
        """The page on white. Its `info["dpi"]` gives the scale, from which the size in points follows."""
        with PDFIUM_LOCK:
            page = self._pdf[index]
            try:
                width, height = page.get_size()
                scale = render_scale(width, height) * _JUST_UNDER_ONE
                check_size(math.ceil(width * scale), math.ceil(height * scale))
                bitmap = page.render(scale=scale)
                image = bitmap.to_pil().convert("RGB")
                bitmap.close()
            finally:
                page.close()
        image.info["dpi"] = (72 * render_scale(width, height),) * 2
        return image

    def pixels(self, index: int) -> np.ndarray:
        return flatten_image(self.page(index))

    def close(self) -> None:
        with PDFIUM_LOCK:
            self._pdf.close()
