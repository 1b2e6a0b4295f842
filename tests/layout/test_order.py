from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.layout.pages import assert_blocks, column, flat, laid_out, line, moved, paragraph, table
from triglyph.layout.order import in_blocks, reading_order

PRICES = [("Item", "2021", "2022"), ("Tea", "12", "14"), ("Coffee", "31", "35"), ("Milk", "7", "9")]
ARTICLE = [
    [line("Low water at the harbour", 60, 0, 40, 20)],
    paragraph(0, 70, 4),
    paragraph(0, 158, 5, indent=2),
    paragraph(330, 70, 4),
    paragraph(330, 158, 5, indent=2),
    [line("A heading across both of the columns", 130, 290)],
    paragraph(0, 330, 4),
    paragraph(330, 330, 4),
    [line("17", 0, 470)],
]


@given(st.floats(-0.3, 0.3), st.integers(0, 3), st.floats(0.5, 8))
def test_an_article_however_it_is_turned_skewed_or_scaled(skew, quarters, scale):
    result = assert_blocks(ARTICLE, lambda points: points * scale * np.exp(1j * skew) * 1j**quarters)
    assert result.orientation == 90 * quarters
    assert all(block.row is None for block in result.blocks)


def test_order_needs_no_text():
    unread = [replace(it, text=None) for it in flat(ARTICLE)]
    assert list(reading_order(unread[::-1])) == unread
    assert laid_out(unread).orientation is None


def test_a_right_to_left_page_starts_at_its_right():
    mirrored = moved(flat(ARTICLE), lambda points: 700 - points.conjugate())
    lines = [replace(it, polygon=it.polygon[[1, 0, 3, 2]]) for it in mirrored]
    assert list(reading_order(lines[::-1])) == lines


def test_a_table_reads_by_rows():
    assert assert_blocks(table(0, 0, PRICES)).text == "\n".join(map("\t".join, PRICES))


def test_a_column_of_long_codes_is_no_paragraph():
    assert_blocks(table(0, 0, [(f"0093-7244-06-{n}000", "tablets of two kinds", "12") for n in range(6)], step=260))


def test_cells_may_be_paragraphs():
    rows = [
        ([line(name, 0, 80 * row)], paragraph(150, 80 * row, 3)) for row, name in enumerate(("Ebb", "Flood", "Neap"))
    ]
    result = assert_blocks([cell for row in rows for cell in row])
    assert [row.split("\t")[0] for row in result.text.splitlines()] == ["Ebb", "Flood", "Neap"]


@pytest.mark.parametrize("is_first", [True, False])
def test_a_sidebar_is_read_whole(is_first):
    sidebar = table(0 if is_first else 560, 0, PRICES * 3, step=90)
    body = [paragraph(280 * is_first, 120 * row, 5, width=50) for row in range(3)]
    assert_blocks(sidebar + body if is_first else body + sidebar)


def test_a_list_beside_prose_is_a_column():
    contents = [line(text, 0, 22 * row) for row, text in enumerate(["Ebb", "Flood tide", "Neap", "Spring", "Slack"])]
    assert_blocks([contents, paragraph(200, 0, 3, 50), paragraph(200, 66, 6, 50, indent=2)])


def test_a_page_number_in_the_gutter_comes_last():
    assert_blocks([paragraph(0, 0, 6), paragraph(340, 0, 6), [line("7", 312, 140)]])


def test_a_marker_belongs_to_its_item():
    items = [[line(f"{row}.", 0, 80 * row), *paragraph(40, 80 * row, 3)] for row in (1, 2)]
    assert assert_blocks(items).text.startswith("1. when the tide")


def test_a_wide_table_with_a_gap_at_the_gutter_is_not_divided():
    assert_blocks([*table(0, 0, [row + row[1:2] for row in PRICES], 170), paragraph(0, 150, 6), paragraph(330, 150, 6)])


def test_text_flows_round_a_picture():
    beside = [line("so we set off now", 0, 66 + 22 * row) for row in range(4)]
    assert_blocks([paragraph(0, 0, 4)[:3] + beside + paragraph(0, 154, 4), paragraph(330, 0, 11)])


def test_columns_flow_round_a_quotation():
    def side(left, inset):
        beside = [line("so we set off now", left + inset, 88 + 22 * row) for row in range(4)]
        return paragraph(left, 0, 5)[:4] + beside + paragraph(left, 176, 4)

    assert_blocks([side(0, 0), [line("Low tide", 235, 112, 40, 20)], side(330, 120)])


def test_a_line_in_pieces_stays_in_its_paragraph():
    lines = paragraph(0, 0, 5)
    lines[2:3] = line("to look for", 0, 44), line("the boat that is", 135, 44)
    assert "to look for the boat that is" in assert_blocks([lines]).text


def test_double_spacing_keeps_paragraphs():
    assert_blocks([paragraph(0, 0, 4, 60, leading=44), paragraph(0, 176, 4, 60, indent=4, leading=44)])


def test_an_address_keeps_its_line_breaks():
    rows = ["Ada Byron", "12 Quay Street", "Hull"]
    assert assert_blocks([[line(text, 0, 22 * row) for row, text in enumerate(rows)]]).text == "\n".join(rows)


def test_text_at_another_angle_has_blocks_of_its_own():
    assert_blocks([paragraph(0, 0, 9), moved(paragraph(0, 0, 3, 26), lambda points: points * -1j + 400 + 260j)])


def test_bubbles_run_leftwards_and_then_down_with_furigana_last():
    first = [column("今日は", 500, 20), column("いい天気だね", 476, 20), column("きょう", 509, 20, 9)]
    second = [column("そうだね", 200, 30), column("行こう", 176, 70)]
    third = [column("どこへ", 500, 300), column("行くの", 476, 300)]
    result = assert_blocks([first, second, third])
    assert result.text == "今日はいい天気だね\nきょう\n\nそうだね行こう\n\nどこへ行くの"
    assert result.orientation == 0


def test_columns_of_mixed_sizes_are_one_bubble():
    assert_blocks([[column("なんだと", 500, 20, 40), column("まさかそんな", 455, 20)], [column("ええ", 200, 20)]])


SHAPES = st.tuples(st.floats(0, 300), st.floats(0, 300), st.floats(0, 40), st.floats(0, 30), st.floats(-3.2, 3.2))


@given(st.lists(st.tuples(SHAPES, st.sampled_from(["", "a", "so we set off at once"]), st.booleans()), max_size=25))
def test_every_line_comes_once(shapes):
    lines = [
        moved([line(text, *sizes)], lambda points, turn=angle * is_turned: points * np.exp(1j * turn))[0]
        for (*sizes, angle), text, is_turned in shapes
    ]
    assert sorted(map(id, reading_order(lines))) == sorted(map(id, lines))
    blocks = [it.membership.block for it in in_blocks(lines)]
    assert blocks == sorted(blocks)
