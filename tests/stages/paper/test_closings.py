import cv2
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from triglyph.stages.paper.closings import ELEMENTS, close_binary


def test_a_dot_joins_its_stem_only_in_a_tall_enough_closing():
    owners = np.zeros((40, 30), np.int32)
    owners[0:4, 10:14] = owners[9:30, 10:14] = 6
    components = close_binary(owners)
    assert [ELEMENTS[layer] for layer in components.layer[2:]] == [(7, 1), (7, 7), (15, 1), (15, 15)]
    assert components.members[:4].tolist() == [[0, 0], [1, 1], [2, 0], [2, 1]]
    assert components.corners[2].tolist() == [[10, 0], [14, 0], [14, 30], [10, 30]]
    assert (components.pixels[2], components.centre[2].tolist(), components.area[2]) == (120, [12, 15], 5)


@settings(max_examples=25)
@given(st.integers(0, 1000), st.sampled_from([0, 0.003, 0.05, 0.4, 1]))
def test_runs_rebuild_the_ink_and_each_layer_holds_each_blob_once(seed, density):
    ink = np.random.default_rng(seed).random((37, 51)) < density
    components = close_binary(ink.astype(np.int32))
    rebuilt, blobs = np.zeros_like(ink), cv2.connectedComponents(ink.view(np.uint8))[0] - 1
    for row, start, stop, blob in zip(*components.runs, strict=True):
        rebuilt[row, start:stop] = True
        holders = components.corners[components.members[components.members[:, 1] == blob, 0]]
        assert (holders[:, 0] <= (start, row)).all() and (holders[:, 2] >= (stop, row + 1)).all()
    assert np.array_equal(rebuilt, ink)
    holder, blob = components.members.T
    for layer in np.unique(components.layer):
        assert sorted(blob[components.layer[holder] == layer]) == list(range(blobs))
