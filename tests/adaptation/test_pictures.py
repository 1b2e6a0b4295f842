import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont

from training.designs import LOCATOR
from triglyph import Detector, LabelError
from triglyph.adaptation import pictures
from triglyph.adaptation.ink import guess_mask
from triglyph.adaptation.pictures import WINDOW, clip_regions, cut_pictures, gather_pictures, vary_view, window_boxes
from triglyph.adaptation.rehearsal import rehearsal_pictures
from triglyph.adaptation.targets import make_example
from triglyph.adaptation.work import working
from triglyph.formats.masks import INK, UNKNOWN
from triglyph.labelled import LabelledImage, Region


def box(left, top, right, bottom, **fields):
    return Region(np.array([[left, top], [right, top], [right, bottom], [left, bottom]], float), **fields)


def lettered(size, places, ink="black", ground="white"):
    image, font = Image.new("RGB", size, ground), ImageFont.load_default(48)
    draw = ImageDraw.Draw(image)
    for place in places:
        draw.text(place, "HARBOUR", ink, font)
    return image, [box(*draw.textbbox(place, "HARBOUR", font)) for place in places]


@pytest.fixture(scope="module")
def pipeline():
    return Detector().pipeline


@given(st.integers(1, 20_000), st.integers(1, 20_000))
def test_windows_cover_an_image_and_are_scaled_as_it_is(height, width):
    left, top, right, bottom = np.array(window_boxes(height, width)).T
    assert ((right - left) * (bottom - top) <= WINDOW**2).all()
    assert LOCATOR.first_scale(bottom[0] - top[0], right[0] - left[0]) == LOCATOR.first_scale(height, width)
    for starts, stops, size in (
        (np.unique(left), np.unique(right), width),
        (np.unique(top), np.unique(bottom), height),
    ):
        assert starts[0] == 0 and stops[-1] == size and (starts[1:] <= stops[:-1]).all()


def test_a_window_keeps_long_parts_of_lines_and_ignores_stubs_and_slivers():
    regions = [
        box(110, 110, 150, 120, text="in"),
        box(0, 130, 900, 140),
        box(0, 150, 105, 160),
        box(110, 197, 190, 207),
    ]
    whole, long, stub, sliver = clip_regions([*regions, box(0, 0, 100, 100)], (100, 100, 200, 200))
    assert whole.text == "in" and np.array_equal(whole.points, box(10, 10, 50, 20).points)
    assert (long.points.min(axis=0).tolist(), long.points.max(axis=0).tolist()) == ([0, 30], [100, 40])
    assert [region.ignore for region in (whole, long, stub, sliver)] == [False, False, True, True]


@pytest.mark.parametrize(("ink", "ground"), [("black", "white"), ("white", "navy"), ((200, 0, 0), (0, 102, 0))])
def test_the_guessed_mask_is_the_ink_whatever_its_colour(ink, ground):
    image, regions = lettered((300, 100), [(20, 10)], ink, ground)
    truth = np.asarray(lettered((300, 100), [(20, 10)])[0])[..., 0] < 128
    mask = guess_mask(np.asarray(image), [*regions, box(0, 90, 30, 200, ignore=True), box(-90, -90, -50, -50)])
    assert ((mask == INK) & truth).sum() > 0.9 * ((mask == INK) | truth).sum()
    assert (mask[90:, :29] == UNKNOWN).all()


def test_a_large_image_gives_the_windows_with_its_label_and_its_false_line(tmp_path, pipeline):
    image, (labelled, _) = lettered((4000, 3000), [(3300, 2500), (200, 300)])
    image.save(tmp_path / "a.bmp")
    blank = box(3300, 2700, 3600, 2750)
    rng, source = np.random.default_rng(0), LabelledImage(tmp_path / "a.bmp", (labelled, blank))
    on_label, on_false, overview = cut_pictures(rng, source, pipeline, 2)
    assert (len(on_label.example.words), len(on_label.missed), len(on_label.false)) == (2, 1, 0)
    (left, top), (right, bottom) = on_label.example.words[0][[0, 1], [0, 1]].astype(int)
    assert (on_label.example.image[top:bottom, left:right] < 128).sum() == (on_label.example.image < 128).sum() > 0
    assert (len(on_false.example.words), len(on_false.false)) == (0, 1)
    assert overview.example.image.shape == (750, 1000, 3) and len(overview.false) == 1
    assert np.allclose(overview.example.words[0][0, 0], labelled.points[0] / 4)


def test_gathering_stops_when_memory_is_full(tmp_path, pipeline, monkeypatch):
    image, regions = lettered((300, 100), [(20, 10)])
    image.save(tmp_path / "a.png")
    monkeypatch.setattr(pictures, "PIXEL_BUDGET", 3 * 300 * 100)
    with working() as work:
        found, used = gather_pictures(work, [LabelledImage(tmp_path / "a.png", tuple(regions))] * 400, pipeline)
    assert len(found) == used == 3


def test_a_mask_is_used_and_must_fit(tmp_path, pipeline):
    image, regions = lettered((300, 100), [(20, 10)])
    image.save(tmp_path / "a.png")
    labelled = LabelledImage(tmp_path / "a.png", tuple(regions), tmp_path / "mask.png")
    Image.new("L", (300, 100), 255).save(labelled.mask_path)
    [picture] = cut_pictures(np.random.default_rng(0), labelled, pipeline, 1)
    assert not picture.mask_is_guessed and (picture.example.mask == INK).all()
    Image.new("L", (30, 10)).save(labelled.mask_path)
    with pytest.raises(LabelError, match=r"mask\.png is 30×10 pixels, but its image is 300×100"):
        cut_pictures(np.random.default_rng(0), labelled, pipeline, 1)


@given(st.integers(0, 1000))
def test_labels_move_with_a_varied_view(seed):
    image = np.zeros((120, 200, 3), np.uint8)
    image[40:60, 50:130] = 255
    view = vary_view(np.random.default_rng(seed), make_example(image, [box(50, 40, 130, 60)]))
    centre = np.average(np.indices((120, 200))[::-1].reshape(2, -1) + 0.5, axis=1, weights=view.image[..., 0].ravel())
    assert np.allclose(view.pieces.reshape(-1, 2).mean(axis=0), centre, atol=0.2)


def test_glare_is_not_taken_for_ink():
    image, regions = lettered((300, 100), [(20, 10)])
    truth = np.asarray(image)[..., 0] < 128
    glaring = (np.asarray(image) * 0.2 + np.linspace(0, 200, 300)[:, None]).astype(np.uint8)
    found = guess_mask(glaring, regions) == INK
    assert (found & truth).sum() > 0.8 * (found | truth).sum()


def test_labels_that_all_miss_their_images_are_refused(tmp_path, pipeline):
    lettered((300, 100), [])[0].save(tmp_path / "a.png")
    with working() as work, pytest.raises(LabelError, match=r"a\.png: its labels lie outside it"):
        gather_pictures(work, [LabelledImage(tmp_path / "a.png", (box(400, 0, 500, 30),))], pipeline)


def test_print_is_rehearsed_beside_the_labels_unless_they_leave_print_out(tmp_path, pipeline):
    image, regions = lettered((640, 480), [(20, 10), (200, 300)])
    image.save(tmp_path / "a.png")
    rng = np.random.default_rng(0)
    whole, partial = (
        cut_pictures(rng, LabelledImage(tmp_path / "a.png", tuple(regions[:count])), pipeline, 1) for count in (2, 1)
    )
    assert not rehearsal_pictures(rng, partial)
    first, mask = whole[0].example, whole[0].example.mask.copy()
    copies = [picture.example for picture in rehearsal_pictures(rng, whole)]
    assert sum(len(example.words) for example in copies) > len(copies)
    assert np.array_equal(first.image, image) and np.array_equal(first.mask, mask)
    for example in copies:
        assert np.array_equal(example.image[mask == INK], first.image[mask == INK])
        assert len(example.pieces) >= len(first.pieces) + len(example.words)
        changed = (example.image != first.image).any(axis=2)
        assert all(changed[int(w[..., 1].min()) : int(w[..., 1].max())].any() for w in example.words)
