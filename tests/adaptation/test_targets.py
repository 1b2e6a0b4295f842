import numpy as np

from tests.stages.neural.made_up import box
from triglyph.adaptation.targets import EXACT_END_WEIGHT, Targets, draw_targets, example_of_lines, make_example
from triglyph.geometry.bands import to_rungs
from triglyph.labelled import Region

IMAGE = np.zeros((200, 200, 3), np.uint8)
BOXES = [box(10, 40, 90, 60), box(100, 40, 180, 60)]  # half a height apart
ROW, GAP = 25, 47  # of the targets, which have half the image's size


def targets_of(example):
    return Targets(*draw_targets(example, np.eye(2, 3), 200))


def test_close_words_share_a_core_and_close_lines_do_not():
    words = targets_of(make_example(IMAGE, [Region(it, "word") for it in BOXES]))
    lines = targets_of(example_of_lines(IMAGE, [to_rungs(it) for it in BOXES], [], None))
    assert (words.core[ROW, GAP], lines.core[ROW, GAP]) == (1, 0)
    assert words.core[ROW, 25] == lines.core[ROW, 25] == 1


def test_exact_labels_weigh_the_ends_of_lines_more():
    lines = [to_rungs(it) for it in BOXES]
    usual, exact = (targets_of(example_of_lines(IMAGE, lines, [], None, exact=it)).core_weight for it in (False, True))
    assert (exact / usual)[ROW, [GAP, 25]].tolist() == [EXACT_END_WEIGHT, 1]
