"""Put lines in reading order, by cutting the page along its gaps (the XY cut)."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from triglyph.result import Line

_SHORTEST_COLUMN_LINE = 6.0  # in heights; stacks of shorter lines are a table, which reads by rows
_FEWEST_COLUMN_LINES = 2
_LARGEST_SKEW = 0.5  # radians


def _page_frame(lines: Sequence[Line]) -> tuple[np.ndarray, np.ndarray]:
    """Each line's box in a frame where lines run towards +x and follow each other towards +y; and its elongation."""
    sizes = np.array([len(line.polygon) for line in lines])
    starts = np.cumsum(sizes) - sizes
    points = np.concatenate([line.polygon for line in lines]) @ np.array([1, 1j])
    run, rung = points[starts + sizes // 2 - 1] - points[starts], points[starts + sizes - 1] - points[starts]
    direction = run * (np.abs(run) > 1.5 * np.abs(rung))
    is_column = np.abs(direction.imag) > np.abs(direction.real)
    reads_down = np.abs(direction[is_column]).sum() > np.abs(direction[~is_column]).sum()
    main = direction[is_column == reads_down].sum() / (1j if reads_down else 1)
    skew = float(np.angle(main)) if abs(np.angle(main)) < _LARGEST_SKEW else 0.0
    turn = np.exp(-1j * (skew + np.pi / 2 * reads_down))
    ends = np.array([(line.character_polygons[0, 0], line.character_polygons[-1, 0]) for line in lines]) @ (1, 1j)
    leftward = ((ends[:, 1] - ends[:, 0]) * turn).real.sum() < 0
    x, y = (points * turn).real * (-1 if leftward else 1), (points * turn).imag
    left, right, top, bottom = (reach.reduceat(axis, starts) for axis in (x, y) for reach in (np.minimum, np.maximum))
    # Margins of close rows overlap; their middles do not.
    inset = 0.3 * np.minimum(np.abs(rung), bottom - top)
    return np.stack([left, top + inset, right, bottom - inset]), np.abs(run) / (np.abs(rung) + 1e-6)


def _split(members: list[int], low: list[float], high: list[float]) -> list[list[int]]:
    """The groups between the gaps along one axis."""
    groups: list[list[int]] = []
    reach = -np.inf
    for member in sorted(members, key=low.__getitem__):
        if low[member] > reach or not groups:
            groups.append([])
        groups[-1].append(member)
        reach = max(reach, high[member])
    return groups


class _Page:
    def __init__(self, lines: Sequence[Line]) -> None:
        boxes, elongation = _page_frame(lines)
        self.left, self.top, self.right, self.bottom = boxes.tolist()
        self.is_long = (elongation > _SHORTEST_COLUMN_LINE).tolist()

    def _columns(self, members: list[int]) -> list[list[int]]:
        return _split(members, self.left, self.right)

    def _is_prose(self, column: list[int], fewest: int) -> bool:
        long_lines = sum(self.is_long[member] for member in column)
        return long_lines >= fewest and 2 * long_lines > len(column)

    def _continues(self, block: list[int], row: list[int]) -> bool:
        columns = self._columns(block + row)
        return len(columns) > 1 and all(self._is_prose(column, 1) for column in columns)

    def divide(self, members: list[int]) -> list[list[int]]:
        """Smaller groups in order: columns of prose before rows, and otherwise rows first."""
        columns = self._columns(members)
        if len(columns) > 1 and all(self._is_prose(column, _FEWEST_COLUMN_LINES) for column in columns):
            return columns
        rows = _split(members, self.top, self.bottom)
        if len(rows) == 1:
            return columns if len(columns) > 1 else [[member] for member in rows[0]]
        # Rows that share a gutter are one block of columns, as under a heading that spans them.
        starts = [0]
        for index in range(1, len(rows)):
            recent = [member for row in rows[max(starts[-1], index - 8) : index] for member in row]
            if len(self._columns(recent)) == 1 or not self._continues(recent, rows[index]):
                starts.append(index)
        if len(starts) == 1:
            return rows
        return [[member for row in rows[a:b] for member in row] for a, b in pairwise([*starts, len(rows)])]


def reading_order(lines: Sequence[Line]) -> tuple[Line, ...]:
    """Rows run down and columns leftwards; a page mostly in a right-to-left script starts at its right."""
    if len(lines) < 2:
        return tuple(lines)
    page, pending, ordered = _Page(lines), [list(range(len(lines)))], []
    while pending:
        members = pending.pop()
        if len(members) == 1:
            ordered.append(lines[members[0]])
        else:
            pending += page.divide(members)[::-1]
    return tuple(ordered)
