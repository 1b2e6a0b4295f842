import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

import triglyph
from tests.lettering import ink_of, written
from triglyph.geometry.bands import Band
from triglyph.reading import turning
from triglyph.reading.letters import Letter
from triglyph.reading.words import with_words
from triglyph.result import Line

ROWS = ("Harbour Street 12", "Open every day", "Closed on Mondays")


def box(left, right):
    return np.array([(left, 0), (right, 0), (right, 10), (left, 10)], np.float32)


def line_of(seen):
    """A line with a character every 10 pixels, and its letters."""
    places = [place for place, character in enumerate(seen) if character != " "]
    line = Line(
        box(0, 10 * len(seen)), 1, np.array([box(10 * at + 1, 10 * at + 9) for at in places]), (box(0, 9),), (0,)
    )
    return line, [Letter(seen[at], 1, at / len(seen), (at + 1) / len(seen), seen[at - 1] == " ") for at in places]


@pytest.mark.parametrize("quarters", range(4))
def test_words_lie_on_their_ink_however_the_page_is_turned(quarters):
    result = triglyph.Recognizer().read(triglyph.detect(np.rot90(written(*ROWS), quarters)))
    assert tuple(line.text for line in result.lines) == ROWS
    for index, line in enumerate(result.lines):
        assert [word.text for word in line.words] == line.text.split()
        for word in line.words:
            ink = np.argwhere(np.rot90(ink_of(word.text, line.text, index), quarters))[:, ::-1] + 0.5
            assert shapely.contains_xy(shapely.Polygon(word.polygon), ink).mean() > 0.95
            band, ink_length = Band(word.polygon), np.ptp(ink, axis=0)[quarters % 2]
            assert band.length < ink_length + 0.3 * band.height  # a word is as high as its line
        direction = (-1j) ** quarters
        for shape in (line, *line.words, *line.characters):
            assert (turning.run_of(shape.polygon) / direction).real > 0
        assert (np.diff(line.character_polygons.mean(axis=1) @ (1, 1j) / direction).real > 0).all()


def test_right_to_left_words_come_in_logical_order():
    line = with_words(*line_of("12 םולש"))
    assert line.text == "שלום 12" and line.word_texts == ("שלום", "12")
    assert [[character.box[0] for character in word.characters] for word in line.words] == [[61, 51, 41, 31], [1, 11]]


@given(st.text("ab1 אב", min_size=1).filter(str.strip))
def test_every_word_has_its_text_and_its_characters(seen):
    line = with_words(*line_of(seen))
    assert [word.text for word in line.words] == line.text.split()
    assert sum(len(word.characters) for word in line.words) == len(seen.replace(" ", ""))


def test_turning_twice_changes_nothing():
    line = with_words(*line_of("a bcd ef"))
    once, twice = turning.turned(line), turning.turned(turning.turned(line))
    assert [len(word.characters) for word in once.words] == [2, 3, 1]
    assert twice.word_starts == line.word_starts and (twice.character_polygons == line.character_polygons).all()


def test_a_clear_line_outvotes_its_neighbours():
    opinions, weights = np.array([-1, 0.7, -1, 0.3, -1]), np.ones(5)
    neighbours = turning.neighbours_opinions([1] * 5, opinions, weights)
    assert turning.is_upside_down(opinions, weights, neighbours).tolist() == [False, True, False, False, False]


@pytest.mark.parametrize(("others", "expected"), [(1, True), (-1, False)])
def test_a_lone_character_goes_with_its_neighbours(others, expected):
    opinions, weights = np.array([others, -others, others]), np.array(list(map(turning.weight_of, (9, 1, 9))))
    neighbours = turning.neighbours_opinions([1, 1, 1], opinions, weights)
    assert turning.is_upside_down(opinions, weights, neighbours).tolist() == [expected] * 3
