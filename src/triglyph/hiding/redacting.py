"""Cover text so that nothing of it can be recovered."""

import os
from typing import Unpack

import numpy as np

from triglyph.formats.images import FileSource, ImageSource
from triglyph.formats.images.sheets import Sheet
from triglyph.geometry.bands import Band
from triglyph.geometry.polygons import polygon_mask
from triglyph.hiding.canvas import local_mask
from triglyph.hiding.fragments import bridging_lines, mended_lines, turned_lines
from triglyph.hiding.hider import Hidden, Hider, Options, Report
from triglyph.hiding.ringing import has_ripples, wipe_ringing
from triglyph.hiding.search import Sighting, faint_lines, large_lines, tiny_lines, visible_lines
from triglyph.hiding.spans import UNREAD, Span
from triglyph.hiding.transcript import Transcript
from triglyph.reading import Reading

END_MARGIN, SIDE_MARGIN, CUT_MARGIN = 0.18, 0.13, 0.06  # in line heights
LEAST_MARGIN = 3.0  # pixels more, at the ends and sides
TRUSTED = 0.9  # confidence; where one character in ten may be wrong, a match could hide behind the errors
_LETTER_AREA = 0.4  # in line heights squared: a line that adds less to the covers is a repeat


def cover_of(span: Span) -> np.ndarray:
    """The polygon that is painted black."""
    height = span.band.height
    return span.polygon(
        END_MARGIN * height + LEAST_MARGIN, SIDE_MARGIN * height + LEAST_MARGIN, CUT_MARGIN * height + 1
    )


def _whole(line: Sighting) -> Span:
    return Span(Band(line.polygon))


class Redactor(Hider):
    is_cautious = True

    def hide(self, sheet: Sheet) -> Hidden:
        allowed = self._allowed(sheet.pixels.shape)
        spans, repeats = self.search(sheet.pixels)
        mask = polygon_mask(map(cover_of, spans + repeats), allowed.shape) & allowed
        pixels = sheet.pixels.copy()
        pixels[mask] = 0
        if sheet.is_lossy or has_ripples(sheet.pixels, mask):
            may_change = allowed & ~mask
            for span in spans:
                wipe_ringing(pixels, span, may_change)
        unread = sum(span.reason == UNREAD for span in spans)
        return Hidden(pixels, mask, [(cover_of(span), span.reason) for span in spans], unread)

    def search(self, pixels: np.ndarray, *, quickly: bool = False) -> tuple[list[Span], list[Span]]:
        """What to cover, and repeats of it. `quickly` takes one plain look, as most frames of a video get."""
        if self._patterns:
            transcript = self.transcribe(pixels, quickly=quickly)
            return self._matches(transcript) + self._in_regions(transcript.unread), []
        spans, repeats = (self._in_regions(map(_whole, lines)) for lines in self._search(pixels, quickly))
        return spans, repeats

    def transcribe(self, pixels: np.ndarray, *, quickly: bool = False) -> Transcript:
        """Find and read a page once, for any number of patterns. A match may start outside the regions."""

        def read(line: Sighting) -> Reading:
            reader = self._reader
            return reader.read_line(pixels, line.polygon) if line.crop is None else reader.read_crop(line.crop)

        found, repeats = self._search(pixels, quickly)
        polygons, readings = [line.polygon for line in found], list(map(read, found))
        lines = [reading.letters for reading in readings]
        bands, rescaled = list(map(Band, polygons)), [line.polygon for line in repeats if line.crop is None]
        again = [*mended_lines(polygons), *bridging_lines(rescaled, polygons), *turned_lines(bands, lines)]
        for line in [*map(Sighting, again), *(line for line in repeats if line.crop is not None)]:
            if letters := read(line).letters:
                bands.append(Band(line.polygon))
                lines.append(letters)
        doubted = [index for index, reading in enumerate(readings) if reading.confidence < TRUSTED]
        return Transcript(bands, lines, cautious=True, doubted=doubted)

    def _search(self, pixels: np.ndarray, quickly: bool) -> tuple[list[Sighting], list[Sighting]]:
        """The lines, with the visible ones first; and repeats of them, whose edges differ."""
        if quickly:
            return [Sighting(line.polygon) for line in self._detect(pixels, self.threshold).lines], []
        lines, repeats = visible_lines(self._detect, pixels, self.threshold), []
        covered = polygon_mask((cover_of(_whole(line)) for line in lines), pixels.shape)
        for search in (large_lines, tiny_lines, faint_lines):
            for line in search(self._detect, pixels, self.threshold):
                window, own = local_mask(line.polygon, pixels.shape)
                if (own & ~covered[window]).sum() > _LETTER_AREA * Band(line.polygon).height ** 2:
                    lines.append(line)
                    covered[window] |= own
                else:
                    repeats.append(line)
        return lines, repeats


def redact(image: ImageSource, **options: Unpack[Options]) -> np.ndarray:
    """The image as RGB, with its text under black covers."""
    return Redactor(**options).hide_image(image).samples


def redact_file(source: FileSource, target: str | os.PathLike[str], **options: Unpack[Options]) -> Report:
    """Cover the text of every page, into a new file of pixels alone, of the kind that the target's suffix names."""
    return Redactor.hide_file(source, target, options)
