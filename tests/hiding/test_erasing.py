from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image, ImageCms

import triglyph
from tests.lettering import ink, ink_of, written
from triglyph.hiding.footprint import footprint

ROWS = ("Filming in July, 2019.", "Call 555-0134 today")
RAMP = (np.mgrid[:200, :520].transpose(1, 2, 0) @ [[0.3, 0, 0.2], [0.1, 0.2, 0]] + (60, 70, 130)).astype(np.uint8)


def shadowed():
    shadow = np.roll(ink(*ROWS), (2, 2), (0, 1))[..., None]
    return written(*ROWS, ground=np.where(shadow, RAMP // 4, RAMP), fill="white")


def glowing():
    glow = cv2.GaussianBlur(ink(*ROWS).astype(np.float32), (0, 0), 2.5)[..., None]
    return written(*ROWS, ground=(RAMP + glow * (255 - RAMP)).astype(np.uint8))


@pytest.mark.parametrize(
    "image",
    [
        written(*ROWS, ground=RAMP),
        written(*ROWS, ground=RAMP, size=12, fill="white"),
        written("Big 42", ground=RAMP, size=120, fill="yellow"),
        written(*ROWS, ground=RAMP, fill="white", stroke_width=2, stroke_fill="black"),
        written("HEAVY 42", ground=RAMP, size=90, fill="white", stroke_width=3),
        written("Heavy 42", ground=RAMP, size=70, fill="white", stroke_width=9, stroke_fill="black"),
        shadowed(),
    ],
    ids=["plain", "small", "large", "outlined", "fat", "heavily outlined", "shadowed"],
)
def test_no_ghost_stays(image):
    before, erased, mask = image.copy(), triglyph.erase(image), triglyph.erase_mask(image)
    assert np.abs(erased.astype(int) - RAMP).max() <= 12
    assert np.array_equal(erased[~mask], before[~mask]) and np.array_equal(image, before)
    assert mask.sum() < 3 * (image != RAMP).any(axis=2).sum()


def test_a_glow_goes_with_its_text():
    before, after = (np.abs(image.astype(int) - RAMP).max(axis=2) for image in (glowing(), triglyph.erase(glowing())))
    assert after.max() <= 20 and (after > 6).sum() < 0.02 * (before > 6).sum()


def test_a_bubble_close_round_its_text_stays_whole():
    bubble = cv2.ellipse(np.full((200, 520, 3), 255, np.uint8), (165, 68), (195, 66), 0, 0, 360, (0, 0, 0), 2)
    assert np.abs(triglyph.erase(written(*ROWS, ground=bubble)).astype(int) - bubble).max() < 64


def test_a_footprint_needs_only_the_lines():
    image = written(*ROWS)
    result = triglyph.detect(image)
    mask = footprint(image, replace(result, lines=result.lines[:1], mask=np.ones_like(result.mask)))
    assert mask[ink(ROWS[0])].all() and not mask[ink("", ROWS[1])].any()


def test_a_match_or_a_region_leaves_the_rest():
    image = written(*ROWS)
    for options, gone in (
        ({"match": r"\d-\d"}, ink_of("555-0134", ROWS[1], 1)),
        ({"region": (0, 0, 520, 70)}, ink(ROWS[0])),
    ):
        erased, kept = triglyph.erase(image, **options), ink(*ROWS) & ~gone
        assert erased[gone].min() > 240 and np.array_equal(erased[kept], image[kept])


def test_transparency_depth_and_profile_are_kept(tmp_path):
    def erased(samples, **settings):
        Image.fromarray(samples).save(tmp_path / "in.png", **settings)
        triglyph.erase_file(tmp_path / "in.png", tmp_path / "out.png")
        with Image.open(tmp_path / "out.png") as image:
            return np.asarray(image), image.info

    grey, profile = written(*ROWS)[..., 0], ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    logo = np.dstack([0 * RAMP, 255 - grey])
    logo[170:] = (200, 0, 0, 128)
    samples, info = erased(logo, icc_profile=profile, dpi=(300, 300))
    assert samples[:170, :, 3].max() <= 12 and np.array_equal(samples[170:], logo[170:])
    assert info["icc_profile"] == profile and round(info["dpi"][0]) == 300
    samples, _ = erased(grey * np.uint16(201))
    assert samples.dtype == np.uint16 and samples.max() == 255 * 201 and samples.min() > 240 * 201


@pytest.mark.parametrize("size", [40, 64])
def test_a_black_outline_goes_from_a_dark_grainy_ground(size):
    grain = cv2.GaussianBlur(np.random.default_rng(0).normal(45, 30, (200, 520)), (0, 0), 1)
    ground = np.dstack([grain.clip(0, 255).astype(np.uint8)] * 3)
    image = written("ON MONDAY", ground=ground, size=size, fill="white", stroke_width=3, stroke_fill="black")
    assert triglyph.erase_mask(image)[np.abs(image.astype(int) - ground).max(axis=2) > 20].mean() > 0.995


def test_very_large_text_goes_without_seams():
    image = written("Open 24", size=420, shape=(620, 1800), ground="navy", fill="yellow")
    assert np.abs(triglyph.erase(image).astype(int) - image[0, 0]).max() <= 12


def test_a_drawing_that_a_line_overlaps_is_spared():
    rules = np.full((200, 520, 3), 255, np.uint8)
    for x in range(250, 400, 18):
        cv2.line(rules, (x, 0), (x + 40, 199), (0, 0, 0), 2, cv2.LINE_AA)
    image = written("Good morning", ground=rules)
    result = triglyph.detect(image)
    too_long = replace(result.lines[0], polygon=np.array([(28, 26), (330, 26), (330, 60), (28, 60)], np.float32))
    mask = footprint(image, replace(result, lines=[too_long]))
    assert mask[ink("Good morning")].all() and not mask[rules[..., 0] < 128].any()
