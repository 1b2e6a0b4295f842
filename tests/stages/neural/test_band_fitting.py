import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.stages.neural.made_up import maps_of
from triglyph.stages.neural.band_fitting import fit_bands
from triglyph.stages.neural.cores import POINT, Paths
from triglyph.stages.neural.looks import Look

LOOK = Look(maps_of(np.zeros((200, 200)), 20))


def fit(places, height=20.0, look=LOOK):
    """`places` are complex."""
    points = np.zeros(len(places), POINT)
    points["x"], points["y"], points["height"], points["chance"] = places.real, places.imag, height, 0.8
    return fit_bands(Paths(points, np.array([0, len(points)])), look)


@pytest.mark.parametrize("way", [1, -1])
def test_a_nearly_level_path_gives_a_level_box_from_the_left(way):
    bands = fit(np.linspace(100 + 49.5j, 300 + 50.5j, 50)[::way])
    assert bands.polygon(0) == pytest.approx(np.array([[93, 40], [307, 40], [307, 60], [93, 60]]), abs=0.01)
    assert bands.chance == pytest.approx([0.8])


@given(st.floats(-np.pi, np.pi))
def test_a_straight_path_gives_two_rungs_that_start_at_the_left_or_the_top(angle):
    bands = fit(200 + 200j + np.linspace(-80, 80, 40) * np.exp(1j * angle))
    (run,) = np.diff(bands.middles)
    assert (bands.length[0], bands.height[0]) == pytest.approx((174, 20), rel=1e-3)
    assert (run.imag if abs(run.imag) > 2.001 * abs(run.real) else max(run.real, run.imag / 2)) > 0


@given(st.floats(60, 150))
def test_an_arc_is_followed(radius):
    bands = fit(200 + 200j + radius * np.exp(1j * np.linspace(-2.6, -0.5, 60)))
    assert len(bands.rungs) > 4
    assert np.abs(np.abs(bands.middles - (200 + 200j)) - radius).max() < 2.5


def test_a_short_path_takes_its_direction_from_the_map():
    bands = fit(np.linspace(100 + 100j, 110 + 100j, 4), look=Look(maps_of(np.zeros((200, 200)), 20, 0.5)))
    assert np.angle(np.diff(bands.middles)) == pytest.approx([0.5], abs=0.02)


def test_bands_come_back_in_the_images_pixels():
    bands = fit(np.linspace(100 + 50j, 300 + 50j, 50), look=LOOK._replace(scale=(0.5, 0.25), corner=(-6, -8)))
    assert bands.polygon(0)[::2] == pytest.approx(np.array([[180, 152], [608, 232]]), abs=0.01)
