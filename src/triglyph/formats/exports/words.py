"""A line's words and direction, for hOCR and PAGE."""

import unicodedata
from dataclasses import replace

import numpy as np

from triglyph.result import Line, Word

_RIGHT_TO_LEFT = ("R", "AL")  # Unicode's bidirectional classes


def runs_right_to_left(text: str) -> bool:
    """The first letter decides."""
    classes = map(unicodedata.bidirectional, text)
    return next((kind for kind in classes if kind in ("L", *_RIGHT_TO_LEFT)), "L") != "L"


def words_as_read(line: Line) -> list[Word]:
    """Either every word has a text, or none has."""
    if line.word_texts or not (texts := _shared_out(line)):
        return list(line.words)
    return [replace(word, text=text) for word, text in zip(line.words, texts, strict=True)]


def _shared_out(line: Line) -> list[str]:
    """Texts for words that were stored without: only where spaces and gaps agree, and which end is first is plain."""
    texts = (line.text or "").split()
    if texts and len(line.words) == 1:
        return [" ".join(texts)]
    if len(texts) != len(line.words) or any(unicodedata.bidirectional(c) in _RIGHT_TO_LEFT for c in line.text or ""):
        return []
    lengths, counts = np.array(list(map(len, texts))), np.array([len(word.characters) for word in line.words])
    may_be_upside_down = np.abs(lengths[::-1] - counts).sum() < np.abs(lengths - counts).sum()
    return [] if may_be_upside_down else texts
