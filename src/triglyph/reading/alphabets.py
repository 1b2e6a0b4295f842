"""Put each word in one of Latin, Cyrillic and Greek, whose look-alike letters the reader does not tell apart."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from triglyph.reading.letters import CLEAR_SPACE, Letter
from triglyph.reading.scripts import TWINS, script_of

_UNITS = "μΩΔ"  # Greek letters that Latin words may have
_SYMBOL_OF = {own: symbol for twins in TWINS.values() for symbol, own in twins.items()}
# Letters of two alphabets that are much alike in some fonts, for a word in which the reader offers nothing better.
_NEAR_TWINS = {
    "LATIN": dict(zip("икпгтмнвьУЗЬКПГФαεικνρτυχγηωβ", "uknrTMHBbY3bKNFOaeikvptuxynwß", strict=True)),
    "CYRILLIC": dict(zip("YkmnurbgNRαεικνρτυχγηπφ", "УктпигьдИЯаеікурттхуппф", strict=True)),
    "GREEK": dict(zip("aeikvptuxynwcпфт", "αειкνρτυχγηωςπφτ", strict=True)),
}


@cache
def _alphabets(letter: str) -> frozenset[str]:
    """Those that a letter may belong to; none if it is of another script, or no letter."""
    base = unicodedata.normalize("NFD", letter)[:1]
    if not base.isalpha() or script_of(base) not in TWINS:
        return frozenset()
    symbol = _SYMBOL_OF.get(base, base)
    sharing = {name for name in TWINS if name == script_of(symbol) or symbol in TWINS[name]}
    return frozenset(
        {name for name in sharing if len(_in(name, letter)) == 1} | ({"LATIN"} if base in _UNITS else set())
    )


@cache
def _in(alphabet: str, letter: str) -> str:
    symbols = (_SYMBOL_OF.get(it, it) for it in unicodedata.normalize("NFD", letter))
    return unicodedata.normalize("NFC", "".join(TWINS[alphabet].get(it, it) for it in symbols))


def alphabet_of(letters: Sequence[Letter]) -> str | None:
    """The one that most of the letters without twins belong to."""
    own = [name for letter in letters if len(names := _alphabets(letter.character)) == 1 for name in names]
    return max(TWINS, key=own.count) if own else None


def settled(letters: Sequence[Letter], usual: str) -> list[Letter]:
    """A word that is all twins takes its line's alphabet, or else the `usual` one."""
    letters, alphabet = list(letters), alphabet_of(letters) or usual
    if alphabet == "LATIN" and all(letter.character < "\u0370" for letter in letters):
        return letters
    row = "".join("L" if _alphabets(letter.character) else " " for letter in letters)
    spaces = [place for place, letter in enumerate(letters) if letter.space > CLEAR_SPACE]
    for first, last in pairwise([0, *spaces, len(row)]):
        for word in re.compile("L+").finditer(row, first, last):
            letters[word.start() : word.end()] = _settled_word(letters[word.start() : word.end()], alphabet)
    return letters


def _settled_word(letters: list[Letter], likeliest: str) -> list[Letter]:
    def misfit(alphabet: str) -> float:
        return sum(it.confidence for it in letters if alphabet not in _alphabets(it.character)) - 0.6 * (
            alphabet == likeliest
        )

    alphabet = min(TWINS, key=misfit)

    def fitted(letter: Letter) -> Letter:
        if alphabet in _alphabets(letter.character):
            return letter._replace(character=_in(alphabet, letter.character), runner_up=_in(alphabet, letter.runner_up))
        near = _NEAR_TWINS[alphabet].get(letter.character)
        other = letter.runner_up if alphabet in _alphabets(letter.runner_up) or letter.runner_up.isdigit() else near
        return (
            letter._replace(character=_in(alphabet, other), confidence=0.5, runner_up=letter.character)
            if other
            else letter
        )

    return list(map(fitted, letters))
