from types import SimpleNamespace

import numpy as np
import pytest

from triglyph.video.subtitles import Judge
from triglyph.video.tracks import Edge, Track


def track(letters, sightings, edge):
    left, right = 320 - 15 * letters, 320 + 15 * letters
    polygon = np.array([(left, 300), (right, 300), (right, 330), (left, 330)])
    line = SimpleNamespace(polygon=polygon, score=1, character_polygons=[polygon] * letters)
    view = SimpleNamespace(line=line, box=(left, 300, right, 330), height=30, length=right - left, is_legible=True)
    return Track([view] * sightings, SimpleNamespace(light=230), 0, edge, 2, edge)


@pytest.mark.parametrize("sightings", [1, 2])
def test_a_lone_letter_that_comes_with_a_cut_must_be_found_twice(sightings):
    judge = Judge((640, 360), (0, 0, 640, 360))
    assert judge.proves(track(10, 2, Edge.SWITCH))
    assert judge.resembles(track(1, sightings, Edge.CUT)) == (sightings == 2)


def test_one_slanted_view_of_a_lone_character_does_not_rule_it_out():
    judge, level, slanted = Judge((640, 360), (0, 0, 640, 360)), track(1, 1, Edge.SWITCH), track(1, 1, Edge.SWITCH)
    slanted.view.line.polygon = np.array([(300, 315), (320, 295), (340, 315), (320, 335)])
    assert not judge.proves(slanted)
    slanted.views += level.views
    assert judge.proves(slanted)
