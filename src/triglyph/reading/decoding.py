"""From slots with their candidates to letters."""

import re
import unicodedata

import numpy as np

from triglyph.reading.gaps import gaps
from triglyph.reading.letters import CLEAR_SPACE, DOUBTFUL, LIKELY_SPACE, Letter
from triglyph.reading.scripts import FULL_WIDTH, PERSIAN_DIGITS, is_mark, script_of

_PERSIAN = re.compile("[پچژکگی۴۵۶]")
_HAN_OR_KANA = re.compile("[\u3001-\u30ff\u4e00-\u9fff]")
_KATAKANA_TWINS = dict(zip("エオカタチトニハロー", "工才力夕千卜二八口一", strict=True))
# One of those beside a Han character and no kana; but for カ in counting months, places and countries.
_LONE_KATAKANA = re.compile(
    "(?<![ぁ-ー])(?!カ[月所国年条])(?:(?<=[一-鿿])[{0}](?![ぁ-ー])|[{0}](?=[一-鿿]))".format("".join(_KATAKANA_TWINS))
)
_AMID_ASCII = re.compile("(?<=[A-Za-z0-9])[,:;!?](?=[!-~])")


def _takes(letter: str, mark: str) -> bool:
    if script_of(mark) == "COMBINING":
        return len(unicodedata.normalize("NFC", letter + mark)) == 1
    return script_of(mark) == script_of(letter) and mark not in letter


def letters_of(codes: np.ndarray, chances: np.ndarray, columns: np.ndarray, ink: np.ndarray) -> list[Letter]:
    """From (slots, candidates) code points and chances, and the slots' middles in a strip with that `ink` profile.

    A mark joins its letter. A slot that is left empty, but might not be, casts its doubt on the letter before.
    """
    slots, ranks = np.arange(len(codes))[:, None], np.argsort(-chances, axis=1)[:, :2]
    spaces = (chances * (codes == ord(" "))).sum(axis=1)
    # On PP-OCR's scale, a space is likely long before it is clear.
    spaces = np.where(spaces > CLEAR_SPACE, spaces, spaces * LIKELY_SPACE / CLEAR_SPACE)
    unwritten = (chances * (codes <= ord(" "))).sum(axis=1)
    rows = zip(
        codes[slots, ranks].tolist(), chances.max(axis=1).tolist(), spaces.tolist(), unwritten.tolist(), strict=True
    )
    found: list[list] = []  # each letter's text, confidence, space and runner-up
    bases, space = [], 0.0
    for slot, ((code, rival), chance, its_space, is_unwritten) in enumerate(rows):
        symbol, other = chr(code), chr(rival) if rival > ord(" ") and chance < DOUBTFUL else ""
        if code <= ord(" "):
            space = max(space, its_space)
            if found and is_unwritten < found[-1][1]:
                found[-1][1], found[-1][3] = is_unwritten, _joined(found[-1][0], other)
        elif code < 0x300 or not is_mark(symbol):
            other = symbol if chance >= DOUBTFUL else "" if other and is_mark(other) else other
            found.append([symbol, chance, space if found else 0.0, other])
            bases.append(slot)
            space = 0.0
        elif found and _takes(found[-1][0], symbol):
            text, confidence, _, runner_up = last = found[-1]
            last[0], last[1] = _joined(text, symbol), min(confidence, chance)
            last[3] = _joined(text, other) if chance < confidence else runner_up and _joined(runner_up, symbol)
    edges = gaps(ink, columns[bases])
    places = zip(found, edges, edges[1:], strict=False)
    return _in_local_forms([Letter(it[0], it[1], start, stop, it[2], it[3]) for it, start, stop in places])


def _joined(letter: str, following: str) -> str:
    return unicodedata.normalize("NFC", letter + following)


def _in_local_forms(letters: list[Letter]) -> list[Letter]:
    """Persian has its own code points for digits, and Chinese and Japanese for punctuation.

    A katakana is no word by itself: amid Han, it is the Han character that it looks like.
    """
    text = "".join(letter.character[0] for letter in letters)
    forms = (PERSIAN_DIGITS if _PERSIAN.search(text) else {}) | (FULL_WIDTH if _HAN_OR_KANA.search(text) else {})
    if not forms:
        return letters
    for twin in _LONE_KATAKANA.finditer(text):
        at = twin.start()
        if all(letter.space <= CLEAR_SPACE for letter in letters[at + 1 : at + 2]):  # else it numbers a list's item
            letters[at] = letters[at]._replace(character=_KATAKANA_TWINS[twin[0]], runner_up=twin[0])
    pairs = zip(letters, _AMID_ASCII.sub(" ", text), strict=True)
    return [letter._replace(character=forms[it]) if it in forms else letter for letter, it in pairs]
