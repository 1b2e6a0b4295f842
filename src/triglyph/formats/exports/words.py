"""A line's words as hOCR and PAGE mean them: in reading order, and giving the line's text when joined by spaces."""

import unicodedata
from dataclasses import replace
from itertools import accumulate

import numpy as np

from triglyph.result import Line, Word

_RIGHT_TO_LEFT = ("R", "AL")  # Unicode's bidirectional classes


def runs_right_to_left(line: Line) -> bool:
    """The first letter decides."""
    classes = map(unicodedata.bidirectional, line.text or "")
    return next((kind for kind in classes if kind in ("L", *_RIGHT_TO_LEFT)), "L") != "L"


def words_as_read(line: Line) -> list[Word]:
    """Either every word has a text, or none has."""
    texts = line.word_texts or _shared_out(line)
    if not any(texts):
        return [replace(word, text=None) for word in line.words]
    words: list[Word] = []
    for word, text in zip(line.words, texts, strict=True):
        if words and not (text and words[-1].text):
            words[-1] = _joined([words[-1], word], text or words[-1].text)
        else:
            words.append(replace(word, text=text))
    runs = _unspaced_runs(words, line)
    return [_joined([words[i] for i in sorted(run)], "".join(words[i].text or "" for i in run)) for run in runs]


def _shared_out(line: Line) -> list[str]:
    """Texts for words that were stored without: only where spaces and gaps agree, and which end is first is plain."""
    texts = (line.text or "").split()
    if len(line.words) == 1:
        return [" ".join(texts)]
    if len(texts) != len(line.words) or any(unicodedata.bidirectional(c) in _RIGHT_TO_LEFT for c in line.text or ""):
        return []
    lengths, counts = np.array(list(map(len, texts))), np.array([len(word.characters) for word in line.words])
    may_be_upside_down = np.abs(lengths[::-1] - counts).sum() < np.abs(lengths - counts).sum()
    return [] if may_be_upside_down else texts


def _unspaced_runs(words: list[Word], line: Line) -> list[list[int]]:
    """The words' indexes in the order of the line's text. Neighbours that no space parts there share a list."""
    pieces = (line.text or "").split()
    letters, spaces = "".join(pieces), set(accumulate(map(len, pieces), initial=0))
    order = range(len(words))[:: -1 if runs_right_to_left(line) else 1]
    waiting = {index: "".join((words[index].text or "").split()) for index in order}
    runs: list[list[int]] = []
    place = 0
    while waiting:
        index = next((index for index, text in waiting.items() if letters.startswith(text, place)), None)
        if index is None:  # the line's text is not made of the words' own
            return [[index] for index in order]
        if place not in spaces and abs(index - runs[-1][-1]) == 1:
            runs[-1].append(index)
        else:
            runs.append([index])
        place += len(waiting.pop(index))
    return runs


def _joined(words: list[Word], text: str | None) -> Word:
    """One band through neighbours, which are given in their order along the line."""
    tops, feet = zip(*(np.split(word.polygon, 2) for word in words), strict=True)
    return Word(np.concatenate([*tops, *feet[::-1]]), tuple(c for word in words for c in word.characters), text)
