"""From a band to a line, with an inspector that takes all that is dark for text."""

import numpy as np
import pytest

from tests.stages.neural.made_up import DARK_INSPECTOR, box, located
from triglyph.stages.neural.band_lines import band_lines
from triglyph.stages.neural.characters import find_characters

LEFTS = (40, 60, 80, 130, 150)  # of bars 12 px wide: a word of three, and one of two
AREAS = located((36, 20, 166, 52))


@pytest.fixture(scope="module")
def characters():
    image = np.full((72, 200, 3), 255, np.uint8)
    for left in LEFTS:
        image[24:48, left : left + 12] = 0
    return find_characters(image, AREAS, DARK_INSPECTOR)


def test_each_bar_is_a_character_with_its_own_box_and_evidence(characters):
    assert characters.corners == pytest.approx(np.array([box(left, 24, left + 12, 48) for left in LEFTS]), abs=0.05)
    assert characters.pixels.tolist() == [12 * 24] * 5
    assert characters.centre[:, 0] == pytest.approx(np.add(LEFTS, 6))
    assert characters.evidence.log_elongation == pytest.approx(np.log(130 / 32))
    assert (characters.evidence.space_after[:4] > 0).tolist() == [False, False, True, False]


def test_a_band_without_ink_still_has_one_character():
    assert len(find_characters(np.full((72, 200, 3), 255, np.uint8), AREAS, DARK_INSPECTOR)) == 1


def test_a_line_passes_by_its_mean_and_is_parted_at_spaces(characters):
    scores = np.array([0.9, 0.9, 0.1, 0.9, 0.2])
    (line,), accepted = band_lines(AREAS, characters, scores, 0.5)
    assert (line.score, line.word_starts, accepted.all()) == (pytest.approx(0.6), (0, 3), True)
    assert band_lines(AREAS, characters, scores, 0.7)[0] == []
