import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from triglyph.layout.order import reading_order
from triglyph.result import Line


def line(left, top, width, height=20, angle=0.0):
    corners = (np.array([0, width, width + 1j * height, 1j * height]) + left + 1j * top) * np.exp(1j * angle)
    polygon = np.column_stack([corners.real, corners.imag])
    return Line(polygon, 1.0, polygon[None], (polygon,), (0,))


@given(st.randoms(), st.floats(-0.2, 0.2))
def test_heading_columns_and_footer_even_when_skewed(random, angle):
    columns = [line(left, 60 + 24 * row, 250, angle=angle) for left in (0, 300) for row in range(5)]
    expected = [line(100, 0, 350, angle=angle), *columns, line(0, 220, 550, angle=angle)]
    assert list(reading_order(random.sample(expected, len(expected)))) == expected


def test_a_table_reads_by_rows():
    expected = [line(120 * column, 30 * row, 60) for row in range(4) for column in range(3)]
    assert list(reading_order(expected[::-1])) == expected


@given(st.lists(st.tuples(*[st.floats(0, 300)] * 4, st.floats(-3, 3)), max_size=25))
def test_every_line_comes_once(shapes):
    lines = [line(*shape) for shape in shapes]
    assert sorted(map(id, reading_order(lines))) == sorted(map(id, lines))
