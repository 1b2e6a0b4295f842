from dataclasses import replace

import numpy as np
import pytest

from tests.lettering import holders, page, write
from tests.stages.neural.made_up import located
from triglyph import Detector, load_model
from triglyph.stages.neural.locate import locate
from triglyph.stages.neural.probes import are_lines

LOCATOR = load_model("default").preset.locator


def large_print(size):
    image = page(2400, 1600)
    rows = range(80, 1200, 2 * size)
    return image, [write(image, (120, top), "Boats depart hourly from the north quay", size) for top in rows]


@pytest.mark.parametrize(("size", "share"), [(50, 0.35), (100, 0.2)])
def test_large_print_is_searched_at_a_small_scale(size, share):
    counted, seen = replace(LOCATOR), []
    vars(counted)["run"] = lambda pixels: seen.append(pixels.size) or LOCATOR.run(pixels)
    image, boxes = large_print(size)
    assert len(locate(np.array(image), counted)) >= len(boxes)
    assert sum(seen) < share * np.array(image).size * LOCATOR.smallest_scale**2


@pytest.mark.parametrize("size", [50, 100])
def test_small_print_among_large_is_found(size):
    image, boxes = large_print(size)
    boxes.append(write(image, (300, boxes[1][3] + 12), "Except on public holidays", 15))
    boxes.append(write(image, (2250, 1540), "Page 37", 15))
    boxes.append(write(image, (900, 1500), "Printed on recycled paper", 22, (190, 190, 190)))
    boxes += [write(image, (2200, 200 + 22 * row), f"{4817 + 311 * row}", 18) for row in range(40)]
    result = Detector().detect(image)
    assert [len(holders(result, box)) for box in boxes] == [1] * len(boxes) == [1] * len(result.lines)


def test_a_block_of_small_rows_is_not_taken_for_a_line():
    image = page(700, 300)
    write(image, (40, 20), "Boats depart hourly from", 50)
    for row in range(3):
        write(image, (40, 180 + 20 * row), "Tickets are sold on board and at the kiosk beside the harbour office", 18)
    assert are_lines(np.array(image), located((40, 25, 600, 80), (40, 180, 600, 240)), LOCATOR).tolist() == [
        True,
        False,
    ]


@pytest.mark.parametrize("shape", [(1400, 1500), (256, 9000), (9000, 257)])
def test_a_blank_image_has_no_bands(shape):
    assert not len(locate(np.full((*shape, 3), 200, np.uint8), LOCATOR))


def test_print_on_a_busy_ground_is_searched_whole():
    image = np.array(large_print(100)[0])
    image -= np.minimum(image, np.random.default_rng(0).integers(0, 90, (*image.shape[:2], 1), np.uint8))
    bands = locate(image, LOCATOR)
    finest = bands.take(np.flatnonzero(bands.look == 0))
    assert finest.seen_height / finest.height == pytest.approx(LOCATOR.smallest_scale, abs=0.02)
