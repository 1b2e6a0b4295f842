"""Erase text, and fill in what was behind it."""

import os
from typing import Unpack

import numpy as np

from triglyph.formats.images import FileSource, ImageSource
from triglyph.formats.images.sheets import Sheet
from triglyph.geometry.bands import Band
from triglyph.geometry.polygons import polygon_mask
from triglyph.hiding.footprint import footprint_of_spans
from triglyph.hiding.hider import Hidden, Hider, Options, Report
from triglyph.hiding.inpaint import inpaint
from triglyph.hiding.spans import Span
from triglyph.hiding.transcript import Transcript


class Eraser(Hider):
    is_cautious = False

    def hide(self, sheet: Sheet) -> Hidden:
        allowed = self._allowed(sheet.pixels.shape)
        result = self._detect(sheet.pixels, self.threshold)
        polygons = [line.polygon for line in result.lines]
        spans, unread = self._in_regions(Span(Band(polygon)) for polygon in polygons), 0
        if self._patterns:
            lines = [self._reader.read_line(sheet.pixels, span.polygon()).letters for span in spans]
            transcript = Transcript([span.band for span in spans], lines, cautious=False)
            spans, unread = self._matches(transcript), len(transcript.unread)
        mask = footprint_of_spans(sheet.pixels, spans) & allowed
        if self._patterns:  # a footprint must not reach into the text that stays
            mask &= polygon_mask((span.polygon() for span in spans), mask.shape) | ~polygon_mask(polygons, mask.shape)
        return Hidden(inpaint(sheet.samples, mask), mask, [(span.polygon(), span.reason) for span in spans], unread)


def erase(image: ImageSource, **options: Unpack[Options]) -> np.ndarray:
    """The image without its text: RGB, or RGBA if it has transparency, or 16-bit grey if it is that."""
    return Eraser(**options).hide_image(image).samples


def erase_mask(image: ImageSource, **options: Unpack[Options]) -> np.ndarray:
    """True on the pixels that `erase` replaces, for an inpainter of your own."""
    return Eraser(**options).hide_image(image).mask


def erase_file(source: FileSource, target: str | os.PathLike[str], **options: Unpack[Options]) -> Report:
    """Erase the text of every page, into a file of the kind that the target's suffix names."""
    return Eraser.hide_file(source, target, options)
