"""The reason that is given for each way of being dropped."""

import numpy as np
import pytest

import triglyph
from tests.explain.pages import sign
from triglyph.explain.fates import Fate, Judge


@pytest.fixture(scope="module")
def trace():
    return triglyph.Detector().traces(sign())[0]


def test_an_area_has_the_score_of_its_line(trace):
    lines, accepted = triglyph.Detector().pipeline.decide(trace, 0.5)
    judge = Judge(trace)
    is_found = judge.fates(0.5, lines, accepted).of_areas == Fate.FOUND
    assert judge.area_scores[is_found].tolist() == [line.score for line in lines] != []


def test_the_reasons_of_a_model_that_keeps_whole_lines(trace):
    lines, accepted = triglyph.Detector().pipeline.decide(trace, 0.5)
    judge, first, nothing = Judge(trace), np.argmax(accepted), np.zeros_like(accepted)
    all_but_one = accepted & (np.arange(len(accepted)) != first)
    area = trace.candidates.components.area[first]
    for decision, of_component, of_area in (
        ((0.5, [], all_but_one), Fate.TRIMMED, Fate.FOUND),
        ((0.5, [], nothing), Fate.OVERLAPPED, Fate.OVERLAPPED),
        ((1.0, [], nothing), Fate.LOW_LINE, Fate.LOW_LINE),
        ((1.0, lines, nothing), Fate.ELSEWHERE, Fate.ELSEWHERE),
    ):
        fates = judge.fates(*decision)
        assert (fates.of_components[first], fates.of_areas[area]) == (of_component, of_area)


def test_a_blob_that_a_closing_found_is_not_called_dropped():
    (trace,) = triglyph.Detector("paper").traces(sign())
    components = trace.candidates.components
    holder, blob = components.members.T
    joined = np.argmax(np.bincount(holder) == 2)
    fates = Judge(trace).fates(0.5, [], np.arange(len(components)) == joined).of_components
    assert fates[joined] == Fate.UNCHAINED
    as_binarised = fates[components.layer == 0]
    assert np.flatnonzero(as_binarised != Fate.LOW).tolist() == sorted(blob[holder == joined])
    assert set(as_binarised) == {Fate.ELSEWHERE, Fate.LOW}
