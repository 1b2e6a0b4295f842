"""Whole pictures, through the detector and the reader."""

import textwrap
from pathlib import Path

import numpy as np
import pytest

import triglyph
from tests.doc_pages import run_page
from tests.lettering import page, write
from triglyph.formats.images import read_image

PICTURES = Path(__file__).parents[1] / "pictures"
COLUMNS = (
    "When the tide had gone out we set off over the wet sand to look for the boat that was lost.",
    "She lay on her side in a pool under the cliff with her mast gone and her hold full of weed.",
)


def two_columns():
    image = page(760, 190)
    for left, text in zip((30, 410), COLUMNS, strict=True):
        for row, words in enumerate(textwrap.wrap(text, 27)):
            write(image, (left, 30 + 30 * row), words, 24)
    return image


def test_the_layout_page(tmp_path):
    two_columns().save(tmp_path / "page.png")
    first, second = run_page("docs/layout.md", tmp_path)
    assert first.splitlines() == ["[4, 4]", "0", COLUMNS[0], "", COLUMNS[1]]
    assert second == "2 2\n"


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_turned_page_is_read_as_if_upright(degrees):
    upright = np.array(two_columns())
    result = triglyph.Recognizer().read(triglyph.detect(np.rot90(upright, -degrees // 90)))
    assert result.text.split("\n\n") == list(COLUMNS)
    assert np.array_equal(np.rot90(result.image, result.orientation // 90), upright)


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
@pytest.mark.parametrize("is_vertical", [False, True])
def test_chinese_rows_on_their_side_are_told_from_columns(degrees, is_vertical):
    rows = np.tile(read_image(PICTURES / "scripts.png")[72 * 5 : 72 * 6], (3, 1, 1))
    upright = read_image(PICTURES / "vertical-chinese.png") if is_vertical else rows
    result = triglyph.Recognizer().read(triglyph.detect(np.rot90(upright, -degrees // 90)))
    assert result.orientation == degrees and {line.is_column for line in result.lines} == {is_vertical}
