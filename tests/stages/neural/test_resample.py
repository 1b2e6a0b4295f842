import cv2
import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st

from training.designs import INSPECTOR
from triglyph.geometry.bands import Bands
from triglyph.stages.neural.resample import quarter, scale_window
from triglyph.stages.neural.strips import straighten

IMAGE = cv2.resize(np.random.default_rng(0).integers(0, 256, (15, 20, 3), np.uint8), (160, 120))


@given(st.integers(90, 200), st.integers(70, 150), st.integers(0, 40), st.integers(0, 30))
def test_a_window_matches_opencv(width, height, left, top):
    assume(width != 160 and height != 120)
    window = np.zeros((48, 64, 3), np.uint8)
    scale_window(IMAGE, (width / 160, height / 120), (left, top), (50, 40), window)
    expected = cv2.resize(IMAGE, (width, height))[top : top + 40, left : left + 50]
    assert np.abs(window[:40, :50].astype(int) - expected).max() <= 2
    assert not window[40:].any()


def test_a_window_at_full_size_is_interpolated_a_quarter_pixel_along():
    window = np.zeros((40, 50, 3), np.uint8)
    scale_window(IMAGE, (1, 1), (20, 10), (50, 40), window)
    assert np.abs(window.astype(int) - cv2.getRectSubPix(IMAGE, (50, 40), (44.75, 29.75))).max() <= 2


def test_quarter_is_the_mean_of_each_square():
    assert np.abs(quarter(IMAGE) - IMAGE.reshape(30, 4, 40, 4, 3).mean(axis=(1, 3))).max() <= 0.5


def test_a_band_at_the_strips_own_scale_is_a_crop():
    rungs = np.array([[[30, 50], [30, 66]], [[90, 50], [90, 66]]], np.float32)
    assert np.array_equal(straighten(IMAGE, Bands(rungs, np.array([0, 2])), INSPECTOR).pixels, IMAGE[46:70, 20:100])
