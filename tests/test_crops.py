import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from triglyph import crop_line
from triglyph.geometry.bands import Band

NOISE = np.random.default_rng(0).integers(0, 256, (60, 90, 3), np.uint8)


def box(left, top, right, bottom):
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], float)


@given(st.integers(0, 40), st.integers(0, 30), st.integers(1, 50), st.integers(1, 30))
def test_an_upright_box_gives_its_pixels(left, top, width, height):
    crop = crop_line(NOISE, box(left, top, left + width, top + height))
    assert np.array_equal(crop, NOISE[top : top + height, left : left + width])


def test_a_column_is_laid_down_with_its_top_on_the_left():
    assert np.array_equal(crop_line(NOISE, np.roll(box(10, 5, 22, 55), -1, axis=0)), np.rot90(NOISE[5:55, 10:22]))


@given(st.floats(0, 7), st.integers(8, 40))
def test_a_turned_band_gives_the_colours_at_its_places(angle, height):
    y, x = np.mgrid[:80, :80] + 0.5
    ramps = np.dstack([3 * x, 3 * y, 240 - 3 * x]).round().astype(np.uint8)
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    crop = crop_line(ramps, box(-20, -10, 20, 10) @ turn + 40, height=height)
    places = (np.mgrid[: 2 * height, :height].T + 0.5) * 20 / height - (20, 10)
    assert np.abs(crop[..., :2] - 3 * (places @ turn + 40)).max() <= 1.5


def test_an_arc_is_unrolled():
    y, x = np.mgrid[:200, :200] + 0.5
    rings = np.hypot(x - 100, y - 150).clip(0, 127) * 2
    angles = np.linspace(-1, 1, 25)
    outward = np.column_stack([np.sin(angles), -np.cos(angles)])
    crop = crop_line(rings.astype(np.uint8), np.vstack([90 * outward, 70 * outward[::-1]]) + (100, 150))
    assert crop.shape == (20, 160, 3)
    assert np.abs(crop[..., 0] - 2 * (89.5 - np.arange(20))[:, None]).max() <= 2


def test_shrinking_averages_thin_strokes():
    stripes = np.tile(np.array([0, 255, 255], np.uint8), (96, 100))
    crop = crop_line(stripes, box(0, 0, 300, 96), height=32)
    assert crop.shape == (32, 100, 3) and (crop == 170).all()


def test_a_line_may_be_very_long():
    image = np.tile(NOISE[:8], (1, 400, 1))
    assert np.array_equal(crop_line(image, box(0, 0, 36_000, 8)), image)


@pytest.mark.parametrize("polygon", [box(-30, -9, 20, 5), box(200, 200, 240, 210), box(5, 5, 5, 5)])
def test_a_polygon_may_leave_the_image_or_be_empty(polygon):
    assert crop_line(NOISE, polygon, height=16).shape[::2] == (16, 3)


def test_what_is_no_band_is_refused():
    with pytest.raises(ValueError, match="even number"):
        crop_line(NOISE, box(0, 0, 9, 9)[:3])


@given(st.floats(0, 7), st.floats(0, 20), st.floats(0, 20))
def test_margins_turn_with_the_band(angle, ends, sides):
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    widened = Band(box(0, 0, 50, 10) @ turn).widened(ends, sides)
    assert np.allclose(widened, box(-ends, -sides, 50 + ends, 10 + sides) @ turn)
