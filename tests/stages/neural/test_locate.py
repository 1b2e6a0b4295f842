import numpy as np
import pytest

from tests.stages.neural.made_up import answering, located, locator_values
from training.designs import LOCATOR
from triglyph.stages.neural.areas import CoreBands
from triglyph.stages.neural.joins import join_bands
from triglyph.stages.neural.locate import enlargement_for, locate
from triglyph.stages.neural.looks import take_looks
from triglyph.stages.neural.overlaps import drop_repeats, settle

# It takes all that is dark for the core of text 20 px high.
DARK_LOCATOR = answering(LOCATOR, lambda pixels: locator_values(pixels[::2, ::2, 0] < 128, 20))


def test_looks_shrink_until_one_could_hold_the_whole_image():
    looks = list(take_looks(np.zeros((1024, 2048, 3), np.uint8), 0.625, DARK_LOCATOR))
    assert [look.scale for look in looks] == [(0.625 / 4**step,) * 2 for step in range(3)]
    assert [look.corner[0] < 0 for look in looks] == [False, False, True]  # the last is small, and so is framed


@pytest.mark.parametrize(
    ("height", "small_rows", "large_rows", "scale"),
    [(6, 5, 0, 1.75), (3, 5, 0, 2), (6, 1, 0, 1), (6, 3, 40, 1), (9, 5, 0, 1)],
)
def test_much_small_print_asks_for_a_closer_look(height, small_rows, large_rows, scale):
    bands = located(*[(0, 0, 50 * height, height)] * small_rows, *[(0, 0, 1000, 20)] * large_rows)
    assert enlargement_for(bands, 7) == pytest.approx(scale)


def test_the_closer_look_replaces_the_first():
    image = np.full((64, 960, 3), 255, np.uint8)
    image[30:32, 20:940] = 0
    locator = answering(LOCATOR, lambda pixels: locator_values(pixels[::2, ::2, 0] < 128, 5 * pixels.shape[1] / 960))
    areas = locate(image, locator)
    assert len(areas) == 1 and areas.seen_height / areas.height == pytest.approx([2])


def test_a_core_across_tiles_gives_one_band():
    image = np.full((160, 5120, 3), 255, np.uint8)
    image[72:88, 400:4800] = 0
    areas = locate(image, DARK_LOCATOR)
    finest = areas.take(np.flatnonzero(areas.look == 0))
    assert len(finest) == 1
    assert finest.polygon(0)[::2] == pytest.approx(np.array([[392, 64], [4808, 96]]), abs=5)


@pytest.mark.parametrize(
    ("second", "joins"),
    [((110, 0, 150, 20), True), ((130, 0, 170, 20), False), ((110, 8, 150, 28), False), ((110, -5, 150, 25), False)],
)
def test_bands_join_when_near_in_line_and_of_one_height(second, joins):
    areas = located((0, 0, 100, 20), second)
    joined = join_bands(CoreBands(areas.rungs, areas.starts, areas.chance), 1.2)
    assert joined.length.tolist() == ([150] if joins else [100, 40])


def test_a_coarse_band_is_dropped_only_if_a_finer_look_saw_it_whole():
    coarse = (0, 0, 800, 100)
    assert drop_repeats(located(coarse, coarse, look=np.array([0, 1]))).look.tolist() == [0]
    disputed = drop_repeats(located((0, 20, 200, 80), coarse, look=np.array([0, 1])))
    assert disputed.depth.tolist() == [0, 0]


@pytest.mark.parametrize(("certainty", "kept"), [([9, 0], [True, False]), ([2, 2], [False, True])])
def test_a_fragment_beats_the_whole_line_only_when_far_surer(certainty, kept):
    areas = located((0, 20, 200, 80), (0, 0, 800, 100), look=np.array([0, 1]))
    assert settle(areas, np.ones(2, bool), np.array(certainty)).tolist() == kept


def test_a_stub_on_a_longer_band_is_dropped():
    areas = located((0, 0, 200, 20), (90, 2, 110, 22), (90, 40, 110, 60))
    assert settle(areas, np.ones(3, bool), np.zeros(3)).tolist() == [True, False, True]
