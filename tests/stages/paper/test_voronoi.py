from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial import Voronoi

from triglyph.stages.paper.voronoi import MOST_NEIGHBORS, voronoi_neighbors


def neighbors(points, layers=None):
    points = np.array(points, float).reshape(-1, 2)
    components = SimpleNamespace(
        centre=points, layer=np.zeros(len(points), int) if layers is None else np.array(layers)
    )
    return sorted(map(sorted, voronoi_neighbors(components).tolist()))


@settings(max_examples=30)
@given(st.integers(0, 1000), st.integers(4, 25))
def test_neighbors_are_those_of_an_independent_voronoi_diagram(seed, count):
    points = np.random.default_rng(seed).uniform(0, 500, (count, 2))
    assert neighbors(points) == sorted(map(sorted, Voronoi(points).ridge_points.tolist()))


@pytest.mark.parametrize("count", [0, 1, 2, 3, 9])
@pytest.mark.parametrize("step", [(10, 0), (0, 10), (7, 7)])
def test_a_perfectly_straight_row_is_a_chain(count, step):
    assert neighbors(np.outer(np.arange(count), step)) == [[index, index + 1] for index in range(count - 1)]


def test_layers_stay_apart_and_coincident_centres_do_no_harm():
    assert neighbors([[0, 0], [1, 0], [5, 0], [6, 0]], [0, 3, 0, 3]) == [[0, 2], [1, 3]]
    assert len(neighbors([[0, 0], [0, 0], [5, 0]])) == 1


def test_a_hub_keeps_only_its_nearest():
    angles = np.linspace(0, 2 * np.pi, 200, endpoint=False)
    edges = neighbors([[0, 0], *(500 * np.column_stack([np.cos(angles), np.sin(angles)]))])
    assert np.bincount(np.ravel(edges))[0] == MOST_NEIGHBORS
