"""Read a source's pages as displayed, as C-contiguous (height, width, 3) uint8 RGB."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from triglyph.formats.images.documents import open_document
from triglyph.formats.images.sources import ImageSource


class Page(NamedTuple):
    pixels: np.ndarray
    number: int  # from 1
    total: int


def read_image(source: ImageSource) -> np.ndarray:
    """One image. A file of several pages is refused; a PIL image stands for its current frame."""
    with open_document(source, current_frame_only=True) as document:
        if len(document) > 1:
            raise document.error(f"the file has {len(document)} pages or frames; use `detect_pages`")
        return document.sheet(0).pixels


def read_page(source: ImageSource, number: int) -> np.ndarray:
    """One page, counting from 1. Of a PDF or a TIFF, no other page is decoded."""
    with open_document(source) as document:
        if not 1 <= number <= len(document):
            raise document.error(f"there is no page {number}; the last is {len(document)}")
        return document.sheet(number - 1).pixels


def read_pages(source: ImageSource) -> Iterator[np.ndarray]:
    """Each page of a document, or frame of an animation. One is decoded at a time."""
    for page in numbered_pages(source):
        yield page.pixels


def numbered_pages(source: ImageSource, numbers: range | None = None) -> Iterator[Page]:
    """The pages of these numbers, from 1, or all."""
    with open_document(source) as document:
        total = len(document)
        *others, number = numbers or range(1, total + 1)
        for other in others:
            yield Page(document.sheet(other - 1).pixels, other, total)
        last = Page(document.sheet(number - 1).pixels, number, total)
    del document  # free the decoder's copy before the caller starts work
    yield last
