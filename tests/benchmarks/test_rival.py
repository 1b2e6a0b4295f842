import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.rival import Rival, network_size, otsu_mask, trace_lines
from tests.lettering import written


def bounds(polygon):
    return [*polygon.min(axis=0), *polygon.max(axis=0)]


@given(st.integers(1, 20_000), st.integers(1, 20_000), st.sampled_from([480, 640, 1600]))
def test_the_network_gets_multiples_of_32_in_the_images_proportions(width, height, side):
    wanted = np.array([width, height]) * min(1, side / max(width, height))
    size = np.array(network_size(width, height, side))
    assert (size % 32 == 0).all()
    assert np.abs(size - np.maximum(wanted, 32)).max() <= 16.001


def test_a_core_grows_by_its_area_over_its_perimeter():
    probability = np.zeros((100, 200), np.float32)
    probability[40:50, 50:150] = 0.9
    (outline,) = trace_lines(probability)
    offset = 1.6 * 1000 / 220
    assert bounds(outline) == pytest.approx([50 - offset, 40 - offset, 150 + offset, 50 + offset])


@pytest.mark.parametrize(("rows", "value"), [(10, 0.25), (10, 0.45), (1, 1.0)])
def test_faint_and_thin_cores_are_dropped(rows, value):
    probability = np.zeros((100, 200), np.float32)
    probability[40 : 40 + rows, 50:150] = value
    assert trace_lines(probability) == []


def test_a_curved_core_stays_curved():
    y, x = np.indices((140, 240))
    arch = (np.abs(np.hypot(x - 120, y - 120) - 90) < 4) & (y < 120)
    (outline,) = trace_lines(arch.astype(np.float32))
    assert shapely.contains_xy(shapely.Polygon(outline), [120, 120], [30, 90]).tolist() == [True, False]


def test_the_network_sees_bgr_at_its_side_and_answers_in_the_images_pixels(rival_file):
    image = np.full((320, 1280, 3), 255, np.uint8)
    image[100:120, 200:600] = (255, 255, 0)
    image[220:240, 200:600] = (0, 0, 255)
    (polygon,) = Rival(rival_file).detect(image)
    offset = 2 * (2 + 1.6 * 204 * 14 / 436)  # at half size, after the network's own spread
    assert bounds(polygon) == pytest.approx([200 - offset, 100 - offset, 600 + offset, 120 + offset])


@pytest.mark.parametrize(("ground", "fill"), [(230, 30), (30, 230)])
def test_the_mask_takes_the_ink_of_either_polarity_inside_the_polygons(ground, fill):
    strokes = written("HARBOUR")[..., 0] < 128
    outside = written("", "STATION")[..., 0] < 128
    image = np.dstack([np.where(strokes | outside, fill, ground).astype(np.uint8)] * 3)
    past_the_edge = np.array([[-20.0, 15], [300, 15], [300, 65], [-20, 65]])
    np.testing.assert_array_equal(otsu_mask(image, [past_the_edge]), strokes)
