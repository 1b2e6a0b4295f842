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
from triglyph.reading.decoding import letters_of
from triglyph.reading.letters import Attempt, Letter, spell
from triglyph.reading.reader import SHIPPED
from triglyph.reading.scripts import reordered
from triglyph.reading.second_opinion import SecondOpinion, merged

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
    return len(read) == len(text) and sum(map(str.__ne__, read, text, strict=True)) <= 1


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


@pytest.mark.parametrize(
    ("seen", "text"),
    [
        ("他オ来", "他才来"),
        ("エ人", "工人"),
        ("東京タワー", "東京タワー"),
        ("三カ月", "三カ月"),
        ("エ 会社", "エ 会社"),
    ],
)
def test_a_lone_katakana_amid_han_is_its_twin(seen, text):
    codes, chances = np.array([(ord(it), 0) for it in seen]), np.tile([1.0, 0.0], (len(seen), 1))
    assert spell(letters_of(codes, chances, np.arange(len(seen)) + 0.5, np.zeros(len(seen), np.float32)))[0] == text


@given(st.lists(st.integers(0, 2**32 - 1), min_size=1, max_size=30))
def test_slots_are_in_order_and_their_chances_are_chances(seeds):
    chances = np.array([np.random.default_rng(it).dirichlet(np.full(8, 0.1)) for it in seeds], np.float32)
    if slots := find_slots(chances, np.arange(8) // 6, np.arange(8) // 2):
        assert (np.diff(slots.middles) > 0).all() and slots.middles[0] > 0 and slots.middles[-1] < len(seeds)
        assert slots.chances.min() >= 0 and slots.chances.sum(axis=1).max() <= 1.001


@given(st.tuples(*[st.integers(0, 255)] * 3), st.tuples(*[st.integers(0, 255)] * 3))
def test_greying_keeps_the_distance_between_ink_and_ground(ink, ground):
    crop = np.full((32, 40, 3), ground, np.uint8)
    crop[8:24, 10:20] = ink
    assert np.ptp(strips.greyed(crop)) == pytest.approx(np.linalg.norm(np.subtract(ink, ground)) / 3**0.5, abs=0.6)


def test_a_column_is_stood_up():
    glyphs = np.random.default_rng(0).integers(0, 256, (3, 32, 32), np.uint8)
    assert (strips.stood_up(np.rot90(np.vstack(glyphs)), np.array([16, 48, 80])) == np.hstack(glyphs)).all()


@pytest.mark.parametrize(
    ("text", "confidence", "foreign", "is_wanted"),
    [("word", 0.6, 0, True), ("word", 0.99, 0, False), ("жизнь", 0.6, 0, False), ("word", 0.6, 0.9, False)],
)
def test_the_second_opinion_is_for_doubts_in_its_own_scripts(text, confidence, foreign, is_wanted):
    attempt = Attempt(letters(text, confidence), confidence, 1, foreign)
    assert SecondOpinion(Path("unopened.onnx"), len).is_wanted(attempt) == is_wanted


@pytest.mark.parametrize(
    ("own", "other", "text"),
    [
        ("açık İş", "açik Is", "açık İş"),
        ("it's 42", "it’s ４2", "it's 42"),
        ("今天 很好", "今天很好", "今天 很好"),
        ("a b", "a_b", "a_b"),
        ("cIear", "clear", "clear"),
    ],
)
def test_the_second_opinion_keeps_the_marks_spaces_and_forms_of_the_reader(own, other, text):
    assert spell(merged(letters(own), letters(other)))[0] == text


def test_the_second_opinion_may_take_a_doubtful_mark_off():
    assert spell(merged(letters("çat", 0.6), letters("cat")))[0] == "cat"


def test_the_second_opinion_mends_only_the_doubtful_word():
    crop, recognizer = tight(written("Open every single day")).copy(), triglyph.Recognizer()
    seen = list(recognizer.read_crop(crop).letters)
    seen[1] = seen[1]._replace(character="q", confidence=1.0)
    seen[-1] = seen[-1]._replace(character="g", confidence=0.5)
    mended = recognizer._second.improved(Attempt(seen, 0.9, 1), crop, Band(strips.frame_of(crop))).letters
    assert spell(mended)[0] == "Oqen every single day" and mended[-3].start == seen[-3].start
