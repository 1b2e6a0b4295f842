"""Which way up a page is, from the lines that were read on it."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import replace

from triglyph.layout.order import in_blocks
from triglyph.layout.tiles import axis_of
from triglyph.result import Line, Result, is_unspaced


def lay_out(result: Result) -> Result:
    """The result with its blocks and order found afresh, as if the page were upright, and with its orientation.

    The polygon of a line that has a text must start where that text does, as `Recognizer.read` leaves it.
    """
    orientation = orientation_of(result.lines)
    return replace(result, lines=in_blocks(result.lines, orientation), orientation=orientation)


def orientation_of(lines: Sequence[Line]) -> int | None:
    """Degrees clockwise from upright. Each letter has a vote; with none, None."""
    votes = [0] * 4
    for line in lines:
        if line.text:
            quarter = round(cmath.phase(axis_of(0, line).run) / (math.pi / 2)) % 4
            is_column = line.is_column
            if is_column is None:  # with another recogniser, Chinese or Japanese that runs down is likeliest one
                is_column = quarter == 1 and any(map(is_unspaced, line.text))
            votes[quarter - is_column] += len(line.text)
    return 90 * votes.index(max(votes)) if any(votes) else None
