from dataclasses import dataclass

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from triglyph.geometry.bands import Band, Bands, length_of, thickness_of, to_polygon, to_rungs
from triglyph.geometry.groups import starts_of


@st.composite
def rungs(draw):
    count, lean = draw(st.integers(2, 7)), draw(st.floats(-5, 5))
    rng = np.random.default_rng(draw(st.integers(0, 1000)))
    top = np.column_stack([rng.uniform(15, 40, count).cumsum(), rng.uniform(0, 6, count)])
    return np.stack([top, top + (lean, 20)], axis=1)


@dataclass(frozen=True, eq=False)
class Numbered(Bands):
    number: np.ndarray


@given(rungs())
def test_one_band_and_many_measure_alike(band):
    polygon = to_polygon(band)
    assert np.array_equal(to_rungs(polygon), band)
    one, many = Band(polygon), Bands(np.concatenate([band + 50, band]), len(band) * np.arange(3))
    assert length_of(band) == pytest.approx(shapely.LineString(band.mean(axis=1)).length)
    assert (one.length, one.height) == pytest.approx((length_of(band), many.height[1]))
    assert many.length == pytest.approx(one.length)
    assert thickness_of(band) * length_of(band) == pytest.approx(shapely.Polygon(polygon).area)


@given(rungs(), st.floats(0.01, 0.99))
def test_two_parts_make_up_a_band(band, share):
    whole = Band(to_polygon(band))
    parts = [
        shapely.Polygon(whole.part(*ends)) for ends in ((0, share * whole.length), (share * whole.length, whole.length))
    ]
    assert sum(part.area for part in parts) == pytest.approx(shapely.Polygon(to_polygon(band)).area)
    assert length_of(to_rungs(whole.part(0, share * whole.length))) == pytest.approx(share * whole.length, abs=1e-4)


@given(st.lists(rungs(), min_size=1, max_size=4), st.data())
def test_columns_follow_their_bands(bands, data):
    parts = [Numbered(band, starts_of([len(band)]), np.array([number])) for number, band in enumerate(bands)]
    chosen = data.draw(st.lists(st.integers(0, len(bands) - 1), max_size=5))
    taken = Numbered.concatenate(parts).take(np.array(chosen, int))
    assert taken.number.tolist() == chosen
    assert all(np.array_equal(taken.polygon(place), to_polygon(bands[it])) for place, it in enumerate(chosen))


@given(rungs(), st.lists(st.floats(0, 1), min_size=1, max_size=5))
def test_points_lie_between_their_rungs_and_broadcast(band, shares):
    bands, along = (
        Bands(np.concatenate([band + 50, band]), len(band) * np.arange(3)),
        np.array(shares) * (len(band) - 1),
    )
    points = bands.point(np.arange(2)[:, None, None], along, np.array([[-0.5], [0.5]]))
    expected = [[np.interp(along, np.arange(len(band)), band[:, side, axis]) for axis in (0, 1)] for side in (0, 1)]
    assert np.allclose(points[1], np.swapaxes(expected, 1, 2))
    assert np.allclose(points[0], points[1] + 50)


def test_past_its_ends_a_band_goes_straight_on():
    bands = Bands(np.array([[[0, 0], [0, 4]], [[10, 0], [10, 4]], [[20, 5], [20, 9]]], float), np.array([0, 3]))
    assert bands.point(0, np.array([-1.0, 3.0]), 0.0).tolist() == [[-10, 2], [30, 12]]
