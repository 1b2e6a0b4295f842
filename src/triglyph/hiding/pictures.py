"""Tell pictures from text among the lines that the detector is unsure of, by asking the reader."""

from functools import cache

import numpy as np

from triglyph.geometry.bands import Band
from triglyph.geometry.polygons import window_of
from triglyph.hiding.contrast import steepness
from triglyph.hiding.search import Sighting
from triglyph.reading import Recognizer

# A line is text if its score, as a multiple of the threshold, is so many times the reader's chance that it is none.
# That chance is under a hundredth for nearly all writing, whether or not it can be read.
ODDS = 200
ODDS_FOR_A_MATCH = 600  # what cannot be read is then a smaller risk, and the picture is meant to stay
_ODDS_IF_FOUND = 20  # for a line that `detect` gives too, unless it is large
_LARGE = 64  # pixels of height; above it, blur is no excuse and a false cover hides much
_FACTOR_IF_LARGE = 2  # on the odds at that height; it grows as a cover's area does
_CERTAIN = 1.8  # times the threshold: a line that `detect` gives with this score is not asked about
_LEGIBLE = 0.7  # confidence from which a line is text whatever its score
_SMALL_MARK = 28  # pixels of height; ripples make faint small print look twice as high as it is
_SURROUNDINGS = 3  # heights


@cache
def _judge() -> Recognizer:
    """PP-OCR's recognisers cannot say that a line is no text."""
    return Recognizer(second_opinion=False)


def is_small_on_blank_ground(line: Sighting, pixels: np.ndarray) -> bool:
    """Compression can leave the reader nothing to go by. Such a mark is no part of a photo, and cheap to cover."""
    if (height := Band(line.polygon).height) > _SMALL_MARK:
        return False
    around = pixels[window_of(line.polygon, _SURROUNDINGS * height, pixels.shape)]
    return bool(np.median(steepness(around)) == 0)


def is_text(line: Sighting, pixels: np.ndarray, threshold: float, odds: float) -> bool:
    if line.is_found and line.score > _CERTAIN * threshold:
        return True
    reading = line.read(_judge(), pixels)
    if reading.confidence >= _LEGIBLE and any(map(str.isalnum, reading.text or "")):
        return True
    if (height := Band(line.raised[1] if line.raised else line.polygon).height) > _LARGE:
        odds *= _FACTOR_IF_LARGE * (height / _LARGE) ** 2
    elif line.is_found:
        odds = _ODDS_IF_FOUND
    return line.score >= threshold * odds * reading.no_text
