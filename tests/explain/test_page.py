"""The page, in a real browser."""

import json

import numpy as np
import pytest
from PIL import Image
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select

import triglyph
from tests.explain.browser import open_browser
from tests.explain.pages import LAYERS, Page, sign
from triglyph.overlay import STROKE_COLOUR
from triglyph.presets import PaperPreset
from triglyph.stages.neural import strips
from triglyph.stages.scoring import Scorer

ON_THE_FIRST_LINE, ON_NOTHING = (200, 62), (440, 225)


@pytest.fixture(scope="module")
def browser():
    with open_browser() as browser:
        yield browser


@pytest.fixture(scope="module", params=["default", "paper"])
def written(request, tmp_path_factory):
    detector, path = triglyph.Detector(request.param), tmp_path_factory.mktemp("explain") / "sign.html"
    triglyph.write_explanation(sign(), path, detector=detector)
    return detector, path


@pytest.fixture
def page(browser, written):
    yield Page(browser, written[1])
    assert not browser.get_log("browser")  # no error, and no request that the page's policy had to refuse


@pytest.fixture
def scored(browser, tmp_path, monkeypatch):
    """Opens the sign's page, with the triples given these scores in turn."""

    def open_page(scores, model="default", threshold=0.5):
        monkeypatch.setattr(Scorer, "f", lambda _, table: np.resize(scores, len(table)))
        detector = triglyph.Detector(model)
        triglyph.write_explanation(sign(), tmp_path / "scored.html", detector=detector, threshold=threshold)
        return Page(browser, tmp_path / "scored.html"), detector.traces(sign())[0]

    yield open_page
    assert not browser.get_log("browser")


def test_it_opens_on_the_result_with_its_model_and_text(page, written):
    assert {name for name in LAYERS if page[name].is_selected()} == {"image", "lines", "mask", "dropped"}
    assert page["about"].text.startswith(f"Model: {written[0].model_name} ")
    assert page["summary"].text.startswith(f"{len(written[0].detect(sign()).lines)} lines found")
    assert "Visiting hours" in page["list"].text


def test_each_layer_draws_something_of_its_own(scored):
    page, pictures = scored([0.9] * 11 + [0.1] * 99)[0], set()
    for names in [(), *((name,) for name in LAYERS)]:
        page.show_only(*names)
        pictures.add(page.canvas().tobytes())
    assert len(pictures) == len(LAYERS) + 1


def test_the_slider_shows_what_detect_gives(page, written):
    page.show_only("mask")
    accepted = []
    for keys, threshold in ((Keys.HOME, 0.05), (Keys.RIGHT * 9, 0.5), (Keys.END, 0.95)):
        page["threshold"].send_keys(keys)
        result = written[0].detect(sign(), threshold)
        assert (page["threshold-value"].text, page["lines-count"].text) == (str(threshold), str(len(result.lines)))
        is_stroke = page.in_image_pixels()[..., 0] > STROKE_COLOUR[0] / 2
        assert np.count_nonzero(is_stroke != result.mask) <= 0.05 * result.mask.sum()
        accepted.append(result.mask.sum())
    assert accepted[1] > 1000


def test_a_page_of_several_chunks_shows_what_detect_gives(browser, tmp_path, monkeypatch):
    monkeypatch.setattr(strips, "CHUNK_COLUMNS", 150)
    detector = triglyph.Detector()
    assert len(detector.traces(sign())) == 2
    triglyph.write_explanation(sign(), tmp_path / "chunks.html")
    page, result = Page(browser, tmp_path / "chunks.html"), detector.detect(sign())
    shown = json.loads(page["contents"].get_attribute("textContent"))
    outlines = [shown["lines"][index]["outline"] for index in shown["decisions"][shown["firstDecision"]]["lines"]]
    assert outlines == [line.polygon.astype(float).round(1).ravel().tolist() for line in result.lines]
    page.show_only("mask")
    is_stroke = page.in_image_pixels()[..., 0] > STROKE_COLOUR[0] / 2
    assert np.count_nonzero(is_stroke != result.mask) <= 0.05 * result.mask.sum()
    page.point_at(result.lines[1].character_polygons[3].mean(axis=0))
    assert page["character"].text.startswith("Character, found")


def test_a_line_gives_its_score_and_text_and_bare_ground_says_that_it_has_none(page, written):
    page.point_at(ON_THE_FIRST_LINE)
    assert f"Line found\nIts score of {written[0].detect(sign()).lines[0].score:.3f} is above" in page["verdict"].text
    assert "Visiting hours" in page["verdict"].text
    page.point_at(ON_NOTHING)
    assert page["verdict"].text.startswith("No candidate here")


@pytest.mark.parametrize("model", ["default", "paper"])
def test_dropped_text_says_why_and_follows_the_slider(scored, model):
    page, trace = scored([0.32], model)
    assert page["summary"].text.startswith("No text found, ")
    page.point_at(trace.candidates.components.centre[3])
    ActionChains(page.browser, duration=0).click().move_to_element(page["name"]).perform()
    heading, reason, remedy = page["verdict"].text.splitlines()
    assert (heading, remedy) == ("Dropped: low score", "It is found with --threshold 0.3.")
    assert reason.endswith("score of 0.320 is not above the threshold of 0.5.")
    page["threshold"].send_keys(Keys.LEFT * 4)
    assert page["verdict"].text.startswith("Line found\nIts score of 0.320 is above the threshold of 0.3.")


def test_a_score_just_past_an_odd_threshold_is_shown_to_be(scored):
    page, _ = scored([0.12346], threshold=0.12345)
    page.point_at(ON_THE_FIRST_LINE)
    assert page["threshold-value"].text == "0.12345"
    assert "0.1235 is above the threshold of 0.12345." in page["verdict"].text


def test_a_letter_in_low_triples_alone_is_still_called_found(scored):
    page, trace = scored([0.1] + [0.9] * 99)
    page.show_only("low")
    page.point_at(trace.candidates.components.centre[0])
    assert page["character"].text == "Character, found\nIts own score is 0.100."
    assert "reject" not in page["details"].text.lower()


def test_a_component_answers_in_its_corners_with_its_features_explained(page, written):
    (trace,) = written[0].traces(sign())
    components, triples = trace.candidates.components, trace.candidates.triples
    largest = np.argmax(components.width * components.height * (components.layer == components.layer[0]))
    best = np.argmax(trace.probabilities.of_triples * (triples == largest).any(axis=1))
    names = written[0].model.triple.features
    expected = np.where([name.startswith("log_") for name in names], np.exp(trace.features[best]), trace.features[best])
    for corner in components.corners[largest]:
        page.point_at(0.9 * corner + 0.1 * components.centre[largest])
        rows = [row.text.splitlines() for row in page["features"].find_elements("tag name", "tr")]
        assert [row[0] for row in rows] == [name.removeprefix("log_") for name in names]
        assert all(len(row[1].split()) > 4 for row in rows)
        assert [float(row[-1]) for row in rows] == pytest.approx(expected, abs=0.006)


def test_a_long_low_arc_shows_on_a_light_ground_and_answers_along_its_length(scored):
    page, trace = scored([0.1], "paper")
    components, triples = trace.candidates.components, trace.candidates.triples
    places = components.centre[triples[components.layer[triples[:, 0]] == 0]]
    a, b, c = places[np.argmax(np.linalg.norm(np.diff(places, axis=1), axis=2).sum(axis=1))]
    points = [(1 - t) ** 2 * (a + b) / 2 + 2 * t * (1 - t) * b + t**2 * (b + c) / 2 for t in (0, 0.15, 0.85, 1)]
    page.show_only("image", "low")
    pixels = page.in_image_pixels().astype(int)
    for point in points:
        x, y = point.astype(int)
        assert np.ptp(pixels[y - 3 : y + 4, x - 3 : x + 4, 0]) > 100
        page.point_at(point)
        assert page["features"].text.startswith("Low triple")


def test_the_view_zooms_moves_and_fits_again(page):
    fitted = page.canvas()
    page["zoom-in"].click()
    zoomed = page.canvas()
    ActionChains(page.browser, duration=0).drag_and_drop_by_offset(page["view"], 60, 40).perform()
    assert len({picture.tobytes() for picture in (fitted, zoomed, page.canvas())}) == 3
    page["fit"].click()
    assert np.array_equal(page.canvas(), fitted)


def test_the_keyboard_alone_chooses_inspects_zooms_and_pans(scored):
    page, _ = scored([0.9])
    page.press(Keys.TAB, Keys.TAB, Keys.DOWN)
    assert "Visiting hours" in page["verdict"].text
    page.press(Keys.TAB * (len(LAYERS) + 1), Keys.DOWN * 9)
    assert page.browser.switch_to.active_element == page["view"]
    assert page["verdict"].text.startswith("No candidate here")
    page.press(Keys.DOWN * 8)
    assert "nine until five" in page["announcement"].get_attribute("textContent")
    page.press(Keys.ESCAPE)
    assert page["help"].is_displayed()
    fitted = page.picture_box()
    page.press("-")
    small = page.picture_box()
    assert small[2] - small[0] == pytest.approx((fitted[2] - fitted[0]) / 1.6, abs=3)
    ActionChains(page.browser, duration=0).key_down(Keys.SHIFT).send_keys(Keys.RIGHT).key_up(Keys.SHIFT).perform()
    assert page.picture_box() == pytest.approx(small - (80, 0, 80, 0), abs=2)
    page.press("0")
    assert page.picture_box() == pytest.approx(fitted, abs=1)


def test_fingers_pinch_drag_and_tap(scored):
    page, _ = scored([0.9])
    fitted = page.picture_box()
    page.touch([(-100, 0), (100, 0)], [(-75, 0), (75, 0)], [(-50, 0), (50, 0)])
    small = page.picture_box()
    assert small[2] - small[0] == pytest.approx((fitted[2] - fitted[0]) / 2, abs=3)
    page.touch([(0, 0)], [(30, 20)], [(60, 40)])
    assert page.picture_box() == pytest.approx(small + (60, 40, 60, 40), abs=2)
    assert page["help"].is_displayed()  # neither was taken for a tap
    page.touch([(page.on_canvas(np.array(ON_THE_FIRST_LINE)) / 2 + (60, 40)).tolist()])
    assert "Visiting hours" in page["verdict"].text


def test_only_a_model_with_closings_offers_them(page, written):
    layers = written[0].traces(sign())[0].candidates.components.layer
    assert page["layer"].is_displayed() == isinstance(written[0].model.preset, PaperPreset)
    if page["layer"].is_displayed():
        Select(page["layer"]).select_by_value(str(layers.max()))
        assert page["components-count"].text == str(np.count_nonzero(layers == layers.max()))


def test_a_blank_image_with_markup_for_a_name(browser, tmp_path):
    image = tmp_path / "<!--<script><b>$style & é.png"
    Image.new("RGB", (1, 1)).save(image)
    triglyph.write_explanation(image, tmp_path / "blank.html", threshold=0.33)
    page = Page(browser, tmp_path / "blank.html")
    page.show_only(*LAYERS)
    assert (page["name"].text, page["threshold-value"].text, page["summary"].text) == (
        image.name,
        "0.33",
        "No text found",
    )
    assert not browser.get_log("browser")
