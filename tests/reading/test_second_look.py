from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import triglyph
from tests.lettering import written
from triglyph.geometry.bands import Band
from triglyph.reading.letters import DOUBTFUL, Letter, spell
from triglyph.reading.second_look import looked_again
from triglyph.reading.strips import frame_of

TEXT = "Harbour Street 12"
PICTURE = np.ascontiguousarray(written(TEXT)[20:60, 24:290])
SHORT, LONG = Band(frame_of(PICTURE[:, :80])), Band(frame_of(PICTURE))


@pytest.fixture(scope="module")
def recognizer():
    return triglyph.Recognizer(second_opinion=False)


def evenly(text, confidences):
    return [
        Letter(it, confidence, at / len(text), (at + 1) / len(text), 0.0)
        for at, (it, confidence) in enumerate(zip(text, confidences, strict=True))
    ]


def answering(*answers):
    """A reader that gives these in turn, and the list of those that it has not given yet."""
    left = list(answers)
    return lambda strip: left.pop(0) if left else [], left


def test_a_sure_line_is_not_read_again():
    read, left = answering(evenly("xyz", [1, 1, 1]))
    letters = evenly("abc", [1, 0.93, 1])
    assert looked_again(read, letters, PICTURE, SHORT) is letters and left


def test_a_changed_letter_stays_doubtful_and_keeps_the_first_as_its_runner_up():
    read, left = answering(evenly("cat", [1, 1, 1]), [])
    letters = looked_again(read, evenly("cot", [1, 0.6, 1]), PICTURE, SHORT)
    assert spell(letters)[0] == "cat" and letters[1].confidence < DOUBTFUL and letters[1].runner_up == "o" and left


def test_a_dropped_letter_leaves_its_doubt_behind():
    read, _ = answering(evenly("ab", [1, 1]))
    letters = looked_again(read, evenly("a.b", [1, 0.3, 1]), PICTURE, SHORT)
    assert spell(letters)[0] == "ab" and letters[0].confidence < DOUBTFUL and letters[0].runner_up == "a."


@given(st.lists(st.lists(st.floats(0, 1), min_size=1, max_size=40), min_size=1, max_size=5))
def test_letters_stay_in_order_from_end_to_end(rows):
    first, *others = (evenly([chr(97 + int(9 * it)) for it in row], row) for row in rows)
    letters = looked_again(answering(*others)[0], first, PICTURE, LONG)
    assert letters[0].start == 0 and letters[-1].stop == 1 and (np.diff([it.middle for it in letters]) > 0).all()


@pytest.mark.parametrize("colour", [(230, 30, 40), (40, 50, 230)])
def test_text_under_a_coloured_stamp_is_read(recognizer, colour):
    stamp = np.full_like(PICTURE, 255)
    cv2.circle(stamp, (120, 30), 45, colour, 5)
    cv2.putText(stamp, "PAID", (80, 32), cv2.FONT_HERSHEY_DUPLEX, 1.1, colour, 3)
    assert recognizer.read_crop(np.minimum(PICTURE, stamp)).text == TEXT


def test_a_loosely_framed_line_is_read(recognizer):
    assert recognizer.read_crop(np.pad(PICTURE, ((45, 15), (0, 0), (0, 0)), "edge")).text == TEXT


def test_lao_is_not_taken_for_thai(recognizer):
    sheet = cv2.imread(str(Path(__file__).parents[1] / "pictures" / "lao.png"), cv2.IMREAD_GRAYSCALE)
    assert sum(recognizer.read_crop(row).text is None for row in np.split(sheet, 6)) >= 5
