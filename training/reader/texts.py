"""Texts to draw: words by their frequency, prose, programs' messages, and numbers and codes that follow no language."""

import gettext
import re
import string
import unicodedata
import zlib
from functools import cache
from importlib.metadata import distribution
from itertools import accumulate
from pathlib import Path
from random import Random

import wordfreq

from training.reader.alphabet import KANA, SIGNS, can_spell, everyday, span, unihan

# For each script, the weights of its languages.
LANGUAGES = {
    "latin": {"en": 42, "vi": 24, "fr": 6, "de": 5, "es": 4, "tr": 4, "pl": 6, "cs": 3, "pt": 3, "it": 2}
    | dict.fromkeys(["ro", "hu", "sv", "da", "nb", "fi", "nl", "sk", "sl", "lt", "lv", "is", "ca", "sh"], 1),
    "cyrillic": {"ru": 12, "uk": 4, "bg": 2, "mk": 1, "sr": 1},
    "greek": {"el": 1},
    "arabic": {"ar": 5, "fa": 1},
    "hebrew": {"he": 1},
    "devanagari": {"hi": 8, "mr": 1, "ne": 1},
    "thai": {"th": 1},
    **{language: {language: 1} for language in ("zh", "zh_TW", "ja", "ko")},
}
CJK = ("zh", "zh_TW", "ja", "ko")
_UNSPACED = ("zh", "zh_TW", "ja", "th")
_DOMAINS = ("gtk30", "gtk30-properties", "glib20", "iso_3166-1", "iso_639-2", "shared-mime-info", "coreutils", "apt")
_FORTUNES = "art computers cookie definitions education law literature medicine people politics science wisdom work"
_LAO_MARKS = "\u0eb1" + span("\u0eb3", "\u0eb9") + span("\u0ec8", "\u0ecd")
_LAO = "ກຂຄງຈຊຍດຕຖທນບປຜຝພຟມຢຣລວສຫອຮະາເແໂໃໄ" + _LAO_MARKS
_VOCABULARY = 60_000
_FLATTENING = 0.7  # the power of a word's frequency by which it is drawn, so that rare letters come up
# In a pattern, # is a digit, 9 one to three, A and a are letters, x any of these, and W and w are words.
_PATTERNS = re.split(r"[|\n]", r"""
9|9|9|#|##|9.#|9.##|9,###|9,###.##|9.###,##|9 ###|$9.##|$9,###|€9|9,## €|£9.##|¥9|9%|9.#%|(9)|(9,###)|(9.#%)|-9|-9.##
+9.#|.###|9.##-|−9|####|20##|19##|#####|########|#############|##/##/####|#/##/##|##.##.20##|20##-##-##|##:##|#:## PM
##:##:##|(###) ###-####|+## ### #######|###-###-####|#### #### #### ####|9-9|9–9|9/9|9x9|9°C|9 kg|9mm|No. 9|9.|9)|[9]
9.9.9.9|v#.#.9|A9|AA-####|A#A #AA|AA## #### ####|xxxxxx|xxxxxxxxxxxx|xxxx-xxxx|AAA|AAAA|A.A.|A&A|A|a|a)|A.|w@w.com
w.w@w.org|a.w9@w.net|www.w.com|https://w.org/w/w|http://www.w.de/w?a=9&w=x|w.w/w_w|/w/w/w.aaa|C:\W\w|w_w|wW()|w[a]
{w}|<w>|w=9;|@w|#w|W's|w-w|w/w|W, W|9 W St.|W 9, 20##|9th|Q# 20##|9 × 9|9 m²|# @ 9.##|*9|w*|W®|W™|© 20##|§ 9|9½
9 + 9 = 9|9|9.##|9.#|0.##|(9.#)|$(#.##)|$9.#|-9.#|-#|.##|9AA|9aa|9 AA|9mg|9ml|9GB|9AA/9AA|AA20##|20##A|#Q##|W-##|W ##
#####-####-##|000######|(######)|0#/0#|9.00|9,000|9.#x|A###|9:9|A/A|II|III|IV|W9|www.w.org/w_w|w_w_w
""".strip())  # fmt: skip
# Punctuation around a word, which is _; the commoner are listed more often.
_WRAPPINGS = (
    '_,|_,|_,|_,|_,|_,|_,|_,|_,|_.|_.|_.|_.|_.|_.|_.|_:|_:|_:|_;|_!|_?|(_)|(_|_)|“_”|"_"|‘_’|'
    "«_»|„_“|_...|[_]|_-|¿_?|¡_!|_ -|_ –|— _|• _|_ &|_ /|_ :|_ ?|- _|..._"
)
_HAN_WRAPPINGS = "_，|_，|_，|_。|_。|_、|_！|_？|_：|_；|（_）|“_”|《_》|【_】|「_」|_……|_·|_—|_ |_ |_ "
_OWN_WRAPPINGS = {
    "zh": _HAN_WRAPPINGS,
    "zh_TW": _HAN_WRAPPINGS,
    "ja": "_、|_、|_。|_。|_！|_？|_！？|_!!|_…|_…|_……|…_|「_」|『_』|（_）|_・|_ー|_〜|_っ|_ッ",
    "arabic": '_،|_،|_،|_.|_.|_؟|_؛|_:|_!|(_)|«_»|"_"',
    "hebrew": '_,|_,|_.|_.|_?|_:|_!|(_)|"_"|_-|_\'',
    "devanagari": "_,|_,|_।|_।|_?|_!|(_)|_-|_:|_.|‘_’",
    "thai": "_ |_ |_ |_ |_ |_ |_ |_ |_ๆ | (_) |_.|_ฯ | “_” ",
}
_OWN_DIGITS = {
    "ar": span("٠", "٩"),
    "fa": span("۰", "۹"),
    "hi": span("०", "९"),
    "mr": span("०", "९"),
    "th": span("๐", "๙"),
}


def is_held_out(message: str) -> bool:
    return zlib.crc32(message.encode()) % 4 == 0


@cache
def messages(language: str, *, held_out: bool = False) -> list[str]:
    """Programs' messages in the language. A quarter is kept for the benchmarks."""
    found: set[str] = set()
    for domain in _DOMAINS:
        locale = {"zh": "zh_CN", "sh": "hr", "en": "en_GB"}.get(language, language)
        catalogue = gettext.translation(domain, "/usr/share/locale", [locale], fallback=True)
        for text in getattr(catalogue, "_catalog", {}).values():
            found.add(
                unicodedata.normalize("NFC", " ".join(re.sub(r"\(_\w\)|_", "", text).replace("…", "...").split()))
            )
    return sorted(
        it for it in found if it and is_held_out(it) == held_out and can_spell(it) and not re.search("[%<]|--", it)
    )


@cache
def _prose() -> list[str]:
    text = " ".join(Path("/usr/share/games/fortunes", name).read_text() for name in _FORTUNES.split())
    return [word for word in text.split() if word != "%" and can_spell(word)]


def _frequencies(language: str) -> dict[str, float]:
    if language == "th":
        rows = Path(distribution("pythainlp").locate_file("pythainlp/corpus/tnc_freq.txt")).read_text().splitlines()
        return {word: float(count) for word, count in (row.split("\t") for row in rows) if re.fullmatch("[ก-์]+", word)}
    if language == "zh_TW":
        traditional = {
            ord(it): chr(int(code[2:], 16)) for it, code in unihan("Variants", "kTraditionalVariant").items()
        }
        return {word.translate(traditional): share for word, share in _frequencies("zh").items()}
    if language not in wordfreq.available_languages():
        return dict.fromkeys(" ".join(messages(language)).split(), 1.0)
    bands = enumerate(
        wordfreq.get_frequency_list(
            language, "small" if language in LANGUAGES["latin"] and language != "en" else "best"
        )
    )
    shares = {word: wordfreq.cB_to_freq(-band) for band, words in bands for word in words if "0" not in word}
    return {
        re.sub("σ$", "ς", unicodedata.normalize("NFC", word)): share
        for word, share in list(shares.items())[:_VOCABULARY]
    }


@cache
def _vocabulary(language: str) -> tuple[list[str], list[float]]:
    shares = {word: share for word, share in _frequencies(language).items() if can_spell(word)}
    return list(shares), list(accumulate(share**_FLATTENING for share in shares.values()))


def _word(random: Random, language: str) -> str:
    words, totals = _vocabulary(language)
    return random.choices(words, cum_weights=totals)[0]


@cache
def _letters(language: str) -> str:
    if language in CJK:
        return everyday(language) + KANA * 6 * (language == "ja")
    letters = {it for it in "".join(_vocabulary(language)[0][:3000]) if it.isalpha()}
    return "".join(sorted(letters if language in LANGUAGES["latin"] else letters - set(string.ascii_letters)))


def code(random: Random) -> str:
    """A number, a date, an address or the like."""

    def filled(mark: str) -> str:
        if mark in "wW":
            return _word(random, "en").capitalize() if mark == "W" else _word(random, "en")
        if mark == "9":
            return (
                str(random.randrange(10 ** random.randint(1, 3)))
                if random.random() < 0.75
                else f"{random.randint(1, 9)}0{random.choice(['', '0'])}"
            )
        kinds = {"#": string.digits + "0001", "A": string.ascii_uppercase, "a": string.ascii_lowercase}
        return random.choice(kinds.get(mark, mark) if mark != "x" else random.choice(list(kinds.values())))

    parts = re.split(r"(www|https?|PM|GB|19(?=#)|(?<=#)x$|(?<=9)x(?=9)|^#(?=w))", random.choice(_PATTERNS))
    return "".join(part if place % 2 else "".join(map(filled, part)) for place, part in enumerate(parts))


def _token(random: Random, script: str, language: str, jumble: float, codes: float) -> str:
    chance = random.random()
    if chance < codes:
        token = code(random)
        if language in _OWN_DIGITS and not re.search("[A-Za-z]", token) and random.random() < 0.5:
            return token.translate(str.maketrans(string.digits, _OWN_DIGITS[language]))
        return token
    if chance < codes + 0.012:
        return random.choice(SIGNS + string.punctuation) * random.choice([1] * 15 + [2, 3, 5])
    if chance < codes + 0.025 and script != "latin":
        return random.choice([str.capitalize, str.upper, str.lower])(_word(random, "en"))
    if random.random() < jumble:
        return "".join(random.choices(_letters(language), k=random.randint(1, 3 if script in CJK else 7)))
    return _word(random, language)


def _upper(text: str, language: str) -> str:
    if language == "el":  # capitals lose their accents
        return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text.upper()).replace("\u0301", ""))
    return unicodedata.normalize("NFC", (text.replace("i", "İ") if language == "tr" else text).upper())


def _pointed(random: Random, text: str) -> str:
    """With vowel signs, as in primers and scripture."""
    arabic = [
        *"\u064e\u064e\u064e\u064f\u0650\u0650\u0652\u0652\u064c\u064b\u064d",
        "\u064e\u0651",
        "\u0650\u0651",
        "",
        "",
    ]
    text = re.sub("[ب-غف-ي](?![\u064b-\u0655])", lambda it: it[0] + random.choice(arabic), text)
    return re.sub("[א-ת]", lambda it: it[0] + random.choice([*span("\u05b4", "\u05b9"), "\u05b0", "\u05bc", ""]), text)


def _lightly_pointed(random: Random, text: str) -> str:
    """With the few signs of everyday Arabic, which the word lists leave out."""
    signs = ["\u0651"] * 3 + ["\u064f", "\u064e", "\u0650"] + [""] * 30
    return re.sub("\\B[ب-غف-ي](?![\u064b-\u0655])", lambda it: it[0] + random.choice(signs), text)


def _made_up(random: Random, script: str, language: str, length: int, may_jumble: bool) -> str:
    jumble = random.choice([0, 0.1, 0.3, 1] if script in CJK else [0] * 6 + [0.1, 0.6]) * may_jumble
    codes = random.choice([0.02, 0.05, 0.15, 0.5, 1] if language == "en" else [0.01, 0.01, 0.03, 0.15])
    capitals, marks, text = random.choice([0.1, 0.1, 0.1, 0.9]), random.choice([0.03, 0.15, 0.3]), ""
    while len(text) < length:
        token = _token(random, script, language, jumble, codes)
        if random.random() < (capitals if text else 0.5):
            token = _upper(token[0], language if language != "el" else "") + token[1:]
        if random.random() < marks:
            token = random.choice(_OWN_WRAPPINGS.get(script, _WRAPPINGS).split("|")).replace("_", token)
        text += token + " " * (language not in _UNSPACED and (language != "ko" or random.random() < 0.6))
    return text


def like_lao(random: Random) -> str:
    """Thai words in Lao letters, which Unicode lists in the same order, and which look much alike."""
    text = "".join(_word(random, "th") for _ in range(random.randint(1, 5)))
    return re.sub(f"[^{_LAO}]", "", "".join(chr(ord(letter) + ord("ກ") - ord("ก")) for letter in text)).lstrip(
        _LAO_MARKS
    )


def line_of_text(random: Random, script: str, *, may_jumble: bool = True) -> str:
    """Jumbled letters keep the network from leaning on words."""
    language = random.choices(list(LANGUAGES[script]), LANGUAGES[script].values())[0]
    length = random.choice([1, 1, 1, 6, 10, 16, 24, 36])
    length = length // 2 + 1 if script in CJK else length
    chance = random.random()
    if language == "en" and chance < 0.25:
        first = random.randrange(len(_prose()))
        text = " ".join(_prose()[first : first + 1 + length // 5])
    elif language != "en" and chance < 0.15 and messages(language):
        pieces = re.findall(r"[一-鿿ぁ-ー]|[^ 一-鿿ぁ-ー]+ ?| ", random.choice(messages(language)))
        first = random.randrange(len(pieces))
        text = "".join(pieces[first : first + (length if language in _UNSPACED[:3] else 1 + length // 6)])
    else:
        text = _made_up(random, script, language, length, may_jumble)
    if random.random() < 0.22 and script not in CJK:
        text = _upper(text, language)
    if random.random() < 0.14 and script in ("arabic", "hebrew"):
        text = _pointed(random, text)
    elif random.random() < 0.3 and script == "arabic":
        text = _lightly_pointed(random, text)
    return " ".join(text[:60].split())
