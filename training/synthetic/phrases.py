"""Random words that look like each script. They need not mean anything."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

SQUARE_SCRIPTS = {"chinese", "japanese", "korean"}
SHAPED_SCRIPTS = {"arabic", "devanagari", "hebrew", "thai"}
UNSPACED_SCRIPTS = {"chinese", "japanese"}

_COMMON_ENGLISH = ["a", "I", "the", "of", "to", "in", "is", "and", "for", "on", "at", "by", "no", "we", "it", "&"]
_SIMPLE_HAN = "一二三十人入口大小川儿八上下中心门山工北出的了不是我们你他这个"
_KANA = "".join(map(chr, [*range(0x3042, 0x3094), *range(0x30A2, 0x30F4)]))
_ARABIC_VOWELS = "\u064e\u064f\u0650\u0651\u0652"
_PUNCTUATED = (*["{},", "{}."] * 5, "{}:", "{};", "{}?", "{}!", "({})", "“{}”", "{}...", "{}'s", "{}-", "—", "-")
_SYLLABLES = {  # consonants, and what may follow one
    "cyrillic": ("бвгджзклмнпрстфхцчшщй", [*"аеиоуыяюаео", ""]),
    "vietnamese": ("bcdđghlmnpqrstvx", [*"ầấậẫắặềếệểịỉồốộổờởợữừựủũạả", "ương", "iệu", "uyển"]),
    "arabic": ("ابتثجحخدذرزسشصضطعغفقكلمنهوي", ["", "", "ا", "ل", "ي"]),
    "devanagari": ("कखगघचछजटडतथदधनपफबभमयरलवशसह", ["", "", *"ािीुूेों"]),
    "hebrew": ("אבגדהוזחטיכלמנסעפצקרשת", ["", "ו", "י"]),
    "thai": ("กขคงจชดตทนบปผพมยรลวสหอ", ["", *"าิีุู่้ะ"]),
}


def pick[T](rng: np.random.Generator, choices: Sequence[T]) -> T:
    return choices[rng.integers(len(choices))]


@cache
def _english() -> list[str]:
    words = Path("/usr/share/dict/american-english").read_text("utf-8").split()
    return [word for word in words if word.isascii() and word.isalpha() and len(word) <= 10]


@cache
def _national_standard(codec: str, last_row: int) -> str:
    """The common characters of GB 2312, JIS X 0208 or KS X 1001, which all start at row 0xB0."""
    return b"".join(bytes([row, cell]) for row in range(0xB0, last_row) for cell in range(0xA1, 0xFF)).decode(codec)


def figures(rng: np.random.Generator, pattern: str) -> str:
    """With a digit for each #."""
    return "".join(str(rng.integers(10)) if mark == "#" else mark for mark in pattern)


def _number(rng: np.random.Generator) -> str:
    patterns = ["#", "##", "###", "####", "#.##", "$##.##", "##:##", "##%", "###-####", "(###)", "##/##/##", "-##.#"]
    return figures(rng, pick(rng, patterns))


def _square_character(rng: np.random.Generator, script: str) -> str:
    if script == "korean":
        return pick(rng, _national_standard("euc_kr", 0xC8))
    if script == "japanese":
        return pick(rng, _KANA if rng.random() < 0.65 else _national_standard("euc_jp", 0xCF))
    return pick(rng, _SIMPLE_HAN if rng.random() < 0.2 else _national_standard("gb2312", 0xD7))


def _word(rng: np.random.Generator, script: str, length: int) -> str:
    if script in SQUARE_SCRIPTS:
        count = length if script in UNSPACED_SCRIPTS else rng.integers(1, 5)
        characters = [_square_character(rng, script) for _ in range(count)]
        if script in UNSPACED_SCRIPTS and count > 4 and rng.random() < 0.3:
            characters[rng.integers(2, count)] = pick(rng, ["，", "。", "、", "：", str(rng.integers(2000))])
        return "".join(characters)
    if script == "latin":
        kind = rng.random()
        word = _number(rng) if kind < 0.15 else pick(rng, _COMMON_ENGLISH if kind < 0.35 else _english())
    else:
        consonants, endings = _SYLLABLES[script]
        word = "".join(
            pick(rng, consonants) + pick(rng, endings)
            for _ in range(rng.integers(1, 3 if script == "vietnamese" else 5))
        )
    return word + pick(rng, ".,.,:!?") if script not in SHAPED_SCRIPTS and rng.random() < 0.1 else word


def prose_word(rng: np.random.Generator, script: str) -> str:
    """With the capitals, punctuation and vowel marks of running text."""
    word = _word(rng, script, int(rng.integers(2, 7)))
    if script == "arabic" and rng.random() < 0.3:
        return "".join(letter + pick(rng, _ARABIC_VOWELS) for letter in word)
    if script in SHAPED_SCRIPTS | SQUARE_SCRIPTS:
        return word
    word = pick(rng, [*[str.lower] * 12, str.title, str.title, str.upper])(word)
    return pick(rng, _PUNCTUATED).format(word) if word.isalpha() and rng.random() < 0.1 else word


def speech(rng: np.random.Generator, length: int) -> str:
    """A column of a Japanese comic."""
    body = "".join(
        "ー" if index and rng.random() < 0.04 else _square_character(rng, "japanese") for index in range(length)
    )
    return pick(rng, [*["{}"] * 8, "{}…", "{}……", "…{}", "{}！", "{}？", "{}～", "{}――", "「{}」"]).format(body)


def phrase(rng: np.random.Generator, script: str, length: int) -> list[str]:
    """Words of about `length` characters in all; exactly so for one or two."""
    if length <= 2 and script == "latin":
        return ["".join(pick(rng, "0123456789" * 3 + "ABCDEFGHJKLMNPRSTUVWXYZ") for _ in range(length))]
    words: list[str] = []
    while sum(map(len, words)) < length:
        words.append(_word(rng, script, length))
    case = pick(rng, [str.upper, str.upper, str.title, str.lower, str.lower])
    return [case(word) for word in words]
