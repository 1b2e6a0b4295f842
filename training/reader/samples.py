"""An endless, seeded supply of lines to learn from."""

import unicodedata
from collections import defaultdict
from functools import cache
from itertools import accumulate
from random import Random
from typing import NamedTuple

import cv2
import numpy as np

from training.reader.alphabet import can_spell, span, symbols_of, wide_index
from training.reader.fonts import EM, pick_font
from training.reader.real import MARGIN, RealLine
from training.reader.texts import CJK, code, like_lao, line_of_text
from training.reader.typeset import Place, Style, typeset
from training.reader.wear import dotted, photographed, reframed, worn
from triglyph.reading.scripts import FOREIGN, NO_TEXT, SIDEWAYS, UPRIGHT, UPSIDE_DOWN, is_mark
from triglyph.reading.strips import ROWS, standardised, stood_up

# How often a line of each sort is drawn.
SHARES = {
    "real": 21, "latin": 33, "zh": 7.5, "zh_TW": 5, "ja": 7, "ko": 3.5, "cyrillic": 5, "greek": 1.8, "arabic": 4,
    "hebrew": 1.6, "devanagari": 7, "thai": 6.5, "display": 0.7, "foreign": 4, "no text": 2.5,
}  # fmt: skip
_REAL_SHARES = {
    "curved": 36, "forms": 30, "web": 10, "typed": 5, "scene": 3, "strokes": 4, "bilingual": 4, "handwriting": 2.5,
}  # fmt: skip
_UPSIDE_DOWN = 0.04
_FALSE_FINDS = 0.6  # of the lines without text; the others are cut from photos at random
_REPEATED = 0.6  # of the misread texts, which are drawn anew; so rare letters come up as often as they need to
_COLUMNS = {"ja": 0.4, "zh": 0.1, "zh_TW": 0.2, "ko": 0.06, "latin": 0.015}
_NO_COLUMNS = slice(0)
_STOOD_UP = 0.6  # of the CJK columns; the others teach where their characters lie
# Scripts that the reader lacks, and must know that it lacks: Noto's name for each, and its letters.
FOREIGN_SCRIPTS = {
    "Armenian": "\u0561\u0586", "Georgian": "\u10d0\u10f0", "Bengali": "\u0985\u09cc", "Gujarati": "\u0a85\u0acc",
    "Gurmukhi": "\u0a05\u0a4c", "Tamil": "\u0b85\u0bcd", "Telugu": "\u0c05\u0c4d", "Kannada": "\u0c85\u0ccd",
    "Malayalam": "\u0d05\u0d4d", "Sinhala": "\u0d85\u0ddc", "Khmer": "\u1780\u17c7", "Myanmar": "\u1000\u1038",
    "Ethiopic": "\u1200\u1357", "Oriya": "\u0b05\u0b4c", "Lao": "\u0e81\u0ec4",
}  # fmt: skip


class Sample(NamedTuple):
    strip: np.ndarray  # (ROWS, columns) uint8, standardised
    places: list[Place]
    kind: int
    sort: str
    is_stood_up: bool = False  # its places are certain, and it teaches only the wide symbols
    known: slice = _NO_COLUMNS  # the columns of a foreign line that are in a script of the reader's
    text: str = ""  # of a drawn line


@cache
def _foreign_letters(script: str) -> tuple[list[str], list[str]]:
    known = [it for it in span(*FOREIGN_SCRIPTS[script]) if unicodedata.category(it) != "Cn"]
    return [it for it in known if not is_mark(it)], [it for it in known if is_mark(it)] + [""] * 15


def foreign_text(random: Random, script: str) -> str:
    if script == "Lao":
        return like_lao(random) or foreign_text(random, script)
    letters, marks = _foreign_letters(script)
    lengths = [random.randint(2, 6) for _ in range(random.randint(1, 3))]
    return " ".join("".join(random.choice(letters) + random.choice(marks) for _ in range(count)) for count in lengths)


def _style(random: Random, script: str, is_column: bool) -> Style:
    if script in ("arabic", "devanagari", "thai", "foreign"):
        return Style(random.choice([EM] * 12 + [14, 17, 20]), 0, random.uniform(0, 0.25))
    tracking = random.choice([0, 0, 0, random.uniform(-0.05, 0.04), random.uniform(0, 0.12), random.expovariate(7)])
    tracking = random.uniform(0.3, 1.2) if random.random() < 0.015 else tracking
    em = EM if script in CJK or is_column or random.random() < 0.85 else random.choice([9, 10, 11, 12, 13, 14, 16, 19])
    spacing = random.choice([0, 0, random.uniform(-0.05, 0.2), random.uniform(0, 0.7)]) + max(tracking, 0)
    return Style(em, tracking, spacing, random.choice([0] * 7 + [0.02]), is_column)


class Supply:
    def __init__(self, seed: int, real: list[RealLine], photos: list[np.ndarray]) -> None:
        self._random, self._photos = Random(seed), photos
        self._real: dict[str, list[RealLine]] = defaultdict(list)
        for line in real:
            if not line.is_held_out and can_spell(line.text) and _is_plausible(line):
                self._real[line.source].append(line)
        self._false_finds = [line for line in real if not line.is_held_out and not line.text]
        self._sorts, self._totals = list(SHARES), list(accumulate(SHARES.values()))
        self._misread: list[Sample] = []

    def repeat(self, misread: list[Sample]) -> None:
        self._misread += [sample for sample in misread if sample.text and self._random.random() < _REPEATED]

    def draw(self) -> Sample:
        random = self._random
        if self._misread:
            misread = self._misread.pop()
            for _ in range(3):  # a font may lack its letters
                if again := self._drawn(misread.sort, misread.text):
                    return again
        sort = random.choices(self._sorts, cum_weights=self._totals)[0]
        make = {"real": self._real_line, "no text": self._no_text, "foreign": self._foreign}.get(sort, self._drawn)
        while (sample := make(sort)) is None:
            pass
        if sample.kind == UPRIGHT and not sample.is_stood_up and random.random() < _UPSIDE_DOWN:
            return Sample(sample.strip[::-1, ::-1][:, : 8 * ROWS], [], UPSIDE_DOWN, sort)
        return sample

    def _real_line(self, sort: str) -> Sample:
        line = self._random.choice(self._real[self._random.choices(list(_REAL_SHARES), _REAL_SHARES.values())[0]])
        strip = standardised(reframed(self._random, line.crop, MARGIN))
        symbols = "".join(symbols_of(it) or "" for it in " ".join(line.text.split()))
        share = strip.shape[1] / len(symbols)
        leeway = share + 0.15 * strip.shape[1]
        return Sample(strip, [Place(it, (at + 0.5) * share, leeway) for at, it in enumerate(symbols)], UPRIGHT, sort)

    def _no_text(self, sort: str) -> Sample:
        random = self._random
        if random.random() < _FALSE_FINDS:
            crop = random.choice(self._false_finds).crop[:: random.choice([1, -1]), :: random.choice([1, -1])]
            return Sample(standardised(reframed(random, np.ascontiguousarray(crop), MARGIN)), [], NO_TEXT, sort)
        photo, rows = random.choice(self._photos), random.randint(12, 100)
        columns = min(round(rows * random.uniform(0.6, 5)), photo.shape[1])
        top, left = random.randint(0, len(photo) - rows), random.randint(0, photo.shape[1] - columns)
        grey = cv2.resize(photo[top : top + rows, left : left + columns], (columns * ROWS // rows, ROWS)) / np.float32(
            255
        )
        if random.random() < 0.1:  # a bar code
            bars = np.repeat(np.arange(200) % 2, random.choices([1, 2, 3, 5], k=200))[: grey.shape[1]]
            grey = np.tile(bars.astype(np.float32), (ROWS, 1))
        return Sample(standardised(photographed(random, grey, 16, False)), [], NO_TEXT, sort)

    def _foreign(self, sort: str) -> Sample | None:
        """Half of these have a known word at one end."""
        random = self._random
        script = random.choice([*FOREIGN_SCRIPTS, "Armenian", "Armenian", "Georgian", *["Lao"] * 7])
        families = {f"noto/NotoS*{script}-[RB]*": 1, "dejavu/DejaVuSans[.-]*": 0.5, "freefont/FreeS*": 0.5}
        families |= {"noto/NotoLoopedLao-*": 1, "noto/NotoS*Lao-*": 1, "lao/*": 0.5} if script == "Lao" else {}
        fonts, text = [pick_font(random, sort, families), pick_font(random, "fallback")], foreign_text(random, script)
        known, leads = line_of_text(random, "latin")[:12].strip() * (random.random() < 0.5), random.random() < 0.5
        if not fonts[0].has(text) or not can_spell(known):
            return None
        text = f"{known} {text}" if leads else f"{text} {known}"
        setting = typeset(random, text.strip(), fonts, _style(random, sort, False))
        if not (drawn := setting and worn(random, setting, self._photos, is_dense=True)):
            return None
        count = len("".join(symbols_of(it) or "" for it in known)) + 1  # with the space that parts it from the rest
        places = (drawn[1][:count] if leads else drawn[1][-count:]) if known else []
        columns = (
            slice(0)
            if not places
            else slice(round(places[-1].middle))
            if leads
            else slice(round(places[0].middle), None)
        )
        return Sample(standardised(drawn[0]), places, FOREIGN, sort, known=columns)

    def _drawn(self, script: str, text: str = "") -> Sample | None:
        random = self._random
        font, is_column = pick_font(random, script), random.random() < _COLUMNS.get(script, 0)
        text = text or (code(random) if script == "display" else line_of_text(random, script))
        if font.has_only_capitals or (is_column and script == "latin"):
            text = text.upper()
        if not can_spell(text) or (script == "display" and text.strip("0123456789.:-")):
            return None
        if not font.has("".join(it for it in text if it.isalpha() and (script == "latin" or not it.isascii()))):
            return None  # only digits, signs and Latin words may come from another font
        text = text[:12].strip() if is_column else text
        setting = typeset(random, text, [font, pick_font(random, "fallback")], _style(random, script, is_column))
        if setting and setting.em in range(9, 15) and script == "latin" and random.random() < 0.3:
            setting = dotted(random, setting)
        is_dense = script in (*CJK, "devanagari", "thai", "arabic")
        has_ruby = script == "ja" and random.random() < 0.15
        if not (drawn := setting and worn(random, setting, self._photos, is_dense=is_dense, has_ruby=has_ruby)):
            return None
        strip, places = standardised(drawn[0]), drawn[1]
        wide = [place for place in places if place.symbol in wide_index()]
        if is_column and wide and random.random() < _STOOD_UP:
            row = stood_up(strip, np.array([place.middle + random.gauss(0, 1.2) for place in wide]))
            return Sample(
                row, [Place(it.symbol, (at + 0.5) * ROWS, 0) for at, it in enumerate(wide)], UPRIGHT, script, True
            )
        if is_column:
            places = [place._replace(symbol=SIDEWAYS) if place in wide else place for place in places]
        return Sample(strip, places, UPRIGHT, script, text=text)


def _is_plausible(line: RealLine) -> bool:
    """Whether the crop has the length for its text; if not, it is a stack of letters or a wrong label."""
    heights = (line.crop.shape[1] - 2 * MARGIN) / (len(line.crop) - 2 * MARGIN)
    return bool(line.text.strip()) and 0.14 < heights / len(line.text) < 2.5
