"""Read a source's pages, and make of each what its searchable PDF needs. No page depends on another."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from triglyph.formats.images import ImageSource
from triglyph.formats.images.documents import Document, open_document
from triglyph.formats.images.pdf import PdfDecoder
from triglyph.formats.images.rasters import RasterDecoder
from triglyph.result import Result
from triglyph.searchable.layer import SIGNATURE, TextLayer
from triglyph.searchable.pictures import picture_pdf
from triglyph.searchable.placing import Run, runs_of
from triglyph.searchable.presence import Presence

Detect = Callable[[np.ndarray], Result]
Read = Callable[[Result], Result]


class PagePart(NamedTuple):
    layer: TextLayer | None  # None where there is nothing to add
    picture: bytes | None = None  # a PDF of this one page, unless the source is a PDF


def page_parts(source: ImageSource, detect: Detect, read: Read, numbers: range | None = None) -> Iterator[PagePart]:
    """For the pages of these numbers, from 1, or for all."""
    with open_document(source, current_frame_only=True) as document:
        if document.format == "PDF" and isinstance(source, str | os.PathLike) and not Path(source).is_file():
            raise document.error("a PDF is opened again to add its text, so it cannot come through a pipe")
        part_of = _of_pdf if document.format == "PDF" else _of_image
        for number in numbers or range(1, len(document) + 1):
            yield part_of(document, number - 1, detect, read)


def page_runs(result: Result) -> list[Run]:
    return [run for line in result.lines for run in runs_of(line)]


def _of_pdf(document: Document, index: int, detect: Detect, read: Read) -> PagePart:
    assert isinstance(document.decoder, PdfDecoder)
    with document.reading_page(index):
        if document.decoder.content_starts_with(index, SIGNATURE):
            return PagePart(None)
        text = document.decoder.text(index)
    found = detect(document.sheet(index).pixels)
    size = found.width, found.height
    presence = Presence(text, size)
    lines = tuple(line for line in found.lines if not presence.has_line(line))
    runs = presence.missing(page_runs(read(replace(found, lines=lines)))) if lines else []
    return PagePart(TextLayer.of(runs, size, text.to_page) if runs else None)


def _of_image(document: Document, index: int, detect: Detect, read: Read) -> PagePart:
    sheet, decoder = document.sheet(index, flatten=False), document.decoder
    jpeg = decoder.content() if isinstance(decoder, RasterDecoder) and decoder.format in ("JPEG", "MPO") else None
    picture, to_page = picture_pdf(sheet, jpeg)
    result = read(detect(sheet.pixels))
    return PagePart(TextLayer.of(page_runs(result), (result.width, result.height), to_page), picture)
