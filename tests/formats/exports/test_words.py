from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from triglyph.formats.exports import FORMATS
from triglyph.formats.exports.words import words_as_read
from triglyph.formats.fields import box_corners
from triglyph.result import Line, Result


def line_of(text, word_texts, counts=(1, 1, 1)):
    """Three words, 100 pixels apart, with so many characters each."""
    words = tuple(box_corners(100 * index, 0, 100 * index + 90, 20) for index in range(3))
    starts = tuple(np.cumsum([0, *counts[:-1]]).tolist())
    return Line(box_corners(0, 0, 290, 20), 1.0, np.repeat(words, counts, axis=0), words, starts, text, 1.0, word_texts)


def test_a_right_to_left_line_keeps_its_words_in_logical_order():
    line = line_of("לא כן שלום", ("לא", "כן", "שלום"))
    line = replace(line, word_polygons=line.word_polygons[::-1], character_polygons=line.character_polygons[::-1])
    hocr = ElementTree.fromstring(FORMATS["hocr"].record(Result((line,), np.zeros((20, 290), bool)), "a.png"))
    words = [(word.text, word.get("title").split()[1]) for word in hocr.iterfind(".//*[@class='ocrx_word']")]
    assert words == [("לא", "200"), ("כן", "100"), ("שלום", "0")]
    assert hocr.find(".//*[@class='ocr_par']").get("dir") == "rtl"


@pytest.mark.parametrize(
    ("text", "counts", "expected"),
    [
        ("a big elephant", (1, 3, 7), ["a", "big", "elephant"]),
        ("a big elephant", (7, 3, 1), [None] * 3),  # read upside down
        ("two words", (1, 3, 7), [None] * 3),
        ("לא כן לא", (2, 2, 2), [None] * 3),
        (None, (1, 1, 1), [None] * 3),
    ],
)
def test_a_text_stored_without_its_words_is_shared_out_only_if_that_is_safe(text, counts, expected):
    assert [word.text for word in words_as_read(line_of(text, (), counts))] == expected


def test_hocr_and_page_put_a_turned_lines_first_word_on_the_right():
    upright = line_of("one two three", ("one", "two", "three"))
    turned = replace(
        upright,
        polygon=(290, 20) - upright.polygon,
        character_polygons=(290, 20) - upright.character_polygons,
        word_polygons=tuple((290, 20) - polygon for polygon in upright.word_polygons),
    )
    result = Result((turned,), np.zeros((20, 290), bool))
    hocr, page = (ElementTree.fromstring(FORMATS[name].record(result, "a.png")) for name in ("hocr", "page"))
    first = hocr.find(".//*[@class='ocrx_word']")
    assert first.text == "one" and first.get("title").startswith("bbox 200 0 290 20;")
    first = page.find(".//{*}Word")
    assert first.findtext("{*}TextEquiv/{*}Unicode") == "one"
    assert first.find("{*}Coords").get("points") == "290,20 200,20 200,0 290,0"
