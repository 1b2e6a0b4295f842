import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.lettering import ink
from triglyph.hiding.canvas import grown
from triglyph.hiding.inpaint import inpaint
from triglyph.hiding.windows import windows

Y, X = np.mgrid[:200, :520]
WORDS, BLOCK = grown(ink("Filming in July", size=50), 2), (abs(Y - 100) < 40) & (abs(X - 250) < 150)


def filled(ground, holes):
    image = ground.astype(np.uint8)
    image[holes] = 255
    return inpaint(image, holes).astype(int)


@pytest.mark.parametrize("holes", [WORDS, BLOCK], ids=["words", "block"])
def test_plain_and_shaded_grounds_are_exact(holes):
    plain = np.full((200, 520, 3), (31, 140, 222))
    shaded = np.dstack([60 + 0.3 * Y + 0.1 * X, 70 + 0.2 * X, 200 - Y / 2])
    assert np.array_equal(filled(plain, holes), plain)
    assert np.abs(filled(shaded.round(), holes) - shaded).max() < 3


@pytest.mark.parametrize("side", [X > 150, Y > 55, X + Y > 200], ids=["upright", "level", "slanted"])
def test_an_edge_goes_on_through_letters(side):
    ground = np.where(side, 200, 40)
    assert (np.abs(filled(ground, WORDS) - ground)[WORDS] > 40).mean() < 0.02


def test_a_rule_goes_on_through_letters():
    ground = np.where(abs(Y - 55) <= 1, 0, 240)
    assert filled(ground, WORDS)[55].mean() < 30


def test_grain_is_borrowed():
    grain = cv2.GaussianBlur(np.random.default_rng(0).normal(120, 30, Y.shape), (0, 0), 0.8)
    assert 0.5 < filled(grain, BLOCK)[BLOCK].std() / grain.std() < 1.2


@settings(deadline=None, max_examples=40)
@given(st.integers(1, 70), st.integers(1, 70), st.floats(0, 1), st.sampled_from([(), (3,)]), st.sampled_from([1, 257]))
def test_only_holes_change_and_what_was_in_them_does_not_count(height, width, share, channels, level):
    rng = np.random.default_rng(0)
    image = rng.integers(100 * level, 120 * level, (height, width, *channels), np.uint8 if level == 1 else np.uint16)
    holes = rng.random((height, width)) < share
    holes[0, 0] = False
    blanked = image.copy()
    blanked[holes] = 0
    result = inpaint(blanked, holes)
    assert np.array_equal(result, inpaint(image, holes)) and np.array_equal(result[~holes], image[~holes])
    assert result.dtype == image.dtype and 80 * level < result.min() <= result.max() < 140 * level


@given(st.integers(1, 200), st.integers(1, 200), st.floats(0, 0.01), st.sampled_from([32, 64, np.inf]))
def test_each_marked_pixel_is_the_own_of_one_window(height, width, share, longest):
    mask, owners = np.random.default_rng(0).random((height, width)) < share, np.zeros((height, width), int)
    for window, own in windows(mask, 16, longest):
        owners[window] += own
        assert max(own.shape) <= longest + 2 * 16
    assert np.array_equal(owners, mask)
