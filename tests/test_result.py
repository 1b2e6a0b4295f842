from dataclasses import replace

import numpy as np
import pytest
import shapely

from tests.layout.pages import laid_out, line, moved, paragraph, table
from triglyph.formats.exports import text
from triglyph.result import Membership, Result

MASK = np.zeros((100, 400), bool)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("at low", "water", "at low water"),
        ("the har-", "bour", "the harbour"),
        ("Anglo-", "Saxon", "Anglo-Saxon"),
        ("to ada@low-", "water.org", "to ada@low-water.org"),
        ("pages 12-", "14", "pages 12-14"),
        ("so -", "then", "so - then"),
        ("今日は", "晴れ", "今日は晴れ"),
        ("오늘은", "맑음", "오늘은 맑음"),
    ],
)
def test_wrapped_lines_are_joined(first, second, expected):
    lines = [replace(line(it, 0, 0), membership=Membership(0, runs_on=True)) for it in (first, second)]
    assert Result(tuple(lines), MASK).text == expected


def test_lines_without_a_membership_are_blocks_in_the_order_given():
    result = Result((line("second", 0, 22), line("first", 0, 0)), MASK)
    assert [block.lines for block in result.blocks] == [result.lines[:1], result.lines[1:]]
    assert result.text == "second\n\nfirst" and result.orientation is None


def test_blocks_follow_lines_that_are_replaced():
    result = laid_out(paragraph(0, 0, 3) + paragraph(0, 100, 3))
    assert [len(block.lines) for block in result.blocks] == [3, 3]
    fewer = replace(result, lines=tuple(replace(it, text="x") for it in result.lines[1:]))
    assert fewer.text == "x x\n\nx x x"


def test_an_unread_cell_keeps_the_others_in_their_columns():
    result = laid_out([it for (it,) in table(0, 0, [("a", "b", "c"), ("d", "e", "f")])])
    lines = tuple(replace(it, text=None) if it.text in "bd" else it for it in result.lines)
    assert replace(result, lines=lines).text == "a\t\tc\n\te\tf"
    assert replace(result, lines=tuple(replace(it, text=None) for it in lines)).text == ""


def test_a_block_is_a_tight_rectangle_turned_with_its_lines():
    (block,) = laid_out(moved(paragraph(100, 50, 4), lambda points: points * np.exp(0.3j))).blocks
    outline = shapely.Polygon(block.polygon)
    assert outline.area == pytest.approx(290 * 86, rel=0.01)
    assert all(outline.buffer(0.01).covers(shapely.Polygon(it.polygon)) for it in block.lines)


def test_a_page_of_text_ends_in_a_form_feed():
    assert (
        text.record(Result((line("ebb", 0, 0),), MASK), "a.png") + text.record(Result((), MASK), "b.png") == "ebb\n\f\f"
    )
