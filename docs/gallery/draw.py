"""Draw the README's pictures: make an input for each job, run Triglyph on it, and show what came out.

    .venv/bin/python docs/gallery/draw.py

It needs Debian's fonts-dejavu-core and fonts-noto-cjk. Look at the pictures afterwards: mistakes are shown as made.
"""

import tempfile
from functools import cache
from pathlib import Path

import av
import numpy as np
import pypdfium2
from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps

import triglyph
from triglyph.overlay import draw_overlay
from triglyph.result import is_unspaced

HERE = Path(__file__).parent
EXAMPLE = HERE.parent / "example.jpg"
WIDTH, HEIGHT = 480, 260
PANEL, PALE = "#161c33", "#e8ebf5"
LETTER = """Mountain Railway Company
14 March 1961

Dear Sir, your season ticket for the
railway is enclosed. The first train
leaves the valley station at seven,
and the railway runs until dusk."""
MESSAGE = """Booking 2041 is confirmed

Email: guest@example.com
Phone: +44 20 7946 0123
Seats: two, by the window

Have a good journey."""
SUBTITLES = {range(10, 45): "Is this the last train?", range(55, 95): "No, there is one more."}  # by frame


@cache
def font(size, name="DejaVuSans.ttf"):
    return ImageFont.truetype(name, size)


def scenery(width, height, shift=0):
    """Hills under an evening sky, seen from `shift` pixels further along."""
    rows, columns = np.mgrid[:height, shift : shift + width] / height
    pixels = np.array([60, 110, 190]) + np.minimum(1.5 * rows, 1)[..., None] * np.array([190, 70, -60])
    for level, colour in (0.55, (120, 105, 150)), (0.68, (70, 85, 115)), (0.82, (35, 70, 70)):
        ridge = level + 0.06 * np.sin(5 * columns + 20 * level) + 0.025 * np.sin(13 * columns + 50 * level)
        pixels += np.clip((rows - ridge) * height, 0, 1)[..., None] * (colour - pixels)
    return Image.fromarray(pixels.astype(np.uint8))


def sheet(text, face, colour):
    """Twice the size of a picture."""
    page = Image.new("RGB", (2 * WIDTH, 2 * HEIGHT), colour)
    ImageDraw.Draw(page).text((60, 44), text, fill="#222", font=font(42, face), spacing=22)
    return page


def panel(*pictures):
    """Pictures down the left half, and a pen for the right."""
    whole = Image.new("RGB", (WIDTH, HEIGHT), PANEL)
    for place, picture in enumerate(pictures):
        whole.paste(picture.resize((WIDTH // 2, HEIGHT // len(pictures))), (0, place * HEIGHT // len(pictures)))
    return whole, ImageDraw.Draw(whole)


def find(_):
    return Image.fromarray(draw_overlay(triglyph.detect(EXAMPLE))).crop((0, 0, 775, 420))


def read(_):
    sign = Image.open(EXAMPLE).crop((362, 10, 762, 340))
    whole, pen = panel(ImageOps.pad(sign, (WIDTH // 2, HEIGHT), color=PANEL))
    for row, line in enumerate(triglyph.Recognizer().read(triglyph.detect(sign)).lines):
        text = line.text or "(not read)"
        is_cjk = any(is_unspaced(letter) or "가" <= letter <= "힣" for letter in text)
        face = font(18, "NotoSansCJK-Regular.ttc") if is_cjk else font(18)
        pen.text((WIDTH // 2 + 14, 70 + 42 * row), text, fill=PALE, font=face, anchor="ls")
    return whole


def searchable(folder):
    """The PDF as PDFium draws it, with what its search finds."""
    scan = sheet(LETTER, "DejaVuSerif.ttf", "#f1ead8").rotate(1, Image.Resampling.BICUBIC, fillcolor="#f1ead8")
    scan.filter(ImageFilter.GaussianBlur(0.8)).save(folder / "scan.png", dpi=(72, 72))
    triglyph.write_searchable_pdf(folder / "scan.png", folder / "scan.pdf")
    with pypdfium2.PdfDocument(folder / "scan.pdf") as document:
        page = document[0]
        picture, text = page.render().to_pil().convert("RGB"), page.get_textpage()
        pen, hits = ImageDraw.Draw(picture, "RGBA"), list(iter(text.search("railway").get_next, None))
        for hit in hits:
            for left, bottom, right, top in map(text.get_rect, range(text.count_rects(*hit))):
                pen.rectangle((left, picture.height - top, right, picture.height - bottom), (255, 200, 0, 110))
    pen.rounded_rectangle((590, 100, 944, 164), 12, PANEL)
    pen.text((767, 132), f"Find: railway ({len(hits)})", fill=PALE, font=font(36), anchor="mm")
    return picture


def erase(_):
    poster = scenery(WIDTH, 2 * HEIGHT)
    style = {"font": font(72, "DejaVuSans-Bold.ttf"), "align": "center", "spacing": 34, "anchor": "mm"}
    ImageDraw.Draw(poster).text(
        (WIDTH // 2, HEIGHT), "SEE THE\nHILLS\nBY TRAIN", stroke_width=3, stroke_fill="#223", **style
    )
    gap = np.full((poster.height, 6, 3), 255, np.uint8)
    return Image.fromarray(np.hstack([poster, gap, triglyph.erase(poster)]))


def redact(_):
    return Image.fromarray(triglyph.redact(sheet(MESSAGE, "DejaVuSans.ttf", "#eef2f8"), find=["email", "phone"]))


def film_frame(number):
    frame = scenery(640, 346, 2 * number)
    text = next((text for frames, text in SUBTITLES.items() if number in frames), "")
    ImageDraw.Draw(frame).text((320, 300), text, font=font(40), anchor="mm", stroke_width=2, stroke_fill="black")
    return frame


def subtitles(folder):
    with av.open(folder / "film.mp4", "w") as film:
        stream = film.add_stream("libx264", 25, width=640, height=346)
        for number in range(105):
            film.mux(stream.encode(av.VideoFrame.from_image(film_frame(number))))
        film.mux(stream.encode())
    triglyph.write_cues(triglyph.find_cues(folder / "film.mp4", recognizer=triglyph.Recognizer()), folder / "film.srt")
    whole, pen = panel(*(film_frame(frames.start) for frames in SUBTITLES))
    for row, line in enumerate((folder / "film.srt").read_text("utf-8").splitlines()):
        pen.text((WIDTH // 2 + 8, 24 + 32 * row), line, fill=PALE, font=font(13 if "-->" in line else 18))
    return whole


def main():
    with tempfile.TemporaryDirectory() as folder:
        for job in find, read, searchable, erase, redact, subtitles:
            job(Path(folder)).resize((WIDTH, HEIGHT), Image.Resampling.LANCZOS).save(HERE / f"{job.__name__}.png")


if __name__ == "__main__":
    main()
