"""Draw the before and after of the erasing page.

.venv/bin/python docs/gallery/draw_erasing.py
"""

import cv2
import numpy as np
from draw import HERE, font, scenery
from PIL import Image, ImageDraw, ImageFilter

import triglyph

WIDTH, HEIGHT = 600, 440
BOLD = "DejaVuSans-Bold.ttf"


def landscape():
    """The hills, with a sun, clouds and a field of grass."""
    rng, rows = np.random.default_rng(0), np.arange(HEIGHT)[:, None, None] / HEIGHT

    def noise(across, down):
        field = cv2.GaussianBlur(rng.standard_normal((HEIGHT, WIDTH)), (0, 0), across, sigmaY=down)
        return (field / field.std())[..., None]

    pixels = np.array(scenery(WIDTH, HEIGHT))
    cv2.circle(pixels, (455, 95), 62, (255, 214, 130), -1, cv2.LINE_AA)
    clouds = np.clip(0.25 * noise(40, 9) + 0.06 * noise(7, 3), 0, 0.7) * np.clip(1.6 - 3.6 * rows, 0, 1)
    pixels = pixels + clouds * (250 - pixels) + 1.5 * noise(0.6, 0.6)
    grass = (78, 118, 52) + (13 * noise(0.6, 2.4) + 4 * noise(14, 4)) * (1, 1.1, 0.6)
    pixels += np.clip((rows - 0.77) * 150 + noise(0.8, 5), 0, 1) * (grass - pixels)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def poster():
    picture, shadow = landscape(), Image.new("L", (WIDTH, HEIGHT))
    caption = {"text": "Trains leave every hour", "font": font(34, BOLD), "anchor": "mm"}
    ImageDraw.Draw(shadow).text((302, 392), fill=220, **caption)
    picture.paste("black", mask=shadow.filter(ImageFilter.GaussianBlur(1.2)))
    pen = ImageDraw.Draw(picture)
    pen.text((300, 390), fill="#ffe680", **caption)
    pen.text((300, 62), "SEE THE HILLS", "white", font(60, BOLD), "mm", stroke_width=4, stroke_fill="black")
    pen.ellipse((40, 130, 250, 225), "white", "black", 3)
    pen.text((145, 177), "Is this the\nlast train?", "black", font(27), "mm", align="center")
    pen.text((430, 265), "Mountain Railway", "white", font(30, "DejaVuSerif.ttf"), "mm")
    return picture


if __name__ == "__main__":
    before, gap = poster(), np.full((HEIGHT, 8, 3), 255, np.uint8)
    Image.fromarray(np.hstack([before, gap, triglyph.erase(before)])).save(HERE / "erasing.jpg", quality=90)
