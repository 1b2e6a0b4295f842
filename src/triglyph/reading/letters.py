"""Turn a recogniser's answer into letters that know their place in the strip."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

# The recogniser is shy of spaces: between words, a slight chance of one is more often right than not.
LIKELY_SPACE, CLEAR_SPACE = 0.03, 0.5
DOUBTFUL = 0.95  # a letter that is less sure has a runner-up
_RIGHT_TO_LEFT = "\u0590-\u065f\u066a-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"  # but not their digits
_FORWARD = rf"[^\W_{_RIGHT_TO_LEFT}]"
_FORWARD_RUN = re.compile(rf"{_FORWARD}(?:[^{_RIGHT_TO_LEFT}]*{_FORWARD})?")


class Letter(NamedTuple):
    """Places are shares of the strip's length."""

    character: str
    confidence: float
    start: float  # in the gap before it
    stop: float  # in the gap after it
    space: float  # the chance of a space between it and the letter before
    runner_up: str = ""  # what else it might be, if it is doubtful; empty if it might be no letter


def is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character[0]) in "WF"


def ink_profile(strip: np.ndarray) -> np.ndarray:
    """For each column, how much edge the middle of the strip has there."""
    middle = cv2.GaussianBlur(strip[len(strip) // 6 : -len(strip) // 6], (0, 0), 1.0)
    profile: np.ndarray = cv2.morphologyEx(middle, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)).mean(axis=(0, 2))
    return profile


def decode(answer: np.ndarray, symbols: Sequence[str], strip: np.ndarray) -> list[Letter]:
    """The letters from left to right. A run of steps that agree is one letter."""
    best = answer.argmax(axis=1)
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    runs = [(a, b) for a, b in pairwise([*starts.tolist(), len(best)]) if symbols[best[a]].strip()]
    if not runs:
        return []
    ink = ink_profile(strip)
    spaces = answer[:, [index for index in (1, answer.shape[1] - 1) if symbols[index] == " "]].sum(axis=1)
    chances = [0.0, *(float(spaces[a:b].max(initial=0)) for (_, a), (b, _) in pairwise(runs))]
    middles = [(a + b) / 2 * len(ink) / len(best) for a, b in runs]
    gaps = [0.0, *(_gap(ink, *pair) / len(ink) for pair in pairwise(middles)), 1.0]
    letters = []
    for (a, b), (start, stop), chance in zip(runs, pairwise(gaps), chances, strict=True):
        clearest = answer[a + answer[a:b, best[a]].argmax()]
        confidence = float(clearest[best[a]])
        runner_up = symbols[np.argpartition(clearest, -2)[-2] if confidence < DOUBTFUL else best[a]]
        letters.append(Letter(symbols[best[a]], confidence, start, stop, chance, runner_up))
    return letters


def _gap(ink: np.ndarray, before: float, after: float) -> float:
    """The emptiest place between two letters' middles. Near either, it might lie between the strokes of one."""
    first, last = round(0.75 * before + 0.25 * after), round(0.25 * before + 0.75 * after)
    stretch = ink[first : last + 1]
    return first + 0.5 + float(np.median(np.flatnonzero(stretch <= 0.9 * stretch.min() + 0.1 * stretch.max() + 1e-6)))


def spell(letters: Sequence[Letter], space: float = LIKELY_SPACE) -> tuple[str, list[int]]:
    """The text in reading order, and each character's letter. `space` is the chance that a space must pass."""
    pieces = [letter.character for letter in letters]
    for index, (before, letter) in enumerate(pairwise(letters), 1):
        is_among_words = all(it.isalnum() and not is_wide(it) for it in (before.character, letter.character))
        if letter.space > (space if is_among_words else max(space, CLEAR_SPACE)):
            pieces[index] = " " + letter.character
    text, owners = "".join(pieces), [index for index, piece in enumerate(pieces) for _ in piece]
    if not re.search(f"[{_RIGHT_TO_LEFT}]", text):
        return text, owners
    order = list(range(len(text)))
    for run in _FORWARD_RUN.finditer(text):  # numbers and Latin words keep their direction
        order[run.start() : run.end()] = order[run.start() : run.end()][::-1]
    return "".join(text[place] for place in order[::-1]), [owners[place] for place in order[::-1]]


def skipped_share(answer: np.ndarray, symbols: Sequence[str], strip: np.ndarray) -> float:
    """The share of the inked steps that lie far from every letter that was read."""
    best = answer.argmax(axis=1)
    ink = cv2.resize(ink_profile(strip)[None], (len(best), 1), interpolation=cv2.INTER_AREA)[0]
    is_near, read = np.zeros(len(best), bool), [step for step, symbol in enumerate(best) if symbols[symbol].strip()]
    for step in read:
        reach = round((0.55 if is_wide(symbols[best[step]]) else 0.4) * len(strip) * len(best) / strip.shape[1])
        is_near[max(step - reach, 0) : step + reach + 1] = True
    is_inked = ink >= 0.7 * np.median(ink[read]) if read else ~is_near
    return float((is_inked & ~is_near).sum() / is_inked.sum())
