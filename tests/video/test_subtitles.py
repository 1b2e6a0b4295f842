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
