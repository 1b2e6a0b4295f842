"""What the reader's symbols stand for. Letters that look alike share a symbol, and a word's script tells them apart."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

BLANK, WIDE, SIDEWAYS = "", "<wide>", "<sideways>"  # the last two: a CJK character, upright or in a column on its side
KINDS = UPRIGHT, UPSIDE_DOWN, FOREIGN, NO_TEXT = range(4)  # what the network takes each step of a strip to show

# For each script, the symbols that it shares, and its own letters for them.
TWINS = {
    "LATIN": {},
    "CYRILLIC": dict(zip("ABEKMHOPCTXIJSaeopcyxijs", "АВЕКМНОРСТХІЈЅаеорсухіјѕ", strict=True)),
    "GREEK": dict(zip("ABEZHIKMNOPTYXoГПФк", "ΑΒΕΖΗΙΚΜΝΟΡΤΥΧοΓΠΦκ", strict=True)),
}
PERSIAN_DIGITS = dict(zip("٠١٢٣٧٨٩", "۰۱۲۳۷۸۹", strict=True))
FULL_WIDTH = dict(zip(",!?:;()", "，！？：；（）", strict=True))
MIRRORED = str.maketrans("()[]{}<>«»", ")(][}{><»«")

_RIGHT_TO_LEFT = re.compile("[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")  # not their digits
# Of a row of directions: Latin words with all that lies between them, and numbers with their separators and units.
_FORWARD_RUN = re.compile(r"u?[LD](?:[sDLu]*[LD])?(?:(?<=L)[^R]*[LD])?u?")
_BACKWARD_RUN = re.compile(r"R(?:[^L]*R)?")


def is_mark(character: str) -> bool:
    return unicodedata.category(character)[0] == "M"


@cache
def script_of(letter: str) -> str:
    """The first word of its name in Unicode, such as LATIN, HANGUL or DIGIT."""
    return unicodedata.name(letter[0], "").partition(" ")[0]


def is_right_to_left(letter: str) -> bool:
    return bool(_RIGHT_TO_LEFT.match(letter))


def _direction(letter: str) -> str:
    """R and L for letters, D for digits, s for what separates digits, u for their units, and a space for the rest."""
    if is_right_to_left(letter):
        return "R"
    if letter[:1].isalnum():
        return "D" if letter[0].isdigit() else "L"
    return "s" if letter in set(".,:/-") else "u" if letter in set("%$€£₪°#") else " "


def reordered(letters: Sequence[str]) -> list[tuple[int, bool]]:
    """From the order on the page to the logical one, or back: each letter's index, and whether it runs leftwards.

    A line runs the way that most of its letters do. Numbers, and words of the other direction, keep their own.
    """
    order = [(index, False) for index in range(len(letters))]
    if not _RIGHT_TO_LEFT.search("".join(letters)) or "R" not in (directions := "".join(map(_direction, letters))):
        return order
    strong = re.sub("[^RL]", "", directions)
    # Latin names and addresses are long, so they must be many, or stand at both ends, to make the line theirs.
    is_leftward = strong.count("R") * (1 if strong[0] == strong[-1] == "L" else 2) >= strong.count("L")
    for start, stop in [(0, len(order))] if is_leftward else [run.span() for run in _BACKWARD_RUN.finditer(directions)]:
        order[start:stop] = [(index, True) for index in range(start, stop)]
        for run in _FORWARD_RUN.finditer(directions, start, stop):
            order[run.start() : run.end()] = [(index, False) for index in reversed(range(*run.span()))]
        order[start:stop] = order[start:stop][::-1]
    return order
