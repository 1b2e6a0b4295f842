"""Judge whether two pieces of text are one word, which was broken to fit its line or misread as two."""

import re

_BREAKS_AFTER, _BREAKS_BEFORE = re.compile(r".[-_/\\@=+&#%]$"), re.compile(r"[-_/\\@=&?#%.]\S|@")
_CLOSED = re.compile(r"[,;:!)\]\"]$")
_WORD = re.compile(r"[(\"']?((?:[^\W\d_]|(?<=\w)'){1,20})[.,;:!?)\"]*")
_WHOLE_ADDRESS = re.compile(r"(@|//|www\.).*\.(com|org|net|edu|gov|info|[a-z]{2})$", re.IGNORECASE)
_STUB = 2  # letters; so few may be the end of a key, although they look like a word


def _is_prose(word: str) -> bool:
    """As against a piece of an address, a number or a key."""
    found = _WORD.fullmatch(word)
    return bool(found and (found[1].isupper() or found[1][1:] == found[1][1:].lower()))


def is_one_key(before: str, after: str) -> bool:
    """Whether two pieces of a line look like one code of letters and digits, in which a space was imagined."""
    pieces = (before, after)
    is_mixed = any(any(map(str.isdigit, it)) and any(map(str.isalpha, it)) for it in pieces)
    return is_mixed and not any(_is_prose(it) and len(it) > _STUB for it in pieces)


def is_one_word(last: str, first: str, *, is_full: bool) -> bool:
    """Words are folded. `is_full` says that no neighbouring line is longer, so the margin may have cut this one.

    In doubt the answer is yes, since that covers a word too many and the other gives one away.
    """
    if _BREAKS_AFTER.search(last) or _BREAKS_BEFORE.match(first):
        return True
    if _CLOSED.search(last) or ("@" in last and "@" in first):
        return False
    if _is_prose(first) and (first.endswith(":") or (len(first) > 2 and first.istitle())):  # a label or a sentence
        return False
    if last.endswith("."):
        return not (_is_prose(first) and first.istitle()) and (first[0].islower() or not _is_prose(last))
    if _WHOLE_ADDRESS.search(last):
        return is_full and first[0].islower() and (len(first) == 1 or not _is_prose(first))
    return is_full or not (_is_prose(last) or _is_prose(first))
