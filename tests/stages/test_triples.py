from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from triglyph.stages.components import no_components
from triglyph.stages.features import measure
from triglyph.stages.triples import chains


@given(st.sets(st.sampled_from(list(combinations(range(7), 2)))))
def test_chains_are_all_pairs_of_edges_that_meet(edges):
    expected = [
        (min(ends), middle, max(ends))
        for first, second in combinations(map(set, edges), 2)
        for middle in first & second
        for ends in [first ^ second]
    ]
    found = chains(np.array(sorted(edges), int).reshape(-1, 2))
    assert sorted((min(a, c), b, max(a, c)) for a, b, c in found.tolist()) == sorted(expected)


@given(st.permutations([0, 1, 2]), st.floats(0.1, 50), st.floats(0, 6.3))
def test_the_papers_features_ignore_order_scale_and_angle(order, scale, angle):
    centre = np.outer([0, 10, 30], [np.cos(angle), np.sin(angle)]) * scale
    sides, pixels = np.full(3, 10 * scale), np.array([20, 40, 60]) * scale**2
    components = replace(no_components(), centre=centre, pixels=pixels, width=sides, height=sides)
    features = measure(components, np.array([order]), ["spacing_ratio", "area_ratio", "density", "log_area_ratio"])
    assert features[0] == pytest.approx([0.5, 3, 0.4, np.log(3)], rel=1e-2)
