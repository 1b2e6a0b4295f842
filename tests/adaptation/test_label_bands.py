import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from triglyph.adaptation.label_bands import find_joins, length_of, thickness_of, to_band
from triglyph.labelled import Region


def box(left, top, width, height, text="word"):
    return Region(np.array([[0, 0], [width, 0], [width, height], [0, height]], float) + (left, top), text)


@given(st.integers(2, 30), st.integers(2, 9), st.integers(0, 50), st.sampled_from([1, -1]))
def test_a_band_is_found_from_any_start_winding_and_number_of_points(on_top, below, start, winding):
    top, bottom = (
        np.column_stack([np.linspace(0, 120, count), np.full(count, y)]) for count, y in ((on_top, 0), (below, 20))
    )
    band = to_band(Region(np.roll(np.concatenate([top, bottom[::-1]]), start, axis=0)[::winding]))
    assert (length_of(band), thickness_of(band)) == pytest.approx((120, 20), rel=0.05)


def test_a_lone_letter_is_no_column():
    assert thickness_of(to_band(box(0, 0, 8, 30, "I"))) == pytest.approx(30)
    assert thickness_of(to_band(box(0, 0, 8, 30, "word"))) == pytest.approx(8)


def test_only_words_of_one_row_join():
    regions = [box(0, 0, 60, 20), box(70, 0, 60, 20), box(70, 25, 60, 20), box(250, 0, 60, 20)]
    ((end, other, gap),) = find_joins([to_band(region) for region in regions])
    assert ({end // 2, other // 2}, gap) == ({0, 1}, pytest.approx(0.5))
