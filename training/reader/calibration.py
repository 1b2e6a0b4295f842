"""Fit the reader's confidence to the share of characters that it gets right, on real lines that it never saw."""

import unicodedata
from collections.abc import Iterable

import numpy as np
from sklearn.isotonic import IsotonicRegression

from training.reader.real import MARGIN, RealLine
from triglyph.geometry.bands import Band
from triglyph.reading.letters import Letter, mean_confidence, spell
from triglyph.reading.reader import Reader
from triglyph.reading.strips import frame_of

UNCALIBRATED = np.array([[0.0, 1.0], [0.0, 1.0]])
_KNOTS = np.array([0, 0.4, 0.55, 0.65, 0.72, 0.78, 0.84, 0.88, 0.92, 0.95, 0.975, 0.99, 1])
_ALIKE = str.maketrans("‘’“”–—−‐״׳", "''\"\"----\"'", "\u200c\u200d\u200e\u200f")


def comparable(text: str) -> str:
    """Without spaces, on which labels and engines do not agree, and with one kind of quote and dash."""
    return "".join(unicodedata.normalize("NFKC", text).translate(_ALIKE).split())


def edits(first: str, second: str) -> int:
    """Levenshtein's distance."""
    row = list(range(len(second) + 1))
    for index, own in enumerate(first, 1):
        above, row = row, [index]
        for place, other in enumerate(second):
            row.append(min(above[place] + (own != other), above[place + 1] + 1, row[-1] + 1))
    return row[-1]


def share_right(truth: str, text: str) -> float:
    """Case aside: signs in small capitals are labelled either way."""
    truth, text = comparable(truth).casefold(), comparable(text).casefold()
    return 1 - edits(truth, text) / max(len(truth), len(text), 1)


def _letters_of(reader: Reader, crop: np.ndarray) -> list[Letter]:
    band = Band(frame_of(crop))
    return reader.look_again(reader.read(crop, band), crop, band).letters


def fit(reader: Reader, lines: Iterable[RealLine]) -> np.ndarray:
    """(2, knots): mean confidences in a line's letters, and the share of characters right at each."""
    pairs = [(0.0, 0.0)]
    for line in lines:
        crop = line.crop[MARGIN:-MARGIN, MARGIN:-MARGIN, None].repeat(3, axis=2)
        if line.is_held_out and line.text and crop.size and (letters := _letters_of(reader, crop)):
            pairs.append((mean_confidence(letters), share_right(line.text, spell(letters)[0])))
    regression = IsotonicRegression(out_of_bounds="clip").fit(*np.transpose(pairs))
    return np.array([_KNOTS, regression.predict(_KNOTS)])
