"""Edge clustering with its binarisation: together they are the paper's first stage."""

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from triglyph.evaluation.strokes import count_components
from triglyph.stages.paper.area_threshold import binarize_areas
from triglyph.stages.paper.edge_clusters import cluster_edges


def lettering(angle=0):
    canvas = Image.new("L", (420, 420))
    ImageDraw.Draw(canvas).text((210, 210), "BOARD GAMES", 255, ImageFont.load_default(52), "mm")
    return np.array(canvas.rotate(angle, Image.Resampling.BICUBIC))


def painted(alpha, ink, ground):
    return np.array(ground + alpha[..., None] / 255 * np.subtract(ink, ground), np.uint8)


def first_stage(image, alpha):
    counts = count_components((alpha > 127) * np.uint8(255), binarize_areas(image, cluster_edges(image)) > 0)
    return counts.found, counts.detected


@pytest.mark.parametrize("angle", [0, 35, 90])
@pytest.mark.parametrize(
    ("ink", "ground"),
    [
        ((0, 0, 0), (255, 255, 255)),
        ((250, 250, 250), (20, 30, 90)),
        ((200, 60, 60), (60, 131, 60)),
        ((120,) * 3, (140,) * 3),
    ],
    ids=["dark", "light", "same brightness", "faint"],
)
def test_every_letter_is_kept_once_and_its_holes_are_not(ink, ground, angle):
    alpha = lettering(angle)
    assert first_stage(painted(alpha, ink, ground), alpha) == (10, 10)


def test_the_threshold_follows_uneven_light():
    alpha = lettering()
    lit = painted(alpha, (110,) * 3, (250,) * 3) * np.linspace(0.3, 1, 420)[:, None]
    assert first_stage(lit.astype(np.uint8), alpha) == (10, 10)


def test_letters_are_kept_rather_than_the_plate_they_are_cut_from():
    alpha = lettering()
    plate = cv2.rectangle(np.zeros_like(alpha), (10, 175), (410, 245), 255, -1)
    assert first_stage(painted(plate - alpha, (0, 0, 0), (255, 255, 255)), alpha) == (10, 10)


@pytest.mark.parametrize("shape", [(1, 1), (1, 40), (3, 2), (200, 200)])
def test_blank_and_noise_hold_no_ink(shape):
    for image in np.zeros((*shape, 3), np.uint8), np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8):
        assert not binarize_areas(image, cluster_edges(image)).any()
