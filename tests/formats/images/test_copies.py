import io
import weakref

import cv2
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image, ImageCms, ImageSequence

from tests.formats.images.pictures import COLOURED, EXACT_FORMS, GREY, TRANSPARENT_FORMS, saved, with_bits
from triglyph.errors import ImageError
from triglyph.formats.images import kinds, read_image, read_pages
from triglyph.formats.images.copies import open_sheets, write_sheets
from triglyph.formats.images.png import encode_png
from triglyph.formats.images.sheets import Sheet

ANIMATED = [".gif", ".png", ".webp"]
COLOURS = np.uint8([[0, 0, 0, 0], [255, 0, 0, 255], [0, 0, 255, 255], [255, 255, 255, 255]])


def sheet(samples, **facts):
    return Sheet(read_image(samples), samples, **facts)


def copy(source, path):
    with open_sheets(source, flatten=False) as (_, count, sheets):
        write_sheets(sheets, count, path)
    return path


def played(path):
    """A picture for each ten milliseconds, with nothing under its clear pixels."""
    pictures = []
    with Image.open(path) as image:
        for frame in ImageSequence.Iterator(image):
            pixels = np.array(frame.convert("RGBA"))
            pictures += [pixels * (pixels[..., 3:] > 0)] * round(frame.info["duration"] / 10)
    return pictures


@pytest.mark.parametrize("suffix", [".png", ".tif"])
@pytest.mark.parametrize("form", EXACT_FORMS | TRANSPARENT_FORMS)
def test_a_copy_shows_what_the_detector_saw(tmp_path, form, suffix):
    source = (EXACT_FORMS | TRANSPARENT_FORMS)[form]()
    assert np.array_equal(read_image(copy(source, tmp_path / f"a{suffix}")), read_image(source))


def test_12_bit_colour_with_alpha_keeps_its_brightness(tmp_path):
    samples = np.dstack([with_bits(COLOURED[..., ::-1], 12), with_bits(GREY, 16)])
    path = copy(cv2.imencode(".png", samples)[1].tobytes(), tmp_path / "a.png")
    assert np.array_equal(Image.open(path), np.dstack([COLOURED, GREY]))


@pytest.mark.parametrize("blend", [0, 1])
def test_an_apngs_hidden_image_is_neither_a_page_nor_under_one(tmp_path, blend):
    frames = [np.zeros((8, 8, 4), np.uint8) for _ in range(2)]
    frames[0][:4], frames[1][:6] = COLOURS[2], COLOURS[2]
    hidden = Image.new("RGBA", (8, 8), "red")
    options = {"default_image": True, "append_images": list(map(Image.fromarray, frames)), "duration": 10}
    file = saved(hidden, "PNG", save_all=True, blend=blend, **options)
    assert len(list(read_pages(file))) == 2
    assert np.array_equal(played(copy(file, tmp_path / "a.png")), frames)


@pytest.mark.parametrize("suffix", ANIMATED)
@settings(max_examples=25, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.booleans(), st.lists(st.tuples(*[st.integers(0, 8)] * 4, st.integers(0, 3), st.integers(1, 3)), min_size=1))
def test_an_animation_plays_as_it_was_given(tmp_path, suffix, has_alpha, changes):
    canvas, sheets, expected = np.full((7, 9), 3 * (not has_alpha)), [], []
    for top, bottom, left, right, colour, ticks in [(0, 1, 0, 1, 1, 1), (6, 7, 8, 9, 2, 1), *changes]:
        canvas[top:bottom, left:right] = colour if has_alpha else colour or 3
        sheets.append(sheet(COLOURS[canvas][..., : 3 + has_alpha], duration=10 * ticks))
        expected += [COLOURS[canvas]] * ticks
    write_sheets(sheets, len(sheets), tmp_path / f"a{suffix}")
    assert np.array_equal(played(tmp_path / f"a{suffix}"), expected)


@pytest.mark.parametrize("suffix", [*ANIMATED, ".tif", ".pdf"])
def test_frames_are_let_go_as_they_are_written(tmp_path, suffix):
    frames, most = [], 0

    def sheets():
        nonlocal most
        for level in range(30):
            frames.append(weakref.ref(pixels := np.full((8, 8, 3), 8 * level, np.uint8)))
            most = max(most, sum(frame() is not None for frame in frames))
            yield Sheet(pixels, pixels)

    write_sheets(sheets(), 30, tmp_path / f"a{suffix}")
    assert most <= 5
    assert len(list(read_pages(tmp_path / f"a{suffix}"))) == 30


@pytest.mark.parametrize("suffix", ANIMATED)
@pytest.mark.parametrize(("loop", "plays"), [({}, 1), ({"loop": 0}, 0), ({"loop": 2}, 3)])
def test_a_gif_is_played_as_often_in_any_kind(tmp_path, suffix, loop, plays):
    gif = saved(GREY, "GIF", save_all=True, append_images=[Image.fromarray(~GREY)], **loop)
    with open_sheets(copy(gif, tmp_path / f"a{suffix}"), flatten=False) as (_, _, sheets):
        assert next(sheets).plays == plays


@pytest.mark.parametrize("suffix", ANIMATED)
def test_a_long_pause_keeps_its_length(tmp_path, suffix):
    write_sheets([sheet(COLOURED, duration=400_000)] * 3, 3, tmp_path / f"a{suffix}")
    assert len(played(tmp_path / f"a{suffix}")) == 120_000


@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize("suffix", [".png", ".webp", ".tif"])
def test_the_colour_profile_is_kept(tmp_path, suffix, count):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    write_sheets([sheet(it, profile=profile) for it in (COLOURED, ~COLOURED)[:count]], count, tmp_path / f"a{suffix}")
    with Image.open(copy(tmp_path / f"a{suffix}", tmp_path / f"b{suffix}")) as image:
        assert image.info["icc_profile"] == profile


def test_pages_that_differ_cannot_be_an_animation(tmp_path):
    with pytest.raises(ImageError, match="different sizes"):
        write_sheets([sheet(COLOURED), sheet(COLOURED[1:])], 2, tmp_path / "a.gif")


@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize("kind", kinds.LONGEST_SIDES)
def test_the_longest_side_is_written_and_a_longer_one_refused(tmp_path, kind, count):
    longest, path = kinds.LONGEST_SIDES[kind], tmp_path / f"a{kinds.KINDS[kind][0]}"
    count = 1 if kind == "JPEG" else count
    for shape in ((1, longest + 1, 3), (longest + 1, 1, 3)):
        with pytest.raises(ImageError, match=f"at most {longest:,} pixels"):
            write_sheets([sheet(np.zeros(shape, np.uint8))] * count, count, path)
    assert not list(tmp_path.iterdir())
    write_sheets([sheet(np.zeros((1, longest, 3), np.uint8))] * count, count, path)
    assert next(read_pages(path)).shape == (1, longest, 3)


def test_a_mask_too_wide_for_png_is_refused():
    assert Image.open(io.BytesIO(encode_png(np.zeros((1, 10**6), bool)))).width == 10**6
    with pytest.raises(ImageError, match="at most"):
        encode_png(np.zeros((1, 10**6 + 1), bool))


@pytest.mark.parametrize("suffix", [".tif", ".webp"])
def test_a_file_past_its_kinds_length_is_refused(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(kinds, "MAX_32_BIT_BYTES", 1000)
    with pytest.raises(ImageError, match="4 GB"):
        write_sheets([sheet(COLOURED), sheet(~COLOURED)], 2, tmp_path / f"a{suffix}")


def test_a_missing_source_is_named(tmp_path):
    with pytest.raises(ImageError, match=r"gone\.png: No such file"):
        copy(tmp_path / "gone.png", tmp_path / "a.png")
