"""The page, in a real browser."""

import base64
import json
import re

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

import triglyph
from tests.doc_pages import run_page
from tests.explain.browser import open_browser
from triglyph.formats.images import read_image
from triglyph.overlay import STROKE_COLOUR, draw_overlay
from triglyph.presets import PaperPreset
from triglyph.stages.neural import strips

LAYERS = ("image", "areas", "binary", "components", "graph", "triples", "lines", "mask")
WIDTH, HEIGHT = 480, 240


def sign():
    picture = Image.new("RGB", (WIDTH, HEIGHT), (230, 225, 210))
    pen = ImageDraw.Draw(picture)
    pen.text((30, 30), "Visiting hours", fill=(20, 20, 60), font=ImageFont.load_default(52))
    pen.text((30, 140), "nine until five; ring twice", fill=(120, 20, 20), font=ImageFont.load_default(32))
    return picture


@pytest.fixture(scope="module")
def browser():
    with open_browser() as browser:
        yield browser


class Page:
    def __init__(self, browser, path):
        self.browser = browser
        browser.get(path.as_uri())
        WebDriverWait(browser, 30, 0.05).until(lambda _: self["threshold-value"].text)

    def __getitem__(self, name):
        return self.browser.find_element("id", name)

    def show_only(self, *names):
        script = "for (const id of arguments[0]) { const box = document.getElementById(id); %s }"
        self.browser.execute_script(
            script % "if (box.checked != arguments[1].includes(id)) box.click();", LAYERS, names
        )

    def canvas(self):
        url = self.browser.execute_script("return document.getElementById('view').toDataURL('image/jpeg', 0.95)")
        return read_image(base64.b64decode(url.split(",")[1]))

    def on_canvas(self, points):
        """Where points of the image are shown when it is fitted, from the canvas's centre."""
        size = self["view"].size
        return (points - np.divide((WIDTH, HEIGHT), 2)) * 0.96 * min(size["width"] / WIDTH, size["height"] / HEIGHT)

    def in_image_pixels(self):
        canvas = self.canvas()
        points = self.on_canvas(np.stack(np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT)), axis=-1) + 0.5)
        x, y = np.moveaxis(points + np.divide(canvas.shape[1::-1], 2), -1, 0).astype(int)
        return canvas[y, x]


@pytest.fixture(scope="module", params=["default", "paper"])
def written(request, tmp_path_factory):
    detector, path = triglyph.Detector(request.param), tmp_path_factory.mktemp("explain") / "sign.html"
    triglyph.write_explanation(sign(), path, detector=detector)
    return detector, path


@pytest.fixture
def page(browser, written):
    yield Page(browser, written[1])
    assert not browser.get_log("browser")  # no error, and no request that the page's policy had to refuse


def test_each_layer_draws_something_of_its_own(page):
    pictures = set()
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
        assert (page["threshold-value"].text, page["lines-count"].text) == (f"{threshold:.2f}", str(len(result.lines)))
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
    outlines = [shown["lines"][index] for index in shown["decisions"][shown["firstDecision"]]["lines"]]
    assert outlines == [line.polygon.astype(float).round(1).ravel().tolist() for line in result.lines]
    page.show_only("mask")
    is_stroke = page.in_image_pixels()[..., 0] > STROKE_COLOUR[0] / 2
    assert np.count_nonzero(is_stroke != result.mask) <= 0.05 * result.mask.sum()


def test_pointing_at_a_triple_shows_its_features(page, written):
    (trace,) = written[0].traces(sign())
    components, triples = trace.candidates.components, trace.candidates.triples
    best = np.argmax(trace.probabilities.of_triples * (components.layer[triples[:, 0]] == components.layer[0]))
    x, y = page.on_canvas(np.array([1, 6, 1]) / 8 @ components.centre[triples[best]]).round().tolist()
    ActionChains(page.browser, duration=0).move_to_element_with_offset(page["view"], x, y).perform()
    title, *rows = page["tip"].text.splitlines()
    assert title == f"Triple, accepted f = {trace.probabilities.of_triples[best]:.3f}"
    assert tuple(row.split()[0] for row in rows) == written[0].model.triple.features
    assert [float(row.split()[1]) for row in rows] == pytest.approx(trace.features[best], abs=1e-3)


def test_the_view_zooms_moves_and_fits_again(page):
    fitted = page.canvas()
    page["zoom-in"].click()
    zoomed = page.canvas()
    ActionChains(page.browser, duration=0).drag_and_drop_by_offset(page["view"], 60, 40).perform()
    assert len({picture.tobytes() for picture in (fitted, zoomed, page.canvas())}) == 3
    page["fit"].click()
    assert np.array_equal(page.canvas(), fitted)


def test_only_a_model_with_closings_offers_them(page, written):
    layers = written[0].traces(sign())[0].candidates.components.layer
    assert page["layer"].is_displayed() == isinstance(written[0].model.preset, PaperPreset)
    if page["layer"].is_displayed():
        Select(page["layer"]).select_by_value(str(layers.max()))
        assert page["components-count"].text.endswith(f" of {np.count_nonzero(layers == layers.max())}")


def test_a_blank_image_with_markup_for_a_name(browser, tmp_path):
    image = tmp_path / "<!--<script><b>$style & é.png"
    Image.new("RGB", (1, 1)).save(image)
    triglyph.write_explanation(image, tmp_path / "blank.html", threshold=0.33)
    page = Page(browser, tmp_path / "blank.html")
    page.show_only(*LAYERS)
    assert (page["name"].text, page["threshold-value"].text, page["lines-count"].text) == (image.name, "0.33", "0")
    assert not browser.get_log("browser")


def test_the_docs_page(tmp_path):
    sign().save(tmp_path / "sign.jpg")
    run_page("docs/explain.md", tmp_path)
    for name, model in ("sign.html", "default"), ("paper.html", "paper"):
        text = (tmp_path / name).read_text("utf-8")
        assert all(f'"{feature}"' in text for feature in triglyph.load_model(model).triple.features)
        assert not re.search(r"https?://|\bsrc=|@import", text)


def test_a_page_of_a_document_is_chosen_and_the_input_is_safe(tmp_path):
    scan = tmp_path / "scan.tiff"
    Image.new("RGB", (30, 20)).save(scan, save_all=True, append_images=[sign()])
    triglyph.write_explanation(scan, tmp_path / "scan.html", page=2)
    assert f'"width":{WIDTH}' in (tmp_path / "scan.html").read_text("utf-8")
    with pytest.raises(triglyph.ImageError, match="no page 3"):
        triglyph.write_explanation(scan, tmp_path / "scan.html", page=3)
    with pytest.raises(triglyph.TriglyphError, match="would replace the image"):
        triglyph.write_explanation(scan, scan)


def test_a_result_displays_its_overlay_in_a_notebook():
    result = triglyph.detect(sign())
    shown = read_image(result._repr_png_())
    assert np.array_equal(shown, draw_overlay(result))
    assert shown[result.mask].mean(axis=0) == pytest.approx(STROKE_COLOUR, abs=50)
