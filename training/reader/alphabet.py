"""The reader's two lists of symbols, and how a text is spelt in them.

Narrow symbols are answered at every frame, with accents and other marks apart from their letters. A CJK character is
only found there; a second, larger layer says which of the wide symbols it is.
"""

import bz2
import string
import unicodedata
from functools import cache
from pathlib import Path

import wordfreq

from triglyph.reading.scripts import BLANK, PERSIAN_DIGITS, SIDEWAYS, TWINS, WIDE

UNIHAN = Path("/usr/share/unicode")


def span(first: str, last: str) -> str:
    return "".join(map(chr, range(ord(first), ord(last) + 1)))


SIGNS = "€£¥¢₹₽₩₪฿₫₺§¶©®™°±×÷≤≥≠≈•·†←→↑↓✓★■□●○▲♥♪½¼¾²³«»„¿¡–—№‰∞"
CJK_PUNCTUATION = "。、「」『』【】《》…"
ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u0309\u030a\u030b\u030c\u031b\u0323\u0326\u0327\u0328"
_LETTERS = (
    "ßæÆœŒøØðþÞđĐłŁıħĦºª" + ACCENTS + span("Α", "Ρ") + span("Σ", "Ω") + span("α", "ω")
    + span("А", "я") + "ЄєҐґЂђЉљЊњЋћЏџ" + span("א", "ת")
    + span("ء", "غ") + span("ف", "ي") + span("\u064b", "\u0655") + span("٠", "٩") + "،؛؟پچژکگی۴۵۶"
    + span("\u0901", "\u0903") + span("अ", "ऋ") + "ऍएऐऑओऔ" + span("क", "ह") + "\u093c" + span("\u093e", "\u0943")
    + "\u0945\u0947\u0948\u0949\u094b\u094c\u094d।ॐ" + span("०", "९")
    + span("ก", "\u0e39") + span("เ", "\u0e4d") + span("๐", "๙")
)  # fmt: skip
_SHARED = {own: symbol for twins in (*TWINS.values(), PERSIAN_DIGITS) for symbol, own in twins.items()}
_SHARED |= dict(zip("‘’‚′´`“”″״׳−‐‑־―・〜µÐ٪〈〉", "'',''`\"\"\"\"'----—·~μĐ%<>", strict=True))
_SHARED |= {chr(ord(narrow) + 0xFEE0): narrow for narrow in span("!", "~")} | {"\u3000": " ", "\xa0": " "}
_SHARED |= dict.fromkeys("ـ\u200c\u200d" + span("\u05b0", "\u05bc") + "\u05c1\u05c2", "")  # seen, but not written
_FOLD = str.maketrans(_SHARED)


def _folded(text: str) -> str:
    return unicodedata.normalize("NFD", text).translate(_FOLD)


_PLAIN = " " + string.digits + string.ascii_letters + string.punctuation
NARROW = [BLANK, WIDE, SIDEWAYS, *dict.fromkeys(_folded(_PLAIN + _LETTERS) + SIGNS + CJK_PUNCTUATION)]
NARROW_INDEX = {symbol: index for index, symbol in enumerate(NARROW)}
KANA = span("ぁ", "ん") + span("ァ", "ヶ") + "ー々〇"


def _of_code_page(encoding: str, first: int, last: int) -> str:
    decoded = (code.to_bytes(2).decode(encoding, "replace") for code in range(first, last + 1))
    return "".join(text for text in decoded if len(text) == 1 and unicodedata.category(text) == "Lo")


def _of_common_words(language: str, count: int, first: str, last: str) -> str:
    return "".join(it for it in dict.fromkeys("".join(wordfreq.top_n_list(language, count))) if first <= it <= last)


@cache
def everyday(language: str) -> str:
    """The first level of the language's national standard, and the characters of its common words."""
    if language == "zh_TW":
        return _of_code_page("big5", 0xA440, 0xC67E)
    standard, common = {
        "zh": (("gb2312", 0xB0A1, 0xD7F9), (60_000, "一", "鿿")),
        "ja": (("euc_jp", 0xB0A1, 0xCFD3), (40_000, "一", "鿿")),
        "ko": (("euc_kr", 0xB0A1, 0xC8FE), (20_000, "가", "힣")),
    }[language]
    return "".join(dict.fromkeys(_of_code_page(*standard) + _of_common_words(language, *common)))


@cache
def wide_index() -> dict[str, int]:
    symbols = sorted(set(KANA).union(*map(everyday, ("zh", "zh_TW", "ja", "ko"))))
    return {symbol: index for index, symbol in enumerate(symbols)}


@cache
def symbols_of(character: str) -> str | None:
    """How a character is spelt, or None if it cannot be."""
    if character in wide_index() or character in SIGNS:
        return character
    symbols = _folded(character)
    return symbols if all(symbol in NARROW_INDEX for symbol in symbols) else None


def can_spell(text: str) -> bool:
    return None not in map(symbols_of, text)


@cache
def unihan(file: str, field: str) -> dict[str, str]:
    """The first value of a field of Unicode's database, for each character that has one."""
    with bz2.open(UNIHAN / f"Unihan_{file}.txt.bz2", "rt") as rows:
        return {chr(int(row.split()[0][2:], 16)): row.split()[2] for row in rows if f"\t{field}\t" in row}


def parts_of(symbol: str) -> list[str]:
    """Names of what a wide symbol has in common with others, so that a rare one learns from them."""
    if not "一" <= symbol <= "鿿":
        pieces = unicodedata.normalize("NFD", symbol)
        return [*pieces, pieces[:2], pieces[1:] + "."] if len(pieces) > 1 else [pieces]
    cangjie, corners, sound = (
        unihan("DictionaryLikeData", field).get(symbol, "") for field in ("kCangjie", "kFourCornerCode", "kPhonetic")
    )
    parts = [f"radical {unihan('IRGSources', 'kRSUnicode')[symbol].split('.')[0]}"]
    parts += [f"^{cangjie[:1]}", f"^{cangjie[:2]}.", f"{cangjie[-1:]}$", f".{cangjie[-2:]}$", f"..{cangjie[-3:]}$"]
    return (
        parts
        + [f"corner {place} {shape}" for place, shape in enumerate(corners[:4])]
        + [f"sound {sound}"] * bool(sound)
    )
