"""The locator's targets, given back as its answer, must yield the labelled bands."""

import numpy as np
import shapely
from hypothesis import given
from hypothesis import strategies as st

from triglyph.adaptation.targets import Targets, draw_targets, make_example
from triglyph.labelled import Region
from triglyph.stages.neural import maps
from triglyph.stages.neural.cores import Look, follow_cores

SIDE = 320


def perfect_look(polygons):
    example = make_example(np.zeros((SIDE, SIDE, 3), np.uint8), [Region(polygon) for polygon in polygons])
    stacked = draw_targets(example, np.eye(2, 3), SIDE)
    targets = Targets(
        *stacked.reshape(-1, SIDE // 4, 2, SIDE // 4, 2).swapaxes(2, 3).reshape(-1, SIDE // 4, SIDE // 4, 4)
    )
    values = np.zeros((SIDE // 4, SIDE // 4, maps.CHANNEL_MULTIPLE))
    values[..., :4] = 10 * targets.core - 5
    for channel, target in enumerate(targets[-3:], maps.LOG_HEIGHT):
        values[..., channel] = maps.GEOMETRY_GAIN * (target * targets.core).sum(2) / (targets.core.sum(2) + 1e-6)
    return Look((values / maps.ANSWER_STEP + maps.ANSWER_ZERO).round().astype(np.uint8), 1.0, 1.0)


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
    areas = follow_cores(perfect_look([polygon]))
    longest = int(areas.length.argmax())
    assert overlap(areas.polygon(longest), polygon) > 0.75
    assert areas.length.sum() < 1.2 * areas.length[longest]


def test_touching_rows_stay_apart():
    rows = [band(12, offset=12 * row) for row in range(4)]
    areas = follow_cores(perfect_look(rows))
    found = sorted(map(areas.polygon, range(len(areas))), key=lambda polygon: polygon[0, 1])
    assert [overlap(*pair) > 0.8 for pair in zip(found, rows, strict=True)] == [True] * 4
