"""The locator's targets, given back as its answer, must yield the labelled bands."""

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from tests.stages.neural.made_up import maps_of, to_cells
from triglyph.adaptation.targets import Targets, draw_targets, make_example
from triglyph.labelled import Region
from triglyph.stages.neural.band_fitting import fit_bands
from triglyph.stages.neural.cores import follow_cores
from triglyph.stages.neural.looks import Look

SIDE = 320


def recovered(polygons):
    example = make_example(np.zeros((SIDE, SIDE, 3), np.uint8), [Region(polygon) for polygon in polygons])
    core, _, *geometry = Targets(*draw_targets(example, np.eye(2, 3), SIDE))
    log_height, cos, sin = (to_cells(it * core, 2).sum(2) / (to_cells(core, 2).sum(2) + 1e-6) for it in geometry)
    maps = maps_of(core, np.exp(log_height), np.arctan2(sin, cos) / 2)
    return fit_bands(follow_cores(maps, 0.6), Look(maps))


def band(height, angle=0.0, bend=1e-3, offset=0.0):
    turn, radius = np.linspace(-0.5, 0.5, 8) * bend, 200 / bend
    top, bottom = (1j * radius - 1j * (radius + side * height / 2) * np.exp(1j * turn) for side in (1, -1))
    points = (np.concatenate([top, bottom[::-1]]) + 1j * offset) * np.exp(1j * angle)
    return np.column_stack([points.real, points.imag]) + SIDE / 2


def overlap(first, second):
    first, second = shapely.Polygon(first), shapely.Polygon(second)
    return first.intersection(second).area / first.union(second).area


@given(st.floats(10, 40), st.floats(-1.5, 1.5), st.floats(1e-3, 2.5))
def test_a_band_is_recovered_at_any_height_angle_and_bend(height, angle, bend):
    polygon = band(height, angle, bend)
    areas = recovered([polygon])
    longest = int(areas.length.argmax())
    assert overlap(areas.polygon(longest), polygon) > 0.75
    assert areas.length.sum() < 1.2 * areas.length[longest]


def test_touching_rows_stay_apart():
    rows = [band(12, offset=12 * row) for row in range(4)]
    areas = recovered(rows)
    found = sorted(map(areas.polygon, range(len(areas))), key=lambda polygon: polygon[0, 1])
    assert [overlap(*pair) > 0.8 for pair in zip(found, rows, strict=True)] == [True] * 4


@pytest.mark.parametrize(("gap", "paths"), [(0, 1), (4, 1), (12, 2)])
def test_a_path_steps_over_a_short_gap_only(gap, paths):
    core = np.zeros((40, 160))
    core[18:23, 10:70] = core[18:23, 70 + gap : 150] = 1
    points, starts = follow_cores(maps_of(core, 20), 0.6)
    assert len(starts) - 1 == paths
    assert points["y"] == pytest.approx(41, abs=1.5) and points["height"] == pytest.approx(20, rel=0.02)


def test_a_blank_map_has_no_paths():
    assert follow_cores(maps_of(np.zeros((40, 40)), 20), 0.6).starts.tolist() == [0]
