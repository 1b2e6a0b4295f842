import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from triglyph.evaluation import CharacterCounts, CharacterTargets, count_characters
from triglyph.formats.fields import box_corners as box
from triglyph.labelled import Region

# Two rows, with characters 20 pixels square.
WORDS = [Region(box(0, 0, 100, 20), "hello"), Region(box(120, 0, 180, 20), "you"), Region(box(0, 24, 100, 44), "again")]
IGNORED = Region(box(0, 100, 100, 120), "###", ignore=True)


@pytest.mark.parametrize(
    ("detections", "found", "false", "whole"),
    [
        pytest.param([], 0, 0, 0, id="nothing"),
        pytest.param([word.points for word in WORDS], 13, 0, 3, id="words"),
        pytest.param([box(0, 0, 180, 20), box(0, 24, 100, 44)], 13, 0, 3, id="lines"),
        pytest.param([box(0, 0, 40, 20), box(40, 0, 100, 20)], 5, 0, 0, id="shredded"),
        pytest.param([box(0, 0, 100, 44)], 10, 0, 0, id="rows merged"),
        pytest.param([box(0, 0, 100, 20)] * 2, 5, 5, 1, id="doubled"),
        pytest.param([box(0, 200, 60, 220)], 0, 3, 0, id="false"),
        pytest.param([box(0, 200, 900, 220)], 0, 10, 0, id="long and false"),
        pytest.param([box(0, 8, 100, 12)], 0, 10, 0, id="too thin"),
        pytest.param([box(0, -9, 100, 53)], 0, 2, 0, id="too thick"),
        pytest.param([box(0, 24, 400, 44)], 0, 10, 0, id="mostly off the text"),
        pytest.param([box(0, 100, 150, 120)], 0, 0, 0, id="ignored"),
        pytest.param([box(5, 10, 90, 10), np.zeros((1, 2))], 0, 0, 0, id="no area"),
    ],
)
def test_rules(detections, found, false, whole):
    assert count_characters([*WORDS, IGNORED], detections) == CharacterCounts(found, 13, found, found + false, whole, 3)


def test_a_region_without_text_holds_the_characters_that_fit():
    assert count_characters([Region(box(0, 0, 20, 140))], []).labelled == 7


def test_counts_add_up():
    total = count_characters(WORDS, [WORDS[0].points]) + count_characters([], [box(0, 0, 100, 20)])
    assert (total.precision, total.recall, total.whole) == (0.5, 5 / 13, 1 / 3)
    assert total.f == pytest.approx(10 / 23)


@given(sweep=st.floats(0.5, 3.5), rungs=st.integers(5, 9), start=st.integers(0, 17), step=st.sampled_from([1, -1]))
def test_points_follow_an_arc_however_its_outline_is_listed(sweep, rungs, start, step):
    angles = np.linspace(0, sweep, rungs)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    outline = np.roll(np.concatenate([220 * directions, 200 * directions[::-1]]), start, axis=0)[::step]
    targets = CharacterTargets([Region(outline, "abcdefgh")])
    assert targets.count([outline]) == CharacterCounts(8, 8, 8, 8, 1, 1)
    turns = sorted(np.arctan2(point.y, point.x) % (2 * np.pi) for point in targets.points)
    assert turns == pytest.approx((np.arange(8) + 0.5) / 8 * sweep, abs=0.03)
