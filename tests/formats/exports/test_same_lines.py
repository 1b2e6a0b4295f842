"""The forms of `pictures`, through the real detector."""

import numpy as np
import pytest

from tests.formats.images.pictures import EXACT_FORMS, LOSSY_FORMS, RGB, TRANSPARENT_FORMS, ink
from triglyph.detector import Detector


@pytest.fixture(scope="module")
def detector():
    return Detector()


def assert_both_rows_found(result):
    assert len(result.lines) == 2
    for row, line in enumerate(result.lines):
        ys, xs = np.nonzero(ink([row]))
        assert line.box == pytest.approx((xs.min(), ys.min(), xs.max(), ys.max()), abs=16)
    strokes = ink() > 127
    assert (result.mask & strokes).sum() / (result.mask | strokes).sum() > 0.6


@pytest.mark.parametrize("form", EXACT_FORMS | LOSSY_FORMS)
def test_the_same_picture_gives_the_same_lines(detector, form):
    result = detector.detect((EXACT_FORMS | LOSSY_FORMS)[form]())
    assert_both_rows_found(result)
    for line, expected in zip(result.lines, detector.detect(RGB).lines, strict=True):
        assert line.box == pytest.approx(expected.box, abs=0 if form in EXACT_FORMS else 4)


@pytest.mark.parametrize("form", TRANSPARENT_FORMS)
def test_transparency_never_hides_text(detector, form):
    assert_both_rows_found(detector.detect(TRANSPARENT_FORMS[form]()))
