from itertools import product
from types import SimpleNamespace

import av
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from triglyph.video.frames import Turn
from triglyph.video.windows import cut_out
from triglyph.video_hiding.planes import Planes, as_stored, on_colour_grid, stored_window

TURNS = [Turn(*fields) for fields in product((False, True), (1, -1), (1, -1))]


@settings(derandomize=True, deadline=None)
@given(st.sampled_from(TURNS), st.integers(9, 12), st.integers(9, 12), *[st.integers(0, 3)] * 4)
def test_a_displayed_window_holds_the_same_pixels_as_stored(turn, width, height, left, top, right, bottom):
    frame, shown = SimpleNamespace(size=(width, height), turn=turn), np.arange(width * height).reshape(height, width)
    window = on_colour_grid((left, top, width - right, height - bottom), frame)
    stored = stored_window(window, frame)
    assert stored[0] % 2 == stored[1] % 2 == 0
    assert np.array_equal(cut_out(as_stored(shown, turn), stored), as_stored(cut_out(shown, window), turn))
    assert set(cut_out(shown, window).flat) >= set(shown[top : height - bottom, left : width - right].flat)


@pytest.mark.parametrize("layout", ["yuv420p", "yuv422p10le", "yuv444p"])
def test_an_edit_changes_only_its_own_samples_and_black_is_black(layout):
    noise = np.random.default_rng(0).integers(0, 256, (21, 33, 3), np.uint8)
    planes, whole = Planes(av.VideoFrame.from_ndarray(noise).reformat(format=layout)), (0, 0, 33, 21)
    before, mask = planes.read(whole), np.zeros((21, 33), bool)
    planes.write(whole, before, ~mask)
    assert np.array_equal(planes.read(whole), before)
    mask[15:, 27:] = True
    planes.blacken(mask)
    after = planes.read(whole)
    assert (after[mask] == (16, 128, 128)).all()
    assert np.array_equal(after[:14], before[:14]) and np.array_equal(after[:, :26], before[:, :26])
