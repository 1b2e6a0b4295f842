"""Show the reader a doubtful stretch again, framed and coloured in other ways, and keep its surest answer."""

import unicodedata
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher

import numpy as np

from triglyph.geometry.bands import Band, to_polygon
from triglyph.reading import strips
from triglyph.reading.letters import Letter, mean_confidence, placed

SURE = 0.9  # a letter that is less sure gets a second look
_REPLACED, _CONTEXT = 2.0, 1.0  # heights round such a letter that are read anew, and that are shown beyond those
# The rows of the band that a look shows, from 0 at its top to 1, and how far it is stretched.
_TIGHTER, _WIDER, _LOOSER = (0.08, 0.92, 1.0), (0.0, 1.0, 1.25), (-0.1, 1.1, 1.0)
_SYMBOL_CREDIT = 0.15  # of one letter's confidence; else a look that misses a faint letter or mark would win
_DISPUTED = 0.7  # the most that the first look adds to the confidence in a letter that it did not give
_ALIKE = 2.0  # grey levels, on average, by which a strip must differ from the first to be worth reading
_INKED = 0.3  # of the strongest row's edges
_LEAST_SHOWN = 0.5  # of the band's height: a dash that filled the strip would be no dash

ReadStrip = Callable[[np.ndarray], list[Letter]]


def looked_again(read: ReadStrip, letters: list[Letter], pixels: np.ndarray, band: Band) -> list[Letter]:
    height = band.height / band.length
    for first, last in reversed(_doubtful_stretches(letters, _REPLACED * height)):
        own = letters[first:last]
        start, stop = max(own[0].start - _CONTEXT * height, 0), min(own[-1].stop + _CONTEXT * height, 1)
        looks = _looks(pixels, Band(band.part(start * band.length, stop * band.length)))
        answers = (placed(read(strip), start, stop) for strip in looks)
        best = _surest(own, ([it for it in other if own[0].start <= it.middle <= own[-1].stop] for other in answers))
        if best is not own:
            letters = [*letters[:first], *_in_place_of(own, _tempered(own, best)), *letters[last:]]
    return letters


def _surest(own: list[Letter], others: Iterator[list[Letter]]) -> list[Letter]:
    """No more `others` are asked for once one has no doubts, or has few and is given twice."""

    def merit(letters: list[Letter]) -> float:
        return mean_confidence(letters) + _SYMBOL_CREDIT * min(len(_symbols(letters)) - len(seen[0]), 1) / len(own)

    best, seen = own, [_symbols(own)]
    for other in filter(None, others):
        seen.append(_symbols(other))
        best = max(best, other, key=merit)
        is_confirmed = seen.count(_symbols(best)) > 1 and mean_confidence(best) >= SURE
        if is_confirmed or min(letter.confidence for letter in best) >= SURE:
            break
    return best


def _symbols(letters: list[Letter]) -> str:
    return unicodedata.normalize("NFD", "".join(letter.character for letter in letters))


def _doubtful_stretches(letters: list[Letter], reach: float) -> list[tuple[int, int]]:
    """The first and past-the-last letters of the runs that lie within reach of a doubtful one."""
    if not (doubted := [letter for letter in letters if letter.confidence < SURE]):
        return []
    edges = np.array([letter.start for letter in letters])
    stretches: list[tuple[int, int]] = []
    for letter in doubted:
        first, last = edges.searchsorted([letter.start - reach, letter.stop + reach]).tolist()
        if stretches and first <= stretches[-1][1]:
            first = stretches.pop()[0]
        stretches.append((first, last))
    return stretches


def _looks(pixels: np.ndarray, band: Band) -> Iterator[np.ndarray]:
    """Standard strips, the likeliest to help first."""
    crop = strips.cut(pixels, band, strips.ROWS)
    plain = strips.standardised(strips.greyed(crop))
    if (strip := without_colour(crop)) is not None:
        yield strip
    inked, rungs = _inked_rows(plain), band.alone.rungs
    # On a busy ground, every row seems inked.
    for top, bottom, stretch in (_TIGHTER if inked == (0, 1) else (*inked, 1.0), _WIDER, _LOOSER):
        shown = Band(to_polygon(rungs[:, :1] + (rungs[:, 1:] - rungs[:, :1]) * [[top], [bottom]]))
        yield strips.standardised(strips.greyed(strips.cut(pixels, shown, strips.ROWS, stretch)))
    yield strips.standardised(strips.blurred(plain))  # dots and dithering merge into strokes


def without_colour(crop: np.ndarray) -> np.ndarray | None:
    """A standard strip in which only the darkest or the lightest ink shows; None if that changes nothing.

    A coloured stamp over dark text is light in one channel, and a coloured ground behind light text is dark in one.
    """
    grey, channels = strips.greyed(crop), crop.transpose(2, 0, 1).copy()
    strip = strips.standardised(channels.max(axis=0) if grey[[0, -1]].mean() > grey.mean() else channels.min(axis=0))
    return strip if np.abs(strip.astype(np.int16) - strips.standardised(grey)).mean() > _ALIKE else None


def _inked_rows(strip: np.ndarray) -> tuple[float, float]:
    """Where the ink begins and ends, with a row to spare, as shares of the height."""
    edges = np.abs(strip[:, 2:].astype(np.int16) - strip[:, :-2])
    strengths = np.partition(edges, -2)[:, -2]
    rows = np.flatnonzero(strengths >= _INKED * strengths.max())
    top, bottom = max(rows[0] - 1, 0) / len(strip), min(rows[-1] + 2, len(strip)) / len(strip)
    missing = max(_LEAST_SHOWN - (bottom - top), 0)
    return top - missing / 2, bottom + missing / 2


def _tempered(own: list[Letter], best: list[Letter]) -> list[Letter]:
    """The surest of several answers is too sure. Each letter's confidence is averaged with the first look's there.

    A letter that only the first look gave leaves its doubt on a neighbour.
    """
    earlier = [(_DISPUTED, "")] * len(best)  # the first look's confidence in each letter, and its runner-up
    before, after = ([letter.character for letter in letters] for letters in (own, best))
    changes = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    for change, a, b, first, last in changes:
        for at, seen in zip(range(first, last), own[a:b], strict=False):
            if change == "equal":
                earlier[at] = seen.confidence, (seen if seen.confidence < best[at].confidence else best[at]).runner_up
            else:
                earlier[at] = min(seen.confidence, _DISPUTED), seen.character
    for change, a, b, first, _ in changes:
        if change == "delete":
            both = own[a - 1 : b] if first else own[a : b + 1]
            earlier[max(first - 1, 0)] = _DISPUTED, "".join(letter.character for letter in both)
    return [
        letter._replace(confidence=(letter.confidence + confidence) / 2, runner_up=runner_up)
        for letter, (confidence, runner_up) in zip(best, earlier, strict=True)
    ]


def _in_place_of(own: list[Letter], other: list[Letter]) -> list[Letter]:
    """With the ends of the letters that they replace, and the space before them."""
    other = [other[0]._replace(start=own[0].start, space=own[0].space), *other[1:]]
    return [*other[:-1], other[-1]._replace(stop=own[-1].stop)]
