"""Known lines go in, and two viewers say what they find."""

import unicodedata

import numpy as np
import pikepdf
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.searchable.viewers import (
    line_of,
    needs_poppler,
    pdfium_box,
    pdfium_text,
    poppler_boxes,
    poppler_text,
    write_with,
)
from triglyph.searchable.placing import runs_of

pytestmark = needs_poppler
SIZE = (800, 600)
BLANK = np.full((*SIZE[::-1], 3), 255, np.uint8)
LEFT_TO_RIGHT = [
    "Plain (words) \\ <b> Tj ET %", "Tiếng Việt ığş", "Καλημέρα κόσμε", "Привет мир",
    "東京都の天気、2024年", "한국어 문장 입니다", "हिन्दी भाषा क्षत्रिय", "ภาษาไทย น้ำที่นี่", "q̈x e̱m", "and 𠮷野家 😀 a𝒜b",
]  # fmt: skip
RIGHT_TO_LEFT = ["שלום עולם יפה", "مرحبا بالعالم", "مُحَمَّد كَتَب شكرًا"]


@pytest.fixture
def pdf(tmp_path):
    return tmp_path / "out.pdf"


@pytest.mark.parametrize("text", LEFT_TO_RIGHT + RIGHT_TO_LEFT)
def test_each_script_comes_back_in_logical_order(pdf, text):
    count = len(text.split())
    line = line_of(text, places=range(count)[::-1] if text in RIGHT_TO_LEFT else None)
    assert write_with(BLANK, pdf, line) == count
    assert poppler_text(pdf) == text
    assert unicodedata.normalize("NFC", pdfium_text(pdf)) == unicodedata.normalize("NFC", text)
    word = line.words[-1 if text in RIGHT_TO_LEFT else 0]
    assert pdfium_box(pdf, word.text, SIZE) == pytest.approx(word.box, abs=1.5)
    with pikepdf.open(pdf) as file:
        assert not file.get_warnings() and pikepdf.parse_content_stream(file.pages[0])


def test_numbers_and_brackets_in_right_to_left_text(pdf):
    write_with(BLANK, pdf, line_of(text := "שלום (עולם) 123 יפה.", places=[3, 2, 1, 0]))
    assert pdfium_text(pdf) == text


@pytest.mark.parametrize(
    ("degrees", "bend"), [(0, 0), (2, 0), (12, 0), (45, 0), (90, 0), (180, 0), (250, 0), (-60, 120)]
)
def test_words_are_whole_and_in_place_at_any_slant(pdf, degrees, bend):
    line = line_of("Harbour station open", (400, 300), degrees, 20, bend)
    write_with(BLANK, pdf, line)
    assert poppler_text(pdf, "-raw") == line.text and sorted(poppler_boxes(pdf)) == sorted(line.text.split())
    for word in line.words:
        assert pdfium_box(pdf, word.text, SIZE) == pytest.approx(word.box, abs=6)  # a slight slant is set level
        if degrees % 90 == 0:
            assert poppler_boxes(pdf)[word.text] * 200 / 72 == pytest.approx(word.box, abs=1)


def test_columns_of_japanese(pdf):
    right, left = line_of("吾輩は猫である", (500, 50), 90), line_of("名前はまだ無い", (460, 50), 90)
    write_with(BLANK, pdf, right, left)
    assert poppler_text(pdf) == pdfium_text(pdf) == f"{right.text} {left.text}"
    assert pdfium_box(pdf, "猫", SIZE) == pytest.approx((485, 104, 515, 122), abs=1)


def test_an_unspaced_line_follows_its_curve(pdf):
    line = line_of("東京都の天気は晴れです", (250, 450), -90, bend=180)
    write_with(BLANK, pdf, line)
    assert pdfium_box(pdf, line.text, SIZE) == pytest.approx(line.box, abs=6)


def test_words_that_touch_stay_apart(pdf):
    line = line_of("one two three")
    for word in line.word_polygons:
        word[:, 0] += (-5, 5, 5, -5)
    write_with(BLANK, pdf, line)
    assert poppler_text(pdf) == pdfium_text(pdf) == line.text


@given(
    st.lists(st.text(st.characters(categories=("L", "M", "N")), min_size=1, max_size=8), min_size=1, max_size=5),
    st.floats(0, 360),
    st.floats(-180, 180),
    st.floats(1, 200),
)
def test_no_letter_is_lost_and_every_run_has_a_size(words, degrees, bend, height):
    runs = runs_of(line_of(" ".join(words), degrees=degrees, bend=bend, height=height))
    assert sorted("".join(run.text for run in runs)) == sorted("".join(words))
    assert all(run.length > 0 and abs(run.direction) == pytest.approx(1) and np.isfinite(run.start) for run in runs)
