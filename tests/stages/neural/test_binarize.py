import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.stages.neural.made_up import DARK_INSPECTOR, located, painted, to_bytes
from triglyph.stages.neural.binarize import binarize
from triglyph.stages.neural.colours import fit_palettes
from triglyph.stages.neural.strips import straighten

COLOURS = st.tuples(*[st.integers(0, 255)] * 3)
AREAS = located((20, 20, 140, 52))
INK = np.zeros((72, 160), bool)
INK[24:48, 24:136] = np.arange(112) % 16 < 6


def strips_and_map(image, areas=AREAS):
    truth = straighten(np.dstack([INK] * 3).astype(np.uint8) * 255, areas, DARK_INSPECTOR).pixels[..., 0]
    return straighten(image, areas, DARK_INSPECTOR), to_bytes(np.where(truth > 127, 4, -4))


def ink_of(runs):
    return painted((runs["row"], runs["start"], runs["stop"]), INK.shape) > 0


@given(st.tuples(COLOURS, COLOURS).filter(lambda pair: np.abs(np.subtract(*pair)).max() > 20))
def test_any_two_colours_are_told_apart_at_full_size(colours):
    image = np.array(colours, np.uint8)[INK.astype(int)]
    strips, ink = strips_and_map(image)
    palette = fit_palettes(strips, ink)[10]
    assert np.array(colours) @ palette["axis"] + palette["offset"] == pytest.approx([0, 1], abs=0.1)
    assert np.array_equal(ink_of(binarize(image, AREAS, strips, ink, np.ones(1, bool))), INK)


def test_a_mark_in_the_inks_colour_is_left_out_where_the_map_is_sure_of_ground():
    image = np.where(INK, 0, 255).astype(np.uint8)[..., None].repeat(3, axis=2)
    image[13:16, 30:130] = 0
    strips, ink = strips_and_map(image)
    ink[:4] = to_bytes(-7)
    assert np.array_equal(ink_of(binarize(image, AREAS, strips, ink, np.ones(1, bool))), INK)


def test_only_wanted_areas_are_binarised():
    image = np.where(INK, 0, 255).astype(np.uint8)[..., None].repeat(3, axis=2)
    areas = located((20, 20, 60, 52), (100, 20, 140, 52))
    runs = binarize(image, areas, *strips_and_map(image, areas), np.array([False, True]))
    assert set(runs["area"]) == {1} and runs["start"].min() > 60
