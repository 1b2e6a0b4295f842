"""Read the lines of every threshold, each line once."""

from collections.abc import Sequence

import numpy as np

from triglyph.layout.order import in_blocks
from triglyph.layout.orientation import lay_out
from triglyph.reading import Recognizer
from triglyph.result import Line, Result

Identity = tuple[float, frozenset[tuple[float, ...]]]


def identity(line: Line) -> Identity:
    """The same at every threshold that gives this line, and after reading, which may turn its polygon."""
    return line.score, frozenset(map(tuple, line.polygon.tolist()))


def read_all(recognizer: Recognizer, image: np.ndarray, sets: Sequence[list[Line]], first: int) -> list[Sequence[Line]]:
    """Each set of lines, read and in reading order. Set `first` is read by itself, as `detect --read` would."""
    mask = np.zeros(image.shape[:2], bool)
    read: dict[Identity, Line] = {}
    for batch in sets[first], [line for lines in sets for line in lines]:
        unread = {key: line for line in batch if (key := identity(line)) not in read}
        result = recognizer.read(Result(in_blocks(list(unread.values())), mask), image)
        read |= {identity(line): line for line in result.lines}
    return [lay_out(Result(tuple(read[identity(line)] for line in lines), mask)).lines for lines in sets]
