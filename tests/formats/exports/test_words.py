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


def spans(line):
    return [(word.text, word.box[0], word.box[2]) for word in words_as_read(line)]


@pytest.mark.parametrize(
    ("text", "word_texts", "expected"),
    [
        ("a b c d", ("a", "b c", "d"), [("a", 0, 90), ("b c", 100, 190), ("d", 200, 290)]),
        ("EXIT now", ("EX", "IT", "now"), [("EXIT", 0, 190), ("now", 200, 290)]),
        ("a b", ("", "a", "b"), [("a", 0, 190), ("b", 200, 290)]),
        ("a b", ("a", "b", ""), [("a", 0, 90), ("b", 100, 290)]),
        ("לא כן לא", ("לא", "כן", "לא"), [("לא", 200, 290), ("כן", 100, 190), ("לא", 0, 90)]),
        ("עיר New York", ("New", "York", "עיר"), [("עיר", 200, 290), ("New", 0, 90), ("York", 100, 190)]),
        ("שלום לך", ("לך", "ום", "של"), [("שלום", 100, 290), ("לך", 0, 90)]),
        ("edited", ("a", "b", "c"), [("a", 0, 90), ("b", 100, 190), ("c", 200, 290)]),
    ],
)
def test_words_follow_the_text_of_their_line(text, word_texts, expected):
    line = line_of(text, word_texts)
    assert spans(line) == expected
    assert sum(len(word.characters) for word in words_as_read(line)) == 3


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
