import numpy as np
import pytest

from triglyph.formats.images import read_image
from triglyph.overlay import BLOCK_COLOUR, LINE_COLOUR, STROKE_COLOUR, WORD_COLOUR, draw_overlay, overlay_png
from triglyph.result import Line, Membership, Result


def box(left, top, right, bottom):
    return np.float32([[left, top], [right, top], [right, bottom], [left, bottom]]) + 0.5


@pytest.mark.parametrize("image", [np.full((60, 100, 3), 200, np.uint8), None])
def test_strokes_lines_and_words_have_their_colours(image):
    words = (box(15, 20, 45, 40), box(55, 20, 85, 40))
    mask = np.zeros((60, 100), bool)
    mask[28:32, 25:35] = True
    result = Result((Line(box(10, 10, 90, 50), 0.9, np.stack(words), words, (0, 1)),), mask, image=image)
    overlay = draw_overlay(result)
    for (x, y), colour in {(30, 30): STROKE_COLOUR, (50, 10): LINE_COLOUR, (70, 20): WORD_COLOUR}.items():
        assert overlay[y, x].tolist() == pytest.approx(colour, abs=40)
    assert overlay[2, 2].max() < 128
    assert image is None or (image == 200).all()
    assert np.array_equal(read_image(overlay_png(result)), overlay)


def test_a_block_of_several_lines_is_outlined():
    outlines = box(10, 10, 90, 25), box(10, 35, 40, 50)
    lines = tuple(Line(it, 0.9, it[None], (it,), (0,), membership=Membership(0)) for it in outlines)
    overlay = draw_overlay(Result(lines, np.zeros((60, 100), bool)))
    assert overlay[50, 70].tolist() == pytest.approx(BLOCK_COLOUR, abs=40)
