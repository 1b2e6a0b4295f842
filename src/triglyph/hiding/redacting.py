"""Cover text so that nothing of it can be recovered."""

import os
from typing import Unpack

import numpy as np

from triglyph.formats.images import ImageSource
from triglyph.formats.images.copies import Sheet
from triglyph.formats.images.documents import FileSource
from triglyph.geometry.bands import Band
from triglyph.geometry.polygons import polygon_mask, window_of
from triglyph.hiding.hider import Hidden, Hider, Options, Report
from triglyph.hiding.ringing import wipe_ringing
from triglyph.hiding.search import thorough_lines
from triglyph.hiding.spans import Span

END_MARGIN, SIDE_MARGIN, CUT_MARGIN = 0.18, 0.13, 0.06  # in line heights
LEAST_MARGIN = 2.8  # pixels more, at the ends and sides


def _cover(span: Span) -> np.ndarray:
    height = span.band.height
    return span.polygon(
        END_MARGIN * height + LEAST_MARGIN, SIDE_MARGIN * height + LEAST_MARGIN, CUT_MARGIN * height + 1
    )


def _adds_a_letter(polygon: np.ndarray, covered: np.ndarray) -> bool:
    window = window_of(polygon, 0, covered.shape)
    if not covered[window].size:
        return False
    own = polygon_mask([polygon - (window[1].start, window[0].start)], covered[window].shape)
    return bool((own & ~covered[window]).sum() > 0.4 * Band(polygon).height ** 2)


class Redactor(Hider):
    is_cautious = True

    def hide(self, sheet: Sheet) -> Hidden:
        allowed = self._allowed(sheet.pixels.shape)
        lines, retried = thorough_lines(self._detect, sheet.pixels, self.threshold)
        covered = polygon_mask((_cover(Span(Band(line.polygon))) for line in lines), allowed.shape)
        lines += [line for line in retried if _adds_a_letter(line.polygon, covered)]
        spans, unread = self._choose(sheet.pixels, [line.polygon for line in lines])
        spans += unread
        repeats = [Span(Band(line.polygon)) for line in retried] if self.match is None else []  # their edges differ
        mask = polygon_mask(map(_cover, spans + repeats), allowed.shape) & allowed
        pixels = sheet.pixels.copy()
        pixels[mask] = 0
        if sheet.is_lossy:
            may_change = allowed & ~mask
            for span in spans:
                wipe_ringing(pixels, span, may_change)
        return Hidden(pixels, mask, Report(len(spans), len(unread)))


def redact(image: ImageSource, **options: Unpack[Options]) -> np.ndarray:
    """The image as RGB, with its text under black covers."""
    return Redactor(**options).hide_image(image).samples


def redact_file(source: FileSource, target: str | os.PathLike[str], **options: Unpack[Options]) -> Report:
    """Cover the text of every page, into a new file of pixels alone, of the kind that the target's suffix names."""
    return Redactor(**options).hide_file(source, target)
