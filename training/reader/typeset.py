"""Set a text in ink, and say where each of its symbols lies."""

import re
from itertools import groupby
from random import Random
from typing import NamedTuple

import numpy as np
import uharfbuzz

from training.reader.alphabet import symbols_of
from training.reader.fonts import EM, Font, Glyph
from triglyph.reading.letters import is_wide
from triglyph.reading.scripts import MIRRORED, is_mark, is_right_to_left, reordered

_MARK_STRAY = 0.02  # ems


class Place(NamedTuple):
    symbol: str
    middle: float  # pixels from the left
    leeway: float  # how far from there it may well be answered


class Setting(NamedTuple):
    ink: np.ndarray  # (rows, columns) uint8, with an em of room on every side
    places: list[Place]  # from left to right
    em: int
    baseline: int


class Style(NamedTuple):
    em: int
    tracking: float = 0.0  # ems between letters
    spacing: float = 0.0  # ems added to a space
    jitter: float = 0.0  # ems by which a letter strays, as a typewriter's does
    is_column: bool = False  # upright letters, one below another; it is set lying on its side


def clusters(text: str) -> list[str]:
    """Each letter with its marks."""
    found: list[str] = []
    for character in text:
        if found and (is_mark(character) or character in "\u200c\u200d"):
            found[-1] += character
        else:
            found.append(character)
    return found


def on_the_page(text: str) -> list[str]:
    """The letters from left to right, with brackets as they look."""
    letters = clusters(text)
    return [letters[index].translate(MIRRORED) if is_back else letters[index] for index, is_back in reordered(letters)]


def _runs(text: str, fonts: list[Font]) -> list[tuple[Font | None, bool, list[str]]]:
    """Stretches of one font, script and direction."""

    def kind(letter: str) -> tuple[Font | None, bool, bool]:
        return next((font for font in fonts if font.has(letter)), None), is_right_to_left(letter), letter < "\u0900"

    return [(font, is_back, list(letters)) for (font, is_back, _), letters in groupby(on_the_page(text), kind)]


def _shaped(font: Font, letters: list[str], is_back: bool, style: Style) -> list[tuple[list[str], list[tuple]]]:
    """From left to right, the letters that the font draws as one, and their glyphs with their positions."""
    text, buffer = "".join(letters[::-1] if is_back else letters), uharfbuzz.Buffer()
    buffer.add_codepoints(list(map(ord, text)))
    buffer.guess_segment_properties()
    buffer.direction = "rtl" if is_back else "ltr"
    is_joined = not style.is_column and abs(style.tracking) < 0.05
    features = {"vert": style.is_column, "liga": is_joined, "kern": not style.is_column, "calt": not text.isascii()}
    uharfbuzz.shape(font.shaper, buffer, features)
    glyphs = zip(buffer.glyph_infos, buffer.glyph_positions, strict=True)
    groups = [(first, list(group)) for first, group in groupby(glyphs, lambda glyph: glyph[0].cluster)]
    firsts = sorted(first for first, _ in groups)
    ends = dict(zip(firsts, [*firsts[1:], len(text)], strict=True))
    return [(clusters(text[first : ends[first]])[:: -1 if is_back else 1], group) for first, group in groups]


def _places(letters: list[str], left: float, right: float) -> list[Place]:
    symbols = "".join(symbols_of(character) or "" for character in "".join(letters))
    share = (right - left) / max(len(symbols), 1)
    leeway = (right - left) * (0.06 if len(symbols) == 1 and symbols != " " else 0.25)
    return [Place(symbol, left + (index + 0.5) * share, leeway) for index, symbol in enumerate(symbols)]


def typeset(random: Random, text: str, fonts: list[Font], style: Style) -> Setting | None:
    """Each letter is taken from the first font that has it. None if none has, or if there is no ink."""
    em, baseline = style.em, 2 * style.em
    pen, stamps, places = float(em), [], []
    for font, is_back, run in _runs(text, fonts):
        if font is None:
            return None
        scale = em / font.units
        for letters, glyphs in _shaped(font, run, is_back, style):
            start, stray = pen, random.gauss(0, style.jitter * em) if style.jitter else 0
            for info, position in glyphs:
                glyph, advance = font.glyph(info.codepoint, em), position.x_advance * scale
                if style.is_column:
                    glyph, advance = _laid_down(glyph, advance, em), em if is_wide(letters[0]) else 0.9 * em
                x, y = pen + position.x_offset * scale + glyph.left, baseline - position.y_offset * scale - glyph.top
                if not advance and em == EM:  # fonts differ in where they put a mark
                    x, y = x + random.gauss(0, _MARK_STRAY * em), y + random.gauss(0, _MARK_STRAY * em / 2)
                stamps.append((glyph.ink, round(x), round(y + stray)))
                pen += advance
            pen += style.spacing * em * (letters == [" "])
            if (
                re.fullmatch("[。、，」』）】》]", letters[0]) and glyph.ink.size
            ):  # their ink is at one side of a square
                places += _places(letters, x, x + glyph.ink.shape[1])
            else:
                places += _places(letters, start, pen)
            pen += style.tracking * em
    ink = np.zeros((baseline + 3 * em // 2, round(pen) + 2 * em), np.uint8)
    for stamp, x, y in stamps:
        under = ink[max(y, 0) : y + len(stamp), max(x, 0) : x + stamp.shape[1]]
        if under.shape == stamp.shape:
            np.maximum(under, stamp, out=under)
    return Setting(ink, places, em, baseline) if ink.any() else None


def _laid_down(glyph: Glyph, advance: float, em: int) -> Glyph:
    """Turned a quarter to the left, in a square whose top is 0.88 em above the baseline."""
    return Glyph(
        np.rot90(glyph.ink),
        round(0.88 * em) - glyph.top,
        round(0.38 * em - advance / 2) + glyph.left + glyph.ink.shape[1],
    )
