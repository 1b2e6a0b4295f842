import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components

from triglyph.geometry.groups import connected_groups


@given(st.lists(st.tuples(st.integers(0, 19), st.integers(0, 19)), max_size=30))
def test_groups_match_scipys(pairs):
    links, matrix = np.array(pairs, int).reshape(-1, 2), np.zeros((20, 20))
    matrix[tuple(links.T)] = 1
    assert connected_groups(20, links).tolist() == connected_components(matrix, directed=False)[1].tolist()
