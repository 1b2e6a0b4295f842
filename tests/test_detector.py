import io
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import shapely
from PIL import Image

import triglyph
from tests.lettering import holders, iou, page, write

PICTURES = Path(__file__).parent / "pictures"


@pytest.fixture(scope="module")
def notice():
    image = page(640, 320)
    return image, [write(image, (40, 50), "Platform 9 is closed.", 44), write(image, (40, 180), "Mind the gap", 30)]


def summary(result):
    return [(line.polygon.tolist(), line.score) for line in result.lines], result.mask.tobytes()


def test_lines_words_and_characters(notice):
    image, boxes = notice
    result = triglyph.detect(image)
    assert [holders(result, box) for box in boxes] == [[0], [1]]
    first, second = ([len(word.characters) for word in line.words] for line in result.lines)
    assert first[0] in (8, 9) and (first[1:], second) == ([1, 2, 7], [4, 3, 3])  # an "m" may be taken for two
    assert all(0.5 < line.score <= 1 for line in result.lines)


def test_mask_is_the_ink_with_its_dots(notice):
    ink = np.asarray(notice[0].convert("L")) < 128
    mask = triglyph.detect(notice[0]).mask
    assert iou(mask, ink) > 0.85
    full_stop = np.s_[:150, np.flatnonzero(ink[:150].any(axis=0))[-1] - 3 :]
    assert mask[full_stop].sum() > 0.6 * ink[full_stop].sum() > 0


def test_polygons_are_clockwise_bands_round_all_the_ink(notice):
    result = triglyph.detect(notice[0])
    shapes = [shapely.Polygon(line.polygon) for line in result.lines]
    assert all(shape.exterior.is_ccw for shape in shapes)  # with y upwards; clockwise as displayed
    rows, columns = np.nonzero(np.asarray(notice[0].convert("L")) < 128)
    assert shapely.contains_xy(shapely.union_all(shapes), columns + 0.5, rows + 0.5).all()


def test_every_kind_of_source_gives_one_result(notice, tmp_path):
    image, encoded = notice[0], io.BytesIO()
    image.save(encoded, "PNG")
    image.save(tmp_path / "a.png")
    for source in (np.asarray(image), np.array(image), encoded.getvalue(), tmp_path / "a.png"):
        assert summary(triglyph.detect(source)) == summary(triglyph.detect(image))


@pytest.mark.parametrize("angle", [20, -40, 90, 270])
def test_turned_text_is_one_thin_line(angle):
    image = page(480, 480)
    write(image, (240, 240), "Harbour Station", 40, anchor="mm")
    (line,) = triglyph.detect(image.rotate(angle, Image.Resampling.BICUBIC, fillcolor="white")).lines
    assert 250 * 28 < shapely.Polygon(line.polygon).area < 340 * 60


def test_curved_text_is_followed():
    image, text = page(520, 420), "ROUNDABOUT GARDEN"
    angles = np.linspace(-70, 70, len(text))
    places = np.column_stack([260 + 190 * np.sin(np.radians(angles)), 290 - 190 * np.cos(np.radians(angles))])
    for letter, angle, place in zip(text, angles, places, strict=True):
        tile = Image.new("L", (80, 80))
        write(tile, (40, 40), letter, 36, 255, anchor="mm")
        image.paste("navy", tuple(place.astype(int) - 40), tile.rotate(-angle, Image.Resampling.BICUBIC))
    (line,) = triglyph.detect(image).lines
    band = shapely.Polygon(line.polygon)
    assert shapely.contains_xy(band, *places.T).all()
    assert band.area < 0.6 * band.convex_hull.area


def test_a_line_may_mix_colours():
    image, ink = page(520, 160, (150, 150, 150)), page(520, 160)
    for left, word, colour in ((30, "Fresh", "white"), (175, "Market", "black"), (355, "Daily", "yellow")):
        write(image, (left, 50), word, 50, colour)
        write(ink, (left, 50), word, 50)
    result = triglyph.detect(image)
    assert len(result.lines) == 1
    assert iou(result.mask, np.asarray(ink.convert("L")) < 128) > 0.8


def test_an_outline_is_not_ink():
    image, ink = page(560, 160, (200, 220, 240)), page(560, 160)
    write(image, (30, 50), "Where have you been?", 46, "white", stroke_width=3, stroke_fill="black")
    write(ink, (30, 50), "Where have you been?", 46)
    mask, is_outline = triglyph.detect(image).mask, np.asarray(image.convert("L")) < 40
    assert mask[np.asarray(ink.convert("L")) < 128].mean() > 0.95
    assert mask[is_outline].mean() < 0.02
    assert mask[np.asarray(image)[..., 0] == 200].mean() < 0.03


@pytest.mark.parametrize("text", ["7", "42", "B"])
def test_short_text_is_found(text):
    image = page(320, 240)
    box = write(image, (140, 100), text, 28)
    assert holders(triglyph.detect(image), box) == [0]


def test_two_columns_read_one_after_the_other():
    image = page(760, 330)
    boxes = [write(image, (120, 20), "A heading that runs over both columns", 28)]
    for left in (30, 400):
        boxes += [write(image, (left, 90 + 34 * row), "Some words of prose in a column", 20) for row in range(6)]
    result = triglyph.detect(image)
    assert [holders(result, box) for box in boxes] == [[index] for index in range(13)]


def test_vertical_chinese_reads_down_and_leftwards():
    lines = triglyph.detect(PICTURES / "vertical-chinese.png").lines
    assert len(lines) == 4
    assert np.all(np.diff([line.box[0] for line in lines]) < 0)
    assert all(np.all(np.diff([character.box[1] for character in line.characters]) > 0) for line in lines)
    assert [len(line.characters) for line in lines[:3]] == [5] * 3
    assert len(lines[3].characters) in (4, 5)  # its hairline 一 is one column of the strip, and may join a neighbour


def test_arabic_starts_at_the_right():
    lines = triglyph.detect(PICTURES / "arabic-columns.png").lines
    assert [line.box[0] > 380 for line in lines] == [True] * 3 + [False] * 3
    assert all(line.words[0].box[0] > line.words[-1].box[0] for line in lines)
    assert lines[0].box[1] < lines[1].box[1] < lines[2].box[1]


def test_lines_stop_at_a_tables_rules_and_keep_their_signs():
    image, boxes = page(420, 200), []
    for row, (name, amount) in enumerate([("Harbour", "-634.79"), ("Station", "-120.05"), ("Market", "-958.31")]):
        boxes += [
            write(image, (140, 45 + 36 * row), name, 22, anchor="ra"),
            write(image, (152, 45 + 36 * row), amount, 22),
        ]
    image.paste("black", (146, 36, 147, 150))
    result = triglyph.detect(image)
    assert [holders(result, box) for box in boxes] == [[index] for index in range(6)]
    assert all(line.box[0] <= box[0] + 1 for line, box in zip(result.lines, boxes, strict=True))


@pytest.mark.parametrize(("size", "pitch"), [(12, 14), (14, 17), (18, 21)])
def test_each_digit_of_a_sparse_table_is_a_line(size, pitch):
    image, digits = page(520, 360), np.random.default_rng(0).choice([*"0000237"], (5, 14))
    for (column, row), digit in np.ndenumerate(digits):
        write(image, (90 + 100 * column, 20 + pitch * row), digit, size, anchor="ra")
    assert [len(line.characters) for line in triglyph.detect(image).lines] == [1] * digits.size


@pytest.mark.parametrize("quarters", range(4))
@pytest.mark.parametrize("size", [16, 40])
def test_each_number_of_a_close_column_is_a_line(size, quarters):
    image = page(24 * size, 30 * size)
    for column, row in np.ndindex(2, 24):
        write(image, (size * (7 + 10 * column), size * (2 + 1.1 * row)), str(23 + 90 * column + 3 * row), size)
    assert len(triglyph.detect(np.rot90(image, quarters)).lines) == 48


@pytest.mark.parametrize("width", [450, 360])
def test_each_row_of_a_banner_in_condensed_capitals_is_a_line(width):
    image, rows = page(900, 170, (70, 110, 50)), ("SUMMER SALE IS", "NOW ON IN ALL", "DEPARTMENTS")
    boxes = [write(image, (30, 5 + 50 * row), words, 58, "white", stroke_width=2) for row, words in enumerate(rows)]
    result = triglyph.detect(image.resize((width, 170)))
    assert [holders(result, np.multiply(box, (width / 900, 1) * 2)) for box in boxes] == [[0], [1], [2]]


def test_a_very_long_line_scores_as_well_as_a_short_one():
    image = page(6200, 80)
    assert write(image, (20, 25), "markets open higher as rates hold steady " * 14, 22)[2] > 5500
    (line,) = triglyph.detect(image).lines
    assert line.score > 0.95


@pytest.mark.parametrize("quarters", range(4))
@pytest.mark.parametrize("size", [10, 24, 80])
def test_a_page_gives_its_lines_at_any_size_and_quarter_turn(size, quarters):
    image = page(max(24 * size, 900), max(16 * size, 900))
    words = ["The", "quick", "brown", "fox", "jumps", "over", "a", "lazy", "dog"]
    for row in range(8):
        write(image, (size, size + round(1.6 * size * row)), " ".join(words[row:] + words[:row]), size)
    assert len(triglyph.detect(np.rot90(image, quarters)).lines) == 8


def test_threshold_orders_results(notice):
    assert len(triglyph.detect(notice[0], threshold=0.1).lines) == 2
    assert not triglyph.detect(notice[0], threshold=1).lines


@pytest.mark.parametrize("threshold", [50, -1, float("nan"), "high", None])
def test_a_bad_threshold_is_refused(threshold, notice):
    with pytest.raises(triglyph.OptionError, match="from 0 to 1"):
        triglyph.detect(notice[0], threshold=threshold)


@pytest.mark.parametrize("model", ["default", "paper"])
def test_a_detector_can_be_sent_to_another_process(model, notice):
    detector = triglyph.Detector(model, threads=2)
    expected, copy = detector.detect(notice[0]), pickle.loads(pickle.dumps(detector))
    assert expected.lines and copy.threads == 2 and summary(copy.detect(notice[0])) == summary(expected)


def test_has_text(notice):
    assert triglyph.Detector().has_text(notice[0])
    assert not triglyph.Detector().has_text(page(200, 200))


def test_threads_share_a_detector(notice):
    detector, images = triglyph.Detector(), [notice[0].rotate(angle, fillcolor="white") for angle in range(0, 40, 5)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(detector.detect, images * 3))
    assert [summary(it) for it in together] == [summary(detector.detect(image)) for image in images] * 3


def test_more_threads_give_the_same_result():
    image = page(2600, 1400)
    for row in range(40):
        write(image, (20, 20 + 34 * row), "The same on any number of threads " * 7, 18)
    one, two = (triglyph.Detector(threads=threads).detect(image) for threads in (1, 2))
    assert len(one.lines) == 40
    assert summary(one) == summary(two)


def test_pages_are_numbered(notice, tmp_path):
    notice[0].save(tmp_path / "two.tiff", save_all=True, append_images=[page(64, 64)])
    results = triglyph.Detector().detect_pages(tmp_path / "two.tiff")
    assert [(result.page, len(result.lines)) for result in results] == [(1, 2), (2, 0)]
    with pytest.raises(triglyph.ImageError, match="2 pages"):
        triglyph.detect(tmp_path / "two.tiff")
