"""Find a text where it was misread, by an edit distance in which the recogniser's own mistakes are cheap."""

import string
from collections.abc import Iterator, Sequence

import numpy as np

from triglyph.hiding.patterns import WRAP
from triglyph.hiding.spellings import NO_LETTER, Spelling
from triglyph.reading.letters import DOUBTFUL, Letter, is_wide
from triglyph.reading.scripts import TWINS

SHORTEST = 4  # characters; anything shorter is within a mistake of too many words
# Set on the training forms by `benchmarks.matching`. Each character that is sought brings an allowance of points.
ALLOWANCE = 12
_SPACE, _LOOKALIKE, _MARK = 8, 18, 30  # the costs of a space, a letter of the same shape, and punctuation
_UNSURE = 25  # any other letter, where the recogniser doubted it or a neighbour
_SURE = 80  # where it doubted only something else in the line, or the page is rough; this is allowed once
_MID_WORD = 30  # starting or stopping inside a word
_SHORTEST_CLIPPED = 6  # characters, from which one may be missing at a line's end, where the detector cut it off
_ROUGH_PAGE = 0.01  # the share of doubted letters above which a page is no clean rendering
_NEVER = 1 << 16

_THIN = "iIl"  # lost as easily as punctuation
_LOOKALIKES = (  # Latin, with Cyrillic and Greek twins; then Japanese
    "0OoQDОоΟο 0OC 1lIi|!І 5Ss$ 2Zz 8BВ 6Gb 9gq CcСс KkКк PpРр UuVv Ww XxХх× YyУу AА aа EЕ ecе HН MМ TТ Jj ., :; '\" "
    "-_~ー一 口ロ 力カ 工エ 二ニ"
)
_RUN_TOGETHER = {"rn": "m", "in": "m", "ni": "m", "cl": "d", "vv": "w"}  # pairs that pass for one letter


def _codes(text: str) -> np.ndarray:
    return np.array(list(map(ord, text)), np.int32)


def _by_neighbours(is_true: np.ndarray) -> np.ndarray:
    return is_true | np.roll(is_true, 1) | np.roll(is_true, -1)


class Misreadings:
    def __init__(self, spellings: Sequence[Spelling], lines: Sequence[Sequence[Letter]]) -> None:
        self._spellings = spellings
        self._starts = np.cumsum([0, *(len(it.text) + 1 for it in spellings)])
        text = "".join(it.text + "\0" for it in spellings)
        breaks = np.flatnonzero(np.isin(_codes(text), _codes("\0" + WRAP)))
        self._line_ends, text = np.concatenate([[0], breaks, breaks + 1]), text.replace(WRAP, " ")
        owners = [owner for it in spellings for owner in (*it.owners, NO_LETTER)]
        doubts = [np.array([letter.confidence < DOUBTFUL for letter in line]) for line in lines]
        is_doubted = np.concatenate([*doubts, [False]])[owners]
        is_rough = np.concatenate(doubts).mean() > _ROUGH_PAGE
        near_doubt = np.concatenate([*(np.full(len(it), is_rough or it.any()) for it in doubts), [False]])[owners]
        self._text, self._is_letter = _codes(text), np.array([it.isalnum() for it in text])
        self._changing = np.select(
            [self._text == 0, _by_neighbours(is_doubted), _by_neighbours(near_doubt)],
            [_NEVER, _UNSURE, _SURE],
            _NEVER,
        )
        in_word = self._is_letter & ~np.array(list(map(is_wide, text)))
        self._cutting = _MID_WORD * (np.append(in_word, False) & np.append(False, in_word))

    def of(self, sought: str, *, ignore_case: bool) -> Iterator[tuple[Spelling, int, int]]:
        """Each stretch of a spelling that may be a misreading of `sought`."""
        if len(sought) < SHORTEST:
            return
        allowed = min(ALLOWANCE * len(sought), _NEVER - 1)
        costs, starts = self._align(sought, ignore_case, once=allowed // 2 + 1)
        stops, is_taken = np.flatnonzero(costs <= allowed), np.zeros(len(costs), bool)
        for stop in stops[np.argsort(costs[stops], kind="stable")]:
            if starts[stop] < stop and not is_taken[starts[stop] : stop].any():
                is_taken[starts[stop] : stop] = True
                index = int(np.searchsorted(self._starts, starts[stop], "right")) - 1
                yield self._spellings[index], int(starts[stop] - self._starts[index]), int(stop - self._starts[index])

    def _align(self, sought: str, ignore_case: bool, once: int) -> tuple[np.ndarray, np.ndarray]:
        """For each place in the text, the least cost of a stretch that stops there, and where that starts."""
        changing = np.where(self._changing == _SURE, max(_SURE, once), self._changing)
        adding = np.minimum(np.append(changing, _NEVER), np.append(_NEVER, changing))
        if len(sought) >= _SHORTEST_CLIPPED:
            adding[self._line_ends] = adding[self._line_ends].clip(max=once)
        dropping = np.select([self._is_letter | (self._text == 0), self._text == ord(" ")], [changing, _SPACE], _MARK)
        unit = len(self._text) + 1  # a cost carries its start in its low digits, so that one minimum picks both
        best, dropped = unit * self._cutting + np.arange(unit), unit * np.append(0, np.cumsum(dropping))
        earlier = best
        for place, character in enumerate(sought):
            changed = best[:-1] + unit * self._cost_of(character, ignore_case, changing)
            for pair, single in _RUN_TOGETHER.items():
                if sought.endswith(pair, 0, place + 1):
                    at = np.flatnonzero(self._text == ord(single))
                    changed[at] = np.minimum(changed[at], earlier[at] + unit * _LOOKALIKE)
                if character == single:
                    at = np.flatnonzero((self._text[:-1] == ord(pair[0])) & (self._text[1:] == ord(pair[1])))
                    changed[at + 1] = np.minimum(changed[at + 1], best[at] + unit * _LOOKALIKE)
            is_doubled = character.isalpha() and sought.endswith(2 * character, 0, place + 1)  # may be read as one
            is_slight = is_doubled or character in _THIN or not character.isalnum()
            earlier, best = best, best + unit * (_SPACE if character == " " else _MARK if is_slight else adding)
            np.minimum(best[1:], changed, out=best[1:])
            best = np.minimum.accumulate(best - dropped) + dropped
        costs, starts = np.divmod(best, unit)
        return costs + self._cutting, starts

    def _cost_of(self, character: str, ignore_case: bool, changing: np.ndarray) -> np.ndarray:
        """Of taking each character of the text for this one."""
        same = character + character.swapcase() * ignore_case
        same += "".join(twins.get(it, "") for twins in TWINS.values() for it in same)  # the same picture
        alike = "".join(group for group in _LOOKALIKES.split() if set(same) & set(group))
        others = string.digits * character.isdigit()  # a number that is clearly another is no misreading
        is_same, is_alike, is_other = (np.isin(self._text, _codes(it)) for it in (same, alike, others))
        return np.select([is_same, is_alike, is_other & (changing > _UNSURE)], [0, _LOOKALIKE, _NEVER], changing)
