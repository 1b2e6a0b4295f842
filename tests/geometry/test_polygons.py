import numpy as np
import shapely
from hypothesis import given
from hypothesis import strategies as st

from triglyph.geometry.polygons import polygon_mask


@given(st.lists(st.tuples(st.floats(-10, 50), st.floats(-10, 40)), min_size=3, max_size=3))
def test_a_polygon_fills_what_it_holds_and_nothing_far_from_it(corners):
    mask, shape = polygon_mask([np.array(corners)], (30, 40)), shapely.multipoints(corners).convex_hull
    y, x = np.indices(mask.shape) + 0.5
    assert mask[shapely.contains_xy(shape.buffer(-1), x, y)].all()
    assert not mask[~shapely.contains_xy(shape.buffer(1.5), x, y)].any()


def test_overlaps_do_not_cancel():
    square = np.array([[2.5, 2.5], [7.5, 2.5], [7.5, 7.5], [2.5, 7.5]])
    assert np.argwhere(polygon_mask([square, square], (10, 10))).tolist() == (np.argwhere(np.ones((6, 6))) + 2).tolist()
