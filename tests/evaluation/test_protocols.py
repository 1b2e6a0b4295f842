from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from triglyph import evaluation
from triglyph.evaluation import Counts, Mean, Prediction, Scores, score_image
from triglyph.formats.fields import box_corners as box
from triglyph.labelled import Region

WORDS = [box(0, 0, 100, 20), box(110, 0, 210, 20)]
LINE = box(0, 0, 210, 20)
REGIONS = [*map(Region, WORDS), Region(box(0, 100, 100, 120), ignore=True)]
POLYGONS = st.lists(st.integers(3, 7).flatmap(lambda n: arrays(float, (n, 2), elements=st.integers(0, 30))), max_size=4)


@pytest.mark.parametrize(
    ("detections", "deteval", "iou"),
    [
        pytest.param(WORDS, (2, 2, 2, 2), (2, 2, 2, 2), id="exact"),
        pytest.param([LINE], (2, 2, 1, 1), (0, 2, 0, 1), id="merged"),
        pytest.param([box(0, 0, 50, 20), box(50, 0, 100, 20)], (0.8, 2, 1.6, 2), (0, 2, 0, 2), id="split"),
        pytest.param([box(0, 0, 70, 20)], (0, 2, 0, 1), (1, 2, 1, 1), id="short"),
        pytest.param([box(0, 0, 100, 45)], (1, 2, 1, 1), (0, 2, 0, 1), id="loose"),
        pytest.param([WORDS[0]] * 2, (0.8, 2, 1.6, 2), (1, 2, 1, 2), id="doubled"),
        pytest.param([box(55, 100, 155, 120)], (0, 2, 0, 0), (0, 2, 0, 1), id="45% ignored"),
        pytest.param([box(40, 100, 140, 120)], (0, 2, 0, 0), (0, 2, 0, 0), id="60% ignored"),
    ],
)
def test_box_protocols(detections, deteval, iou):
    assert astuple(evaluation.count_deteval(REGIONS, detections)) == pytest.approx(deteval)
    assert astuple(evaluation.count_iou(REGIONS, detections)) == iou


def test_one_detection_matches_one_region():
    assert evaluation.count_matches([WORDS[0]] * 2, [WORDS[0][::-1]]) == Counts(1, 2, 1, 1)


@given(POLYGONS, POLYGONS, st.integers(0, 4))
def test_rates_are_bounded_for_any_polygons(labelled, detected, ignored):
    regions = [Region(points, ignore=index == ignored) for index, points in enumerate(labelled)]
    scores = score_image(regions, Prediction(detected))
    for counts in (scores.characters, scores.deteval, scores.iou):
        assert 0 <= counts.found <= counts.labelled and 0 <= counts.correct <= counts.detected


def test_strokes_and_components():
    truth, mask = np.zeros((10, 60), np.uint8), np.zeros((10, 60), bool)
    truth[:, 0:4] = truth[:, 10:14] = truth[:, 20:24] = 255
    truth[:, 40:50] = 128
    mask[:, 0:3] = mask[:, 10] = mask[:, 30] = mask[:, 42:45] = True  # a match, a sliver, a false and an unknown one
    assert evaluation.stroke_iou(truth, mask) == Mean(40 / 130, 1)
    assert evaluation.count_components(truth, mask) == Counts(1, 3, 1, 3)
    assert evaluation.stroke_iou(truth * 0, mask).value is None
    assert evaluation.count_components(truth * 0, mask & False) == Counts()


def test_the_unit_chooses_the_boxes():
    prediction = Prediction([LINE], WORDS)
    assert [score_image(REGIONS, prediction, unit=unit).iou.f for unit in ("words", "lines")] == [1, 0]


def test_a_textless_set_has_only_its_clean_share():
    total = sum((score_image([], Prediction(found)) for found in ([], [], [], [LINE])), Scores())
    assert total.summary() == {"images": 4, "clean_images": 75}


@pytest.mark.parametrize(
    ("text", "length", "unit"),
    [
        ("international", 200, "words"),
        ("way out", 60, "lines"),
        ("", 60, "words"),
        ("", 200, "lines"),
        ("安全出口请勿停留", 160, "lines"),
    ],
)
def test_labelled_unit(text, length, unit):
    assert evaluation.labelled_unit([Region(box(0, 0, length, 20), text)]) == unit
