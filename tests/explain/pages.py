"""A picture to explain, and its page in a browser."""

import base64

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from selenium.webdriver import ActionChains
from selenium.webdriver.support.ui import WebDriverWait

from triglyph.formats.images import read_image

LAYERS = ("lines", "mask", "dropped", "image", "areas", "binary", "components", "graph", "high", "low")
WIDTH, HEIGHT = 480, 240


def sign():
    picture = Image.new("RGB", (WIDTH, HEIGHT), (230, 225, 210))
    pen = ImageDraw.Draw(picture)
    pen.text((30, 30), "Visiting hours", fill=(20, 20, 60), font=ImageFont.load_default(52))
    pen.text((30, 140), "nine until five; ring twice", fill=(120, 20, 20), font=ImageFont.load_default(32))
    return picture


class Page:
    def __init__(self, browser, path):
        self.browser = browser
        browser.get(path.as_uri())
        WebDriverWait(browser, 30, 0.05).until(lambda _: self["threshold-value"].text)
        ActionChains(browser, duration=0).move_to_element(self["name"]).perform()  # off the canvas, which would mark it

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

    def point_at(self, point):
        x, y = self.on_canvas(np.asarray(point)).round().tolist()
        ActionChains(self.browser, duration=0).move_to_element_with_offset(self["view"], x, y).perform()

    def press(self, *keys):
        """Wherever the focus is."""
        ActionChains(self.browser, duration=0).send_keys(*keys).perform()

    def touch(self, *steps):
        """Each step has where each finger is, from the canvas's centre."""
        box = self["view"].rect
        centre = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        kinds = ["touchStart", *["touchMove"] * (len(steps) - 1), "touchEnd"]
        for kind, fingers in zip(kinds, [*steps, []], strict=True):
            points = [{"id": id, "x": centre[0] + x, "y": centre[1] + y} for id, (x, y) in enumerate(fingers)]
            self.browser.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def picture_box(self):
        """Left, top, right and bottom of the picture on the canvas, once it has been redrawn."""
        self.show_only()
        self.show_only("image")
        rows, columns = np.nonzero(self.canvas()[..., 0] > 128)
        return np.array([columns.min(), rows.min(), columns.max(), rows.max()])
