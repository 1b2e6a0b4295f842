"""Take a source apart into sheets, and build a new file from sheets. Nothing else crosses over."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from triglyph.formats.atomic import replacing
from triglyph.formats.images.animations import write_animation
from triglyph.formats.images.documents import open_document
from triglyph.formats.images.kinds import check_fits, kind_for
from triglyph.formats.images.pdf_writer import write_pdf
from triglyph.formats.images.sheets import Sheet
from triglyph.formats.images.sources import ImageSource
from triglyph.formats.images.stills import write_still
from triglyph.formats.images.tiff_writer import write_tiff


@contextmanager
def open_sheets(source: ImageSource, *, flatten: bool) -> Iterator[tuple[str, int, Iterator[Sheet]]]:
    """A source's kind, its number of pages, and those. `flatten` drops transparency, depth and the colour profile."""
    with open_document(source, current_frame_only=True) as document:
        yield document.format, len(document), (document.sheet(index, flatten=flatten) for index in range(len(document)))


def write_sheets(sheets: Iterable[Sheet], count: int, path: Path) -> None:
    """Write a file of the kind that its suffix names, whole or not at all. It takes one sheet at a time."""
    kind = kind_for(path, count)
    sheets = _fitting(sheets, kind)
    with replacing(path) as partial, partial.open("w+b") as file:
        if kind == "PDF":
            write_pdf(sheets, file)
        elif kind == "TIFF":
            write_tiff(sheets, file)
        elif count > 1:
            write_animation(sheets, kind, file)
        else:
            (sheet,) = sheets
            write_still(sheet, kind, file)


def _fitting(sheets: Iterable[Sheet], kind: str) -> Iterator[Sheet]:
    for sheet in sheets:
        check_fits(kind, sheet.samples)
        yield sheet
