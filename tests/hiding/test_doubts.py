"""Which lines are spared although they cannot be read: pictures, and those that have no room for a match."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

import triglyph
from tests.lettering import written
from triglyph.formats.fields import box_corners
from triglyph.formats.images import read_image
from triglyph.geometry.bands import Band
from triglyph.hiding.doubts import Doubt
from triglyph.hiding.patterns import UNKNOWN, compile_pattern
from triglyph.hiding.ready import READY_PATTERNS
from triglyph.reading import Reading
from triglyph.reading.letters import Letter
from triglyph.result import Line

PICTURES = Path(__file__).parents[1] / "pictures"
ADDRESS = r"\S+@\S+"


def could_hold(pattern, text, confidence=0.85):
    """A ? is a letter that was doubted. Letters are half as wide as they are high."""
    found = re.findall(r"( ?)(\S)", text)
    letters = tuple(
        Letter(it, 0.3 if it == "?" else 1, at / len(found), (at + 1) / len(found), len(gap))
        for at, (gap, it) in enumerate(found)
    )
    doubt = Doubt.of(Band(box_corners(0, 0, 10 * len(found), 20)), Reading(text, confidence, letters))
    return doubt.could_hold(compile_pattern("", pattern, cautious=True))


@pytest.mark.parametrize(
    ("pattern", "holding", "spared"),
    [
        (ADDRESS, ["ann?ex", "???", "?@b.c", "ann?ex.org", "a ????? b"], ["?? Apps", "Tasks ??", "?Chats"]),
        ("Smith", ["S?i?h", "Mr S?L?u", "Mr ?mith", "?m?t STATE"], ["?? Home"]),
        (r"^\d{4}$", ["12?4", "?? 1234"], ["1? ab"]),
        (r"(?<!\w)(?i:ann)(?=\s)", ["?AN?", "?? ANN"], ["?? Webb"]),
        (r"(\d)\1", ["? Apps"], []),
        (r"\d++x", ["? Apps"], []),
        (READY_PATTERNS["phone"], ["555 01?4", "555 0134 ??"], ["?? Page 12"]),
    ],
)
def test_a_word_with_a_doubted_letter_may_be_any(pattern, holding, spared):
    assert [it for it in holding + spared if could_hold(pattern, it)] == holding


def test_a_doubt_that_no_letter_explains_covers_the_line():
    assert not could_hold("Smith", "?? Settings") and could_hold("Smith", "?? Settings", confidence=0.6)


@pytest.mark.parametrize(
    ("length", "pattern", "expected"), [(20, ADDRESS, False), (20, "@", True), (60, "x{30}", True)]
)
def test_an_unread_line_holds_what_it_has_room_for(length, pattern, expected):
    doubt = Doubt.of(Band(box_corners(0, 0, length, 20)), Reading(None, 0.1))
    assert doubt.could_hold(compile_pattern("", pattern, cautious=True)) == expected


@given(st.data(), st.sampled_from([ADDRESS, r"\bsk-\w{3,}?x|[^a]b*$", r"(?x) (?P<n> a \s b ){2} # c", "é(?#c)+.{2}"]))
def test_no_match_is_lost_when_letters_become_unknown(data, expression):
    pattern = compile_pattern("", expression, cautious=True)
    text = data.draw(st.from_regex(pattern.folded, alphabet="abesx-k@ 1"))
    unknown = data.draw(st.sets(st.integers(0, len(text) - 1), max_size=4))
    assert pattern.loose.search("".join(UNKNOWN if at in unknown else it for at, it in enumerate(text)))


def finding(image, box, score):
    """A detector that sees this one line, in this image alone."""

    class Fixed(triglyph.Detector):
        def detect(self, pixels, threshold=0.5):
            line = Line(box_corners(*box), score, np.empty((0, 4, 2)), (), ())
            return replace(super().detect(pixels), lines=(line,) * np.array_equal(pixels, image))

    return Fixed()


@pytest.mark.parametrize("match", [None, ADDRESS])
@pytest.mark.parametrize(("height", "score"), [(20, 0.2), (120, 0.6)])
def test_a_picture_that_the_detector_is_unsure_of_stays(height, score, match):
    noise = np.random.default_rng(0).integers(0, 256, (40, 90, 3), np.uint8)
    image, box = np.array(Image.fromarray(noise).resize((400, 160), Image.BICUBIC)), (10, 10, 3 * height, 10 + height)
    assert np.array_equal(triglyph.redact(image, match=match, detector=finding(image, box, score)), image)
    assert triglyph.redact(image, match=match, detector=finding(image, box, 1))[15:25, 15:55].max() == 0


@pytest.mark.parametrize("match", [None, ADDRESS])
def test_a_script_that_cannot_be_read_is_covered_though_the_detector_is_unsure(match):
    image = read_image(PICTURES / "scripts.png")[-72:]
    rows, columns = np.nonzero(image.min(axis=2) < 128)
    box = columns.min() - 2, rows.min() - 2, columns.max() + 3, rows.max() + 3
    assert triglyph.Recognizer().read_line(image, box_corners(*box)).text is None
    assert triglyph.redact(image, match=match, detector=finding(image, box, 0.4))[rows, columns].max() == 0


def test_icons_are_no_addresses():
    rows = ("Dashboard", "Settings", "Help")
    image = Image.fromarray(np.roll(written(*rows), 40, axis=1))
    pen = ImageDraw.Draw(image)
    for index, sides in enumerate((4, 6, 3)):
        pen.regular_polygon((42, 42 + 56 * index, 13), sides, outline="black", width=2)
        pen.line([(42, 31 + 56 * index), (42, 50 + 56 * index)], "black", 2)
    assert np.array_equal(triglyph.redact(image, match=ADDRESS), np.array(image))
