from types import SimpleNamespace

import numpy as np
import pytest

import triglyph
from tests.video.clips import Caption, render, write_clip
from tests.video_hiding.scenes import BLACK, SCENES, draw, frames_of
from triglyph.geometry.bands import Band
from triglyph.geometry.polygons import polygon_mask
from triglyph.hiding.spans import UNREAD, Span
from triglyph.video_hiding import covers
from triglyph.video_hiding.changes import Watch

SIZE = (480, 272)


@pytest.mark.parametrize("name", ["ticker", "one frame", "scrolling"])
def test_no_frame_shows_a_secret(name, tmp_path):
    scene = SCENES[name]._replace(height=max(SCENES[name].height, 0.055))
    drawn = [draw(scene, number, SIZE) for number in range(24)]
    source = write_clip(tmp_path / "in.mp4", (picture for picture, _, _ in drawn))
    assert triglyph.redact_video(source, tmp_path / "out.mp4", find=scene.find).hidden
    shown = [frame.max(axis=2) > BLACK for frame in frames_of(tmp_path / "out.mp4")]
    assert [int((visible & secret).sum()) for visible, (_, secret, _) in zip(shown, drawn, strict=True)] == [0] * 24
    assert np.mean(shown) > 0.7
    if scene.find:
        assert sum((visible & other).sum() for visible, (_, _, other) in zip(shown, drawn, strict=True)) > 0.7 * sum(
            other.sum() for _, _, other in drawn
        )


class OneSighting:
    """A search that finds the text in one frame alone."""

    def __init__(self, picture, ink, reason="text"):
        rows, columns = np.flatnonzero(ink.any(axis=1)), np.flatnonzero(ink.any(axis=0))
        left, top, right, bottom = columns[0] - 1, rows[0] - 2, columns[-1] + 2, rows[-1] + 3
        self.polygon = np.float32([(left, top), (right, top), (right, bottom), (left, bottom)])
        self.picture, self.reason = picture, reason

    def __call__(self, pixels, is_wanted):
        for top in range(len(self.picture) - len(pixels) + 1):
            if np.array_equal(pixels, self.picture[top : top + len(pixels)]):
                return [Span(Band(self.polygon - np.float32((0, top))), reason=self.reason)]
        return []


def covered(drawn, seen, reason="text"):
    frames = [
        SimpleNamespace(number=n, start=n / 25, end=(n + 1) / 25, luma=picture[..., 1], rgb=picture.copy)
        for n, (picture, _, _) in enumerate(drawn)
    ]
    coverer = covers.Coverer(OneSighting(*drawn[seen][:2], reason), np.ones(SIZE[1], bool))
    return [polygon_mask(outlines, SIZE[::-1]) for outlines in coverer.outlines(frames)]


@pytest.mark.parametrize(("name", "count", "seen"), [("ticker", 60, 40), ("fade", 45, 22), ("typing", 45, 33)])
def test_one_sighting_covers_the_frames_before_and_after(name, count, seen):
    scene = SCENES[name]._replace(height=0.06)
    drawn = [draw(scene, number, SIZE) for number in range(count)]
    masks = covered(drawn, seen)
    assert [int((secret & ~mask).sum()) for mask, (_, secret, _) in zip(masks, drawn, strict=True)] == [0] * count
    assert not any((other & mask).any() for mask, (_, _, other) in zip(masks, drawn, strict=True))


def test_a_cover_goes_soon_after_its_text():
    drawn = [draw(SCENES["one frame"], number, SIZE) for number in range(30)]
    numbers = [number for number, mask in enumerate(covered(drawn, 13)) if mask.any()]
    assert 13 in numbers and min(numbers) >= 6 and max(numbers) <= 20


def test_a_line_that_was_unread_once_is_not_covered_for_ever():
    drawn = [draw(SCENES["ticker"], number, SIZE) for number in range(30, 40)]
    assert [number for number, mask in enumerate(covered(drawn, 4, UNREAD)) if mask.any()] == [4]


def test_frames_wait_only_while_memory_allows(monkeypatch):
    monkeypatch.setattr(covers, "_LOOK_BACK_BYTES", 4 * SIZE[0] * SIZE[1])
    drawn = [draw(SCENES["ticker"], number, SIZE) for number in range(30, 50)]
    assert [mask.any() for mask in covered(drawn, 10)] == [False] * 5 + [True] * 15


@pytest.mark.parametrize("scroll", [-37, 5, 60])
def test_scrolling_leaves_only_what_came_in_to_be_searched(scroll):
    page = np.random.default_rng(0).integers(0, 256, (500, 300), np.uint8)
    watch, after = Watch(16), page[100 - scroll : 400 - scroll].copy()
    after[150:153, 40:44] ^= 128
    assert watch.new_rows(page[100:400]).all()
    entered = range(scroll) if scroll > 0 else range(300 + scroll, 300)
    assert set(np.flatnonzero(watch.new_rows(after))) == {*entered, 150, 151, 152}
    assert not watch.new_rows(after).any()


def test_a_region_limits_the_covers_of_a_turned_clip(tmp_path):
    captions = [Caption("Above the line", 0, 4, (0.3, 0.2)), Caption("Below the line", 0, 4)]
    source = render(tmp_path / "in.mp4", captions, 4, turns=1)
    report = triglyph.redact_video(source, tmp_path / "out.mp4", region=(0, 0, 640, 180))
    assert {cover.page for cover in report.covers} == {1} and all(cover.box[3] <= 180 for cover in report.covers)
    for before, after in zip(
        *([np.rot90(it) for it in frames_of(p)] for p in (source, tmp_path / "out.mp4")), strict=True
    ):
        assert after[62:82, 120:260].max() < BLACK
        assert np.abs(after[184:].astype(int) - before[184:]).mean() < 2
