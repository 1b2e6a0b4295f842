"""Images of awkward shape and size."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import triglyph
from tests.lettering import holders, iou, page, write


@pytest.mark.parametrize("size", [14, 32, 90, 300])
@pytest.mark.parametrize("colours", [("white", "black"), ("darkblue", "white")])
def test_a_word_cropped_tight(size, colours):
    image = page(6 * size, 2 * size, colours[0])
    image = image.crop(write(image, (10, 5), "Invoice", size, colours[1]))
    result, grey = triglyph.detect(image), np.asarray(image.convert("L"), int)
    assert len(result.lines) == 1
    assert iou(result.mask, np.abs(grey - grey[0, 0]) > np.ptp(grey) / 2) > 0.7
    assert holders(result, (size / 8, 0, *image.size)) == [0]


def test_a_long_thin_strip():
    image = page(2000, 24)
    box = write(image, (4, 2), "Markets open higher as rates hold steady " * 6 + "today", 16)
    result = triglyph.detect(image)
    assert len(result.lines) == 1
    assert holders(result, box) == [0]


@pytest.mark.parametrize(("ground", "ink"), [(250, 232), (20, 36), (128, 112)])
def test_faint_text(ground, ink):
    image = page(480, 200, (ground,) * 3)
    box = write(image, (40, 70), "Barely printed", 34, (ink,) * 3)
    assert holders(triglyph.detect(image), box) == [0]


def test_text_touching_each_border():
    image = page(640, 480)
    places = {"lt": (0, 0), "rt": (640, 0), "lb": (0, 480), "rb": (640, 480)}
    boxes = [write(image, place, "Corner shop", 24, anchor=anchor) for anchor, place in places.items()]
    result = triglyph.detect(image)
    assert [holders(result, box) for box in boxes] == [[0], [1], [2], [3]]
    assert all((line.polygon >= 0).all() and (line.polygon <= image.size).all() for line in result.lines)


@pytest.mark.parametrize("letter", ["R", "5", "G"])
@pytest.mark.parametrize("side", [200, 1500])
def test_one_letter_that_fills_the_frame(letter, side):
    image = page(side, side)
    write(image, (side / 2, side / 2), letter, 1.2 * side, anchor="mm")
    result = triglyph.detect(image)
    assert len(result.lines) == 1
    assert iou(result.mask, np.asarray(image.convert("L")) < 128) > 0.85


def test_small_text_across_tile_borders_is_found_once():
    image = page(3840, 2160)
    places = [(1750 + 14 * step, 700 + 31 * step) for step in range(24)]
    boxes = [write(image, place, "Small print that straddles a seam", 12) for place in places]
    result = triglyph.detect(image)
    assert [holders(result, box) for box in boxes] == [[index] for index in range(24)]
    assert len(result.lines) == 24


@given(st.integers(1, 700), st.integers(1, 700), st.integers(0, 255))
def test_a_blank_image_is_empty(height, width, shade):
    result = triglyph.detect(np.full((height, width, 3), shade, np.uint8))
    assert not result.lines
    assert result.mask.shape == (height, width)
    assert not result.mask.any()


@pytest.mark.parametrize("shape", [(1, 1), (1, 5000), (5000, 1), (2, 700_000), (3, 3)])
def test_slivers_are_empty(shape):
    assert not triglyph.detect(np.zeros(shape, np.uint8)).lines


def patterns():
    y, x = np.indices((480, 640))
    yield np.random.default_rng(0).integers(0, 256, (480, 640, 3), np.uint8)
    for period in (1, 4, 16):
        yield (x // period + y // period) % 2 == 0
    yield np.sin((x + y) / 1.5) + np.sin((x - y) / 1.5) > x / 320 - 1


@pytest.mark.parametrize("pattern", list(patterns()))
def test_noise_checkerboards_and_halftones_are_not_text(pattern):
    assert not triglyph.detect(pattern).lines
