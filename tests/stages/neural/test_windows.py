import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from triglyph.stages.neural.detail import BLOCK, has_detail, measure_contrast
from triglyph.stages.neural.windows import CUT_MARGIN, TILE, cost_of, tiles_of, windows_over

BOXES = st.lists(
    st.tuples(st.integers(0, 299), st.integers(0, 399), st.integers(1, 300), st.integers(1, 9)), max_size=12
)


@given(BOXES, st.booleans(), st.sampled_from([2.5, 5, 5.3, 8]))
def test_each_wanted_block_is_answered_for_once(boxes, is_framed, block):
    wanted = np.zeros((300, 400), bool)
    for number, (top, left, long, short) in enumerate(boxes):
        down, across = (long, short) if number % 2 else (short, long)
        wanted[top : top + down, left : left + across] = True
    wanted[[0, -1]] = wanted[:, [0, -1]] = is_framed
    answered = np.zeros((int(300 * block) - 1, int(400 * block) - 1), np.uint8)
    for window in windows_over(wanted, (block, block), answered.shape, 4):
        for rows, columns in tiles_of(window, 32):
            answered[rows.start : rows.stop, columns.start : columns.stop] += 1
            for span, size in zip((rows, columns), answered.shape, strict=True):
                assert 0 <= span.seen_start <= span.start < span.stop <= span.seen_stop <= size
                assert span.start % 4 == span.seen_start % 4 == 0
                assert span.seen_stop - span.seen_start <= TILE + 3 * CUT_MARGIN
    rows, columns = (np.argwhere(wanted) * block).astype(int).T
    assert answered.max() <= 1 and answered[rows, columns].all()


def test_a_frame_round_a_blank_page_costs_less_than_the_page():
    wanted = np.ones((600, 600), bool)
    whole = cost_of(wanted, 5)
    wanted[2:-2, 2:-2] = False
    assert cost_of(wanted, 5) < 0.3 * whole


@given(st.integers(0, 44), st.integers(0, 60), st.integers(0, 2))
def test_a_mark_is_detail_wherever_it_lies(top, left, channel):
    image = np.full((50, 67, 3), 200, np.uint8)
    image[top : top + 6, left : left + 2, channel] = 150
    places = BLOCK * (np.argwhere(has_detail(measure_contrast(image))) + 0.5)
    assert len(places) and np.abs(places - (top + 3, left + 1)).max() < 1.5 * BLOCK


def test_rules_shading_and_grain_are_blank():
    image = np.add.outer(np.arange(100, 164), np.arange(80))[..., None].repeat(3, axis=2).astype(np.uint8)
    image[43, 45] -= 20
    image[20] = 0
    assert not has_detail(measure_contrast(image)).any()
