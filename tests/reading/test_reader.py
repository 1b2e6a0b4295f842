"""The package's own reader. pictures/scripts.png has a line every 72 rows; the legible ones are in unseen fonts."""

from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import triglyph
from tests.lettering import written
from triglyph.geometry.bands import Band
from triglyph.reading import strips
from triglyph.reading.alphabets import settled
from triglyph.reading.candidates import find_slots
from triglyph.reading.letters import Attempt, Letter, spell
from triglyph.reading.reader import SHIPPED
from triglyph.reading.scripts import reordered
from triglyph.reading.second_opinion import SecondOpinion

PICTURES = Path(__file__).parents[1] / "pictures"
TEXTS = [
    "Příliš žluťoučký kůň", "Xin chào Việt Nam", "Καλημέρα κόσμε", "Москва и Windows 10", "今天天气很好，我们走吧。",
    "歡迎來到臺灣", "東京のホテルです", "안녕하세요 서울", "مدينة القاهرة 25", "שלום עולם", "भारत की राजधानी",
    "สวัสดีครับ", None, None, None,  # Georgian, Tamil, and Armenian beside Latin
]  # fmt: skip


@pytest.fixture(scope="module", params=[False, True], ids=["alone", "second opinion"])
def recognizer(request):
    return triglyph.Recognizer(second_opinion=request.param)


def tight(picture):
    left, top, width, height = cv2.boundingRect((np.atleast_3d(picture)[..., 0] < 128).view(np.uint8))
    return picture[top - 3 : top + height + 3, left - 4 : left + width + 4]


def is_nearly(read, text):
    """The fonts are new to it, so one character may be wrong."""
    return len(read) == len(text) and sum(map(str.__ne__, read, text)) <= 1


def letters(text, confidence=1.0):
    return [Letter(it, confidence, 0, 1, text[at - 1] == " ") for at, it in enumerate(text) if it != " "]


@pytest.mark.parametrize(("row", "text"), list(enumerate(TEXTS)))
def test_ten_scripts_are_read_and_others_are_not(recognizer, row, text):
    sheet = cv2.imread(str(PICTURES / "scripts.png"), cv2.IMREAD_GRAYSCALE)
    read = recognizer.read_crop(tight(sheet[72 * row : 72 * (row + 1)])).text
    assert read is None if text is None else is_nearly(read, text)


def test_a_column_is_read(recognizer):
    row = tight(cv2.imread(str(PICTURES / "scripts.png"), cv2.IMREAD_GRAYSCALE)[72 * 5 : 72 * 6])
    column = np.vstack([row[1:-1, 3 + 32 * at : 37 + 32 * at] for at in range(6)])
    assert is_nearly(recognizer.read_crop(np.rot90(column)).text, TEXTS[5])


@pytest.mark.parametrize("character", "73}")
def test_a_lone_character_is_not_turned(recognizer, character):
    assert recognizer.read_crop(tight(written(character, size=40))).text == character


def test_colours_of_one_lightness_are_read(recognizer):
    picture = written("Harbour 12", ground=(0, 130, 0), fill=(255, 0, 0))
    assert recognizer.read_crop(picture[22:60, 24:190]).text == "Harbour 12"


def test_the_file_is_small():
    assert SHIPPED.stat().st_size <= 6_000_000


@pytest.mark.parametrize(
    ("seen", "usual", "text"),
    [
        ("Mocквa Windows", "LATIN", "Москва Windows"),
        ("TOPT", "LATIN", "TOPT"),
        ("TOPT", "CYRILLIC", "ТОРТ"),
        ("Пóλη", "LATIN", "Πόλη"),
        ("fiпd 5 μm", "LATIN", "find 5 μm"),
    ],
)
def test_a_word_keeps_to_one_alphabet(seen, usual, text):
    assert spell(settled(letters(seen), usual))[0] == text


@pytest.mark.parametrize(
    ("seen", "text"), [("(12.5) םולש", "שלום (12.5)"), ("see םלוע םולש now and then", "see שלום עולם now and then")]
)
def test_mixed_directions_come_in_logical_order(seen, text):
    assert spell(letters(seen))[0] == text


@given(st.text("ab 12.%(אב"))
def test_reordering_keeps_every_letter(text):
    assert sorted(index for index, _ in reordered(text)) == list(range(len(text)))


@pytest.mark.parametrize(
    ("frames", "symbols"),
    [
        ([(0.9, 0), (0.95, 0), (0.1, 0), (0.9, 0)], [1, 1]),  # a double letter
        ([(0.9, 0), (0.95, 0.02), (0.02, 0.95), (0, 0.9)], [1, 2]),  # neighbours that touch
        ([(0.7, 0.25), (0.4, 0.5)], [1]),  # two opinions of one letter
    ],
)
def test_frames_are_divided_into_slots(frames, symbols):
    chances = np.zeros((len(frames), 8), np.float32)
    chances[:, 1:3], chances[:, 0] = frames, 1 - np.sum(frames, axis=1)
    assert find_slots(chances, np.zeros(8, int), np.arange(8)).symbols[:, 0].tolist() == symbols


def test_a_column_is_stood_up():
    glyphs = np.random.default_rng(0).integers(0, 256, (3, 32, 32), np.uint8)
    assert (strips.stood_up(np.rot90(np.vstack(glyphs)), np.array([16, 48, 80])) == np.hstack(glyphs)).all()


@pytest.mark.parametrize(
    ("text", "confidence", "foreign", "is_wanted"),
    [("word", 0.6, 0, True), ("word", 0.99, 0, False), ("жизнь", 0.6, 0, False), ("word", 0.6, 0.9, False)],
)
def test_the_second_opinion_is_for_doubts_in_its_own_scripts(text, confidence, foreign, is_wanted):
    attempt = Attempt(letters(text, confidence), confidence, 1, foreign)
    assert SecondOpinion(Path("unopened.onnx"), len).is_wanted(attempt, 0.9) == is_wanted


def test_the_second_opinion_mends_only_the_doubtful_word():
    crop, recognizer = tight(written("Open every single day")).copy(), triglyph.Recognizer()
    seen = list(recognizer.read_crop(crop).letters)
    seen[1] = seen[1]._replace(character="q", confidence=1.0)
    seen[-1] = seen[-1]._replace(character="g", confidence=0.5)
    mended = recognizer._second.improved(Attempt(seen, 0.9, 1), crop, Band(strips.frame_of(crop)), 0.9).letters
    assert spell(mended)[0] == "Oqen every single day" and mended[-3].start == seen[-3].start
