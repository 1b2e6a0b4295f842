"""Draw the pages of a PDF."""

import io
import math
import threading
from contextlib import ExitStack, closing
from decimal import Decimal
from typing import Any, BinaryIO

import numpy as np

from triglyph.errors import ImageError, import_extra
from triglyph.formats.images.limits import check_size
from triglyph.formats.images.pdf_text import PageText, page_text
from triglyph.formats.images.sheets import StoredPage

DPI = 200
POINTS_IN_AN_INCH = 72
MAX_PAGE_PIXELS = 40_000_000
_JUST_UNDER_ONE = 1 - 2e-7  # sizes are rounded up, and a rounding error must not add a row and blur a scan
_PDFIUM_LOCK = threading.RLock()  # PDFium is not thread-safe, even across documents


def render_scale(width: float, height: float) -> float:
    """Pixels per point for a page of this size in points. Posters, and scans saved at a point a pixel, get fewer."""
    return min(DPI / POINTS_IN_AN_INCH, max(1.0, math.sqrt(MAX_PAGE_PIXELS / max(width * height, 1))))


class PdfDecoder:
    """PDFium draws the pages. It does not tell a page's unit, or that its content is damaged, so qpdf reads those."""

    format = "PDF"

    def __init__(self, file: BinaryIO) -> None:
        pdfium, self._pikepdf = import_extra("pypdfium2", "pdf"), import_extra("pikepdf", "pdf")
        with _PDFIUM_LOCK, ExitStack() as stack:
            try:
                self._pdf = stack.enter_context(closing(pdfium.PdfDocument(file)))
            except pdfium.PdfiumError as error:
                if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
                    raise ImageError("the PDF needs a password or a key") from error
                raise
            if self._pdf.get_formtype() == pdfium.raw.FORMTYPE_XFA_FULL:
                raise ImageError("the PDF is an XFA form, whose pages are only a notice; print it to a PDF first")
            self._pdf.init_forms()  # or filled-in fields are not drawn
            self._count = len(self._pdf)
            self.objects = stack.enter_context(self._open_objects(file))  # a `pikepdf.Pdf`
            self._pages = self.objects.pages
            self._open = stack.pop_all()

    def __len__(self) -> int:
        return self._count

    def decode(self, index: int) -> StoredPage:
        """The page on white. Its resolution gives back its exact size."""
        from triglyph.formats.images.pdf_losses import check_content, check_drawn

        with _PDFIUM_LOCK:
            entries = self._pages[index].obj
            check_content(entries)
            unit = _user_unit(entries)
            with closing(self._pdf[index]) as page:
                width, height = (unit * side for side in page.get_size())
                scale = render_scale(width, height) * _JUST_UNDER_ONE
                check_size(math.ceil(width * scale), math.ceil(height * scale))
                with closing(page.render(scale=scale * unit, rev_byteorder=True)) as bitmap:
                    pixels = np.array(bitmap.to_numpy())
                check_drawn(page, index)
        rows, columns = pixels.shape[:2]
        dpi = POINTS_IN_AN_INCH * columns / width, POINTS_IN_AN_INCH * rows / height
        return StoredPage(pixels, is_lossy=True, dpi=dpi)

    def text(self, index: int) -> PageText:
        """Ask before `decode`, which changes the page."""
        with _PDFIUM_LOCK, closing(self._pdf[index]) as page:
            return page_text(page)

    def content_starts_with(self, index: int, start: bytes) -> bool:
        """Whether the page's content is several streams, of which the first does."""
        with _PDFIUM_LOCK:
            streams = self._pages[index].obj.get("/Contents")
            first = next(iter(streams), None) if isinstance(streams, self._pikepdf.Array) else None
            return isinstance(first, self._pikepdf.Stream) and first.read_bytes().startswith(start)

    def close(self) -> None:
        with _PDFIUM_LOCK:
            self._open.close()

    def _open_objects(self, file: BinaryIO) -> Any:
        """The two libraries mend a broken file differently. Where they disagree, qpdf reads PDFium's mended copy."""
        try:
            objects = self._pikepdf.open(file, inherit_page_attributes=False)
            if len(objects.pages) == self._count:
                return objects
            objects.close()
        except self._pikepdf.PdfError, self._pikepdf.PasswordError:
            pass
        self._pdf.save(mended := io.BytesIO())
        return self._pikepdf.open(mended, inherit_page_attributes=False)


def _user_unit(entries: Any) -> float:
    """Points in one of the page's units. Like a viewer, this ignores a value that makes no sense."""
    unit = entries.get("/UserUnit")
    return float(unit) if isinstance(unit, int | Decimal) and unit > 0 else 1.0
