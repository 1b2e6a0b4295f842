"""Spell alike what differs only in Unicode form, accents, or the kind of dash, quote or space."""

import re
import unicodedata
from functools import cache

# Accents, and the vowel points of Hebrew and Arabic. Other scripts' marks are letters in their own right.
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u065f\u0670\ufe00-\ufe0f]")
_PLAIN_FORMS = {  # that Unicode does not decompose to
    **dict.fromkeys("‘’‚‛′‵`´ʼʻʹ‹›", "'"),
    **dict.fromkeys("“”„‟″«»〝〞", '"'),
    **dict.fromkeys("−⁃˗", "-"),
    **dict(zip("øØłŁđĐðÐħĦı⁄", "oOlLdDdDhHi/", strict=True)),
    **{"ß": "ss", "ẞ": "SS", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE"},
}


def fold(text: str) -> str:
    return "".join(map(_fold_character, text))


@cache
def _fold_character(character: str) -> str:
    if character in _PLAIN_FORMS:
        return _PLAIN_FORMS[character]
    if character.isspace():
        return " "
    if (category := unicodedata.category(character)) in ("Pd", "Cf"):  # dashes; soft hyphens and other invisibles
        return "-" if category == "Pd" else ""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", character)).strip()
    return unicodedata.normalize("NFC", "".join(_PLAIN_FORMS.get(part, part) for part in bare))


@cache
def foldable() -> str:
    """The characters that fold to one other, outside the blocks of ideographs and Hangul."""
    characters = map(chr, [*range(0x3100), *range(0xFB00, 0xFFF0)])
    return "".join(it for it in characters if len(folded := _fold_character(it)) == 1 and folded != it)
