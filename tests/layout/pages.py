"""Lines set as a typesetter would, with no picture."""

import textwrap
from dataclasses import replace

import numpy as np

from triglyph.formats.fields import box_corners
from triglyph.layout.orientation import lay_out
from triglyph.result import Line, Result

HEIGHT, PITCH, LEADING = 20, 10, 22
SENTENCE = "when the tide had gone out we all set off over the wet sand to look for the boat that was lost in May "


def line(text, left, top, height=HEIGHT, pitch=PITCH):
    def box(start, stop):
        return box_corners(left + start * pitch, top, left + stop * pitch, top + height)

    words = text.split(" ")
    starts = np.cumsum([0, *(len(word) + 1 for word in words)])[:-1]
    characters = np.array([box(at, at + 1) for at, letter in enumerate(text) if letter != " "]).reshape(-1, 4, 2)
    outlines = tuple(box(start, start + len(word)) for start, word in zip(starts, words, strict=True))
    return Line(box(0, len(text)), 1.0, characters, outlines, tuple((starts - np.arange(len(words))).tolist()), text)


def paragraph(left, top, rows, width=30, indent=0, leading=LEADING):
    """It ends in a short line."""
    texts = [*textwrap.wrap(SENTENCE * rows, width, initial_indent=" " * indent)[: rows - 1], "the end."]
    return [line(it.strip(), left + PITCH * it.index(it.strip()), top + leading * row) for row, it in enumerate(texts)]


def table(left, top, rows, step=120):
    return [[line(text, left + step * x, top + 26 * y)] for y, row in enumerate(rows) for x, text in enumerate(row)]


def moved(lines, move):
    """`move` takes and gives complex points."""

    def apply(polygon):
        points = move(polygon @ (1, 1j))
        return np.stack([points.real, points.imag], axis=-1)

    return [
        replace(
            it,
            polygon=apply(it.polygon),
            character_polygons=apply(it.character_polygons),
            word_polygons=tuple(map(apply, it.word_polygons)),
        )
        for it in lines
    ]


def column(text, right, top, width=20):
    """Vertical script."""
    return moved([line(text, 0, 0, width, width)], lambda points: points * 1j + right + 1j * top)[0]


def laid_out(lines):
    shuffled = [lines[at] for at in np.random.default_rng(0).permutation(len(lines))]
    return lay_out(Result(tuple(shuffled), np.zeros((1000, 1000), bool)))


def flat(blocks):
    return [it for block in blocks for it in block]


def assert_blocks(blocks, move=lambda points: points):
    """These blocks, in this order, are found from their shuffled lines. Returns the result."""
    numbered = [replace(it, score=number) for number, it in enumerate(moved(flat(blocks), move))]
    result, numbers = laid_out(numbered), iter(range(len(numbered)))
    assert [[it.score for it in block.lines] for block in result.blocks] == [[next(numbers) for _ in b] for b in blocks]
    return result
