"""Cover text so that nothing of it can be recovered."""

import os
from functools import partial
from typing import Unpack

import numpy as np

from triglyph.formats.images import FileSource, ImageSource
from triglyph.formats.images.sheets import Sheet
from triglyph.geometry.bands import Band
from triglyph.geometry.polygons import polygon_mask
from triglyph.hiding.canvas import local_mask
from triglyph.hiding.doubts import TRUSTED, Doubt
from triglyph.hiding.fragments import bridging_lines, mended_lines, turned_lines
from triglyph.hiding.hider import Hidden, Hider, Options, Report
from triglyph.hiding.pictures import ODDS, ODDS_FOR_A_MATCH, is_small_on_blank_ground, is_text
from triglyph.hiding.ringing import has_ripples, wipe_ringing
from triglyph.hiding.search import (
    Sighting,
    faint_lines,
    found_lines,
    large_lines,
    narrow_lines,
    tiny_lines,
    visible_lines,
)
from triglyph.hiding.spans import TEXT, UNREAD, Span
from triglyph.hiding.transcript import Transcript

END_MARGIN, SIDE_MARGIN, CUT_MARGIN = 0.18, 0.13, 0.06  # in line heights
_ALL_TEXT_MARGIN = 0.2  # at the sides, where no neighbouring line is meant to stay
LEAST_MARGIN = 3.0  # pixels more, at the ends and sides
_LETTER_AREA = 0.4  # in line heights squared: a line that adds less to the covers is a repeat


def cover_of(span: Span) -> np.ndarray:
    """The polygon that is painted black."""
    height, sides = span.band.height, _ALL_TEXT_MARGIN if span.reason == TEXT else SIDE_MARGIN
    return span.polygon(END_MARGIN * height + LEAST_MARGIN, sides * height + LEAST_MARGIN, CUT_MARGIN * height + 1)


def _whole(line: Sighting) -> Span:
    return Span(Band(line.polygon))


def _covers(lines: list[Sighting], shape: tuple[int, ...]) -> np.ndarray:
    return polygon_mask((cover_of(_whole(line)) for line in lines), shape)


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
            transcript, doubts = self.transcribe(pixels, quickly=quickly)
            unread = (Span(it.band, reason=UNREAD) for it in doubts if any(map(it.could_hold, self._patterns)))
            return self._matches(transcript) + self._in_regions(unread), []
        spans, repeats = (self._in_regions(map(_whole, lines)) for lines in self._search(pixels, quickly))
        return spans, repeats

    def transcribe(self, pixels: np.ndarray, *, quickly: bool = False) -> tuple[Transcript, list[Doubt]]:
        """Find and read a page once, for any number of patterns. A match may start outside the regions."""
        found, repeats = self._search(pixels, quickly)
        polygons, readings = [line.polygon for line in found], [line.read(self._reader, pixels) for line in found]
        bands, lines = list(map(Band, polygons)), [reading.letters for reading in readings]
        doubts = [Doubt.of(band, it) for band, it in zip(bands, readings, strict=True) if it.confidence < TRUSTED]
        rescaled = [line.polygon for line in repeats if not line.raised]
        again = [*mended_lines(polygons), *bridging_lines(rescaled, polygons), *turned_lines(bands, lines)]
        for line in [*(Sighting(polygon, 1) for polygon in again), *(line for line in repeats if line.raised)]:
            if letters := line.read(self._reader, pixels).letters:
                bands.append(Band(line.polygon))
                lines.append(letters)
        return Transcript(bands, lines, cautious=True), doubts

    def _search(self, pixels: np.ndarray, quickly: bool) -> tuple[list[Sighting], list[Sighting]]:
        """The lines, with the visible ones first; and repeats of them, whose edges differ."""
        if quickly:
            return found_lines(self._detect, pixels, self.threshold), []
        judge = partial(is_text, pixels=pixels, threshold=self.threshold)
        odds = ODDS_FOR_A_MATCH if self._patterns else ODDS
        visible = visible_lines(self._detect, pixels, self.threshold)
        visible = [line for line in visible if not line.is_found or judge(line, odds=odds)]
        on_found_text = _covers([line for line in visible if line.is_found], pixels.shape)

        def is_kept(line: Sighting, *, is_repeat: bool = False) -> bool:
            """What touches a found line is often its missing end, and gets the benefit of the doubt."""
            if self._patterns and is_repeat and not line.raised:
                return True  # it is not covered, but may be read
            window, own = local_mask(cover_of(_whole(line)), pixels.shape)
            touches = bool(on_found_text[window][own].any())
            if self._patterns:
                return judge(line, odds=ODDS if touches else odds)
            return touches or is_small_on_blank_ground(line, pixels) or judge(line, odds=odds)

        lines, repeats = [line for line in visible if line.is_found or is_kept(line)], []
        covered = on_found_text | _covers([line for line in lines if not line.is_found], pixels.shape)
        for search in (large_lines, narrow_lines, tiny_lines, partial(faint_lines, visible=visible)):
            for line in search(self._detect, pixels, self.threshold):
                window, own = local_mask(line.polygon, pixels.shape)
                if np.count_nonzero(own & ~covered[window]) <= _LETTER_AREA * Band(line.polygon).height ** 2:
                    repeats += [line] * is_kept(line, is_repeat=True)
                elif is_kept(line):
                    lines.append(line)
                    covered[window] |= own
        return lines, repeats


def redact(image: ImageSource, **options: Unpack[Options]) -> np.ndarray:
    """The image as RGB, with its text under black covers."""
    return Redactor(**options).hide_image(image).samples


def redact_file(source: FileSource, target: str | os.PathLike[str], **options: Unpack[Options]) -> Report:
    """Cover the text of every page, into a new file of pixels alone, of the kind that the target's suffix names."""
    return Redactor.hide_file(source, target, options)
