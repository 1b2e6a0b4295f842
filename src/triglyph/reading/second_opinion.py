"""Have PP-OCRv6 small read again what the reader doubts. It is more often right, at forty times the cost."""

import string
import unicodedata
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np

from triglyph.geometry.bands import Band
from triglyph.reading.letters import CLEAR_SPACE, DOUBTFUL, Attempt, Letter, mean_confidence, placed
from triglyph.reading.network import PaddleReader
from triglyph.reading.scripts import script_of

_FOREIGN = 0.5  # a line that is likelier to be in a script that both lack would get look-alikes
_UNKNOWN_SCRIPTS = {"CYRILLIC", "GREEK", "HANGUL", "ARABIC", "ARABIC-INDIC", "HEBREW", "DEVANAGARI", "THAI"}
_VIETNAMESE = {*"ơưƠƯ", *map(chr, range(0x1EA0, 0x1EFA))}
_UNKNOWN_SHARE = 0.25  # of a line's letters, by their confidence
_CLEAR = 0.9  # the confidence from which one such letter counts by itself
_CERTAIN = 0.99  # and from which a mark stays on its letter
_AS_WRITTEN = str.maketrans("‘’“”", "''\"\"") | {ord(it) + 0xFEE0: it for it in string.ascii_letters + string.digits}
_NEAR = 2.0  # heights between doubtful words that are read with them; a separate call costs as much
_BENEFIT = 0.2  # by which it may be less sure than the reader, and still be believed
_LEAST = 0.5  # but it must be so sure
_WHOLE = 0.4  # the share of a line above which all of it is read


def _is_unknown(letter: Letter) -> bool:
    return letter.character in _VIETNAMESE or script_of(letter.character) in _UNKNOWN_SCRIPTS


def _can_read(letters: list[Letter], strays: int) -> bool:
    """It passes over the scripts that it lacks, or gives look-alikes, and is sure of both; so it is shown none."""
    unknown = [letter.confidence for letter in letters if _is_unknown(letter)]
    return sum(unknown) <= _UNKNOWN_SHARE * len(letters) and sum(it >= _CLEAR for it in unknown) <= strays


class SecondOpinion:
    def __init__(self, path: Path, share_right: Callable[[list[Letter]], float]) -> None:
        self._path, self._share_right = path, share_right

    @cached_property
    def _reader(self) -> PaddleReader:
        return PaddleReader(self._path)

    def is_wanted(self, attempt: Attempt) -> bool:
        """Whether a line in its scripts has a letter that is doubtful."""
        least = min((letter.confidence for letter in attempt.letters), default=0)
        return least < DOUBTFUL and attempt.foreign <= _FOREIGN and _can_read(attempt.letters, strays=1)

    def improved(self, attempt: Attempt, pixels: np.ndarray, band: Band) -> Attempt:
        letters = attempt.letters
        stretches = list(_doubtful_stretches(letters, _NEAR * band.height / band.length))
        if not letters or sum(letters[b - 1].stop - letters[a].start for a, b in stretches) > _WHOLE:
            stretches = [(0, len(letters))]
        for first, last in reversed(stretches):
            own = letters[first:last]
            if not _can_read(own, strays=0):
                continue
            start, stop = (own[0].start, own[-1].stop) if own else (0, 1)
            other = self._reader.read(pixels, Band(band.part(start * band.length, stop * band.length)))
            if other.confidence >= max(mean_confidence(own) - _BENEFIT, _LEAST):
                letters = [*letters[:first], *merged(own, placed(other.letters, start, stop)), *letters[last:]]
        if letters is attempt.letters:
            return attempt
        return attempt._replace(letters=letters, confidence=self._share_right(letters))


def merged(own: list[Letter], other: list[Letter]) -> list[Letter]:
    """The other's letters as the reader writes them, with the marks and spaces that it overlooks."""
    letters = [it._replace(character=it.character.translate(_AS_WRITTEN)) for it in other]
    before, after = ([_unmarked(letter.character) for letter in row] for row in (own, letters))
    for change, a, b, first, last in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        for at, letter in enumerate(own[a:b] if b - a == last - first else (), first):
            its = letters[at]
            if _is_overlooked(letter, its.character):
                its = its._replace(character=letter.character, runner_up=its.character)
            is_spaced = change == "equal" and at > first and letter.space >= _CLEAR
            letters[at] = its._replace(space=letter.space) if is_spaced else its
    return [letters[0]._replace(space=own[0].space if own else 0), *letters[1:]]


def _unmarked(character: str) -> str:
    return "i" if character == "ı" else unicodedata.normalize("NFD", character)[0]


def _is_overlooked(own: Letter, other: str) -> bool:
    """It gives the plain letter for Turkish ı and İ as a rule, and for other marked letters now and then."""
    return own.character != other == _unmarked(own.character) and (own.character in "ıİ" or own.confidence >= _CERTAIN)


def _doubtful_stretches(letters: list[Letter], near: float) -> Iterator[tuple[int, int]]:
    """The first and past-the-last letters of runs of doubtful words."""
    breaks = [place for place, letter in enumerate(letters) if letter.space > CLEAR_SPACE or not place]
    run = None
    for first, last in pairwise([*breaks, len(letters)]):
        if min(letter.confidence for letter in letters[first:last]) < DOUBTFUL:
            if run and letters[first].start - letters[run[1] - 1].stop > near:
                yield run
                run = None
            run = (run[0] if run else first, last)
    if run:
        yield run
