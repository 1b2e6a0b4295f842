import numpy as np
import pytest
import shapely
from PIL import Image, ImageDraw, ImageFont

from triglyph.stages.paper.chain_lines import chain_lines
from triglyph.stages.paper.closings import close_binary


def lines_of(canvas, accept=lambda components: np.arange(len(components))):
    """The lines when every component of every layer is accepted."""
    components = close_binary((np.array(canvas) > 127).astype(np.int32))
    accepted = accept(components)
    lines = chain_lines(components, np.repeat(accepted[:, None], 3, axis=1), np.full(len(accepted), 0.8))
    return sorted(lines, key=lambda line: line.box[1])


def written(text, angle=0):
    canvas = Image.new("L", (500, 500))
    ImageDraw.Draw(canvas).text((250, 250), text, 255, ImageFont.load_default(40), "mm", spacing=12)
    return canvas.rotate(angle, Image.Resampling.BICUBIC)


def assert_holds_the_ink(line, canvas):
    band, (y, x) = shapely.Polygon(line.polygon), np.nonzero(np.array(canvas) > 127)
    assert band.is_valid and band.exterior.is_ccw  # clockwise once y points down
    assert shapely.contains_xy(band, x + 0.5, y + 0.5).all()


@pytest.mark.parametrize("angle", [0, 20, -45, -90])
def test_a_line_at_any_angle_has_its_words_and_letters_once(angle):
    canvas = written("SOUND  CHECK  ONE", angle)
    (line,) = lines_of(canvas)
    assert [len(word.characters) for word in line.words] == [5, 5, 3]
    assert line.score == pytest.approx(0.8)
    assert np.linalg.norm(line.polygon[0] - line.polygon[-1]) < 42
    assert_holds_the_ink(line, canvas)


def test_rows_stay_apart_and_keep_their_dots_and_commas():
    assert [len(line.characters) for line in lines_of(written("mini bus, sir\nnine divine"))] == [11, 10]


def test_a_band_follows_an_arch():
    canvas = Image.new("L", (600, 400))
    for turn, letter in zip(np.linspace(-1, 1, 13), "ROUNDTHEBENDS", strict=True):
        place = (300 + 220 * np.sin(turn), 300 - 220 * np.cos(turn))
        ImageDraw.Draw(canvas).text(place, letter, 255, ImageFont.load_default(36), "mm")
    (line,) = lines_of(canvas)
    band = shapely.Polygon(line.polygon)
    assert len(line.characters) == 13 and band.area < 0.6 * band.convex_hull.area
    assert_holds_the_ink(line, canvas)


def test_a_character_of_several_parts_is_one_character():
    ink = np.zeros((80, 300), np.uint8)
    for left in range(20, 260, 50):
        for top in (20, 31, 42):
            ink[top : top + 6, left : left + 30] = 255
    assert [len(line.characters) for line in lines_of(ink)] == [5]


def test_only_accepted_components_make_lines():
    canvas = written("UPPER\n\nLOWER")
    (line,) = lines_of(canvas, lambda components: np.flatnonzero(components.centre[:, 1] > 250))
    assert line.box[1] > 250
    assert lines_of(canvas, lambda components: np.arange(0)) == []
