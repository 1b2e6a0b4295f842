import numpy as np
import pytest

import triglyph
from tests.video.clips import Caption, draw, panning, render, write_clip
from tests.video_hiding.scenes import frames_of
from triglyph.video_hiding.plates import find_plate

FRAMES = 32
CAPTION = Caption("Where are you going?", 6, 26)


def errors(path, clean, captioned, turns=0):
    """For each frame that has a subtitle, the share of its pixels that are over 40 levels off."""
    shares = []
    for number, frame in enumerate(frames_of(path)):
        truth = clean(number).astype(int)
        if (text := np.abs(captioned(number) - truth).max(axis=2) > 20).any():
            shares.append((np.abs(np.rot90(frame, turns) - truth).max(axis=2)[text] > 40).mean())
    return shares


@pytest.mark.parametrize(("caption", "turns"), [(CAPTION, 0), (CAPTION._replace(fade=5), 1)])
def test_every_frame_of_a_subtitle_is_erased(caption, turns, tmp_path):
    source, told = render(tmp_path / "in.mp4", [caption], FRAMES, turns=turns), []
    report = triglyph.erase_video(source, tmp_path / "out.mp4", progress=lambda *times: told.append(times))
    assert report.hidden == 1 and abs(report.covers[0].page - 7) <= caption.fade
    shares = errors(tmp_path / "out.mp4", panning(), lambda number: draw(panning(), [caption], number), turns)
    assert len(shares) == 20 and max(shares) < 0.03
    assert told == sorted(told) and told[-1] == pytest.approx((1.28, 1.28))


def test_a_box_goes_with_its_subtitle_and_the_ground_comes_from_other_frames(tmp_path):
    stripes = np.full((360, 800, 3), 150, np.uint8)
    stripes[305:313, np.arange(800) // 16 % 2 == 0] = 60  # they lie wholly under the box

    def clean(number):
        return stripes[:, :640]

    def captioned(number):
        ground = clean(number).copy()
        if CAPTION.first <= number < CAPTION.stop:
            ground[288:332, 190:450] = 20
        return draw(lambda _: ground, [CAPTION._replace(outline=0)], number)

    source = write_clip(tmp_path / "in.mp4", map(captioned, range(FRAMES)))
    triglyph.erase_video(source, tmp_path / "out.mp4")
    assert max(errors(tmp_path / "out.mp4", clean, captioned)) < 0.03  # the stripes are 9% of the box


@pytest.mark.parametrize("options", [{"match": "going"}, {"region": (300, 200, 640, 360)}])
def test_the_rest_of_a_subtitle_stays(options, tmp_path):
    source = render(tmp_path / "in.mp4", [CAPTION], FRAMES)
    triglyph.erase_video(source, tmp_path / "out.mp4", **options)
    before, after = (list(frames_of(path))[15].astype(int) for path in (source, tmp_path / "out.mp4"))
    assert np.abs(after - before)[:, :296].max() < 40
    assert before[290:330, 372:440].min(axis=2).max() > 230 > after[290:330, 372:440].min(axis=2).max()


def test_a_plate_needs_all_four_edges():
    lumas = np.array([panning(9)(number)[200:300, :400, 1] for number in range(5)])
    letterboxed, plated, box = lumas.copy(), lumas.copy(), [(100, 40, 300, 60)]
    letterboxed[:, 34:] //= 4
    plated[:, 34:66, 92:308] //= 4
    no_ink = np.zeros(lumas.shape[1:], bool)
    assert find_plate(lumas, no_ink, box) is None and find_plate(letterboxed, no_ink, box) is None
    plate = find_plate(plated, no_ink, box)
    assert plate.inside.sum() == plate.inside[34:66, 92:308].sum() == 32 * 216
    assert plate.clarity == pytest.approx(0.25, abs=0.03)
    ground, _ = plate.seen_through(plated[0].astype(np.float32))
    assert np.abs(ground - lumas[0])[plate.inside].mean() < 6
