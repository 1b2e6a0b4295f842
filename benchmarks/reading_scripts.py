"""The character error in each script, on lines in fonts and from texts that the reader never saw, beside Tesseract's.

Tesseract is told the language and that the picture is one line; it needs Debian's tesseract-ocr-* packages. The lines
are drawn by Pillow, not by the recipe. Scripts that the reader lacks follow: their lines should be unread.
"""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

import triglyph
from benchmarks.report import parser_for, print_table
from training.reader.calibration import comparable, edits
from training.reader.fonts import UNSEEN_FAMILIES, font_files, pick_font
from training.reader.samples import FOREIGN_SCRIPTS, foreign_text
from training.reader.texts import CJK, messages

# Each language's script in the recipe, its locale, and Tesseract's name for it.
LANGUAGES = {
    "English": ("latin", "en", "eng"), "French": ("latin", "fr", "fra"), "German": ("latin", "de", "deu"),
    "Polish": ("latin", "pl", "pol"), "Turkish": ("latin", "tr", "tur"), "Vietnamese": ("latin", "vi", "vie"),
    "Greek": ("greek", "el", "ell"), "Russian": ("cyrillic", "ru", "rus"),
    "Chinese, simplified": ("zh", "zh", "chi_sim"), "Chinese, traditional": ("zh_TW", "zh_TW", "chi_tra"),
    "Japanese": ("ja", "ja", "jpn"), "Korean": ("ko", "ko", "kor"), "Arabic": ("arabic", "ar", "ara"),
    "Hebrew": ("hebrew", "he", "heb"), "Hindi": ("devanagari", "hi", "hin"), "Thai": ("thai", "th", "tha"),
}  # fmt: skip


class DrawnLine(NamedTuple):
    image: np.ndarray
    polygon: np.ndarray
    text: str


def draw(random: Random, text: str, font_file: Path) -> DrawnLine:
    """Dark on light, 18 to 40 pixels to the em, with a scan's slight blur, noise and compression."""
    size = random.randint(18, 40)
    font = ImageFont.truetype(font_file, size)
    left, top, right, bottom = font.getbbox(text)
    page = Image.new("L", (right - left + size, bottom - top + size), random.randint(200, 255))
    ImageDraw.Draw(page).text((size // 2 - left, size // 2 - top), text, random.randint(0, 70), font)
    x, y, width, height = cv2.boundingRect((np.array(page) < page.getpixel((0, 0)) - 30).view(np.uint8))
    grey = cv2.GaussianBlur(np.array(page, np.float32), (0, 0), random.uniform(0.3, 0.7))
    grey += np.random.default_rng(random.getrandbits(32)).normal(0, random.uniform(0, 5), grey.shape)
    stored = cv2.imencode(".jpg", grey.clip(0, 255).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, 80])[1]
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    return DrawnLine(cv2.imdecode(stored, 1), (x, y) + corners * (width, height) + (corners - 0.5) * 0.2 * height, text)


def lines_of(language: str, count: int) -> Iterator[DrawnLine]:
    (script, locale, _), random = LANGUAGES[language], Random(language)
    shortest, longest = (5, 25) if script in CJK else (12, 60)
    texts = [it for it in messages(locale, held_out=True) if shortest <= len(it) <= longest]
    texts = [it for it in texts if script == "latin" or not any(c.isascii() and c.isalpha() for c in it)]
    while count:
        text, font = random.choice(texts), pick_font(random, script, UNSEEN_FAMILIES[script])
        if font.has(text):
            count -= 1
            yield draw(random, text, font.path)


def tesseract(lines: list[DrawnLine], language: str) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        pages = [Image.fromarray(line.image) for line in lines]
        pages[0].save(path := Path(folder, "lines.tif"), save_all=True, append_images=pages[1:])
        command = ["tesseract", path, "-", "-l", language, "--psm", "7"]
        done = subprocess.run(
            command, capture_output=True, text=True, check=True, env=os.environ | {"OMP_THREAD_LIMIT": "1"}
        )
    return done.stdout.split("\f")[: len(lines)]


def character_error(lines: list[DrawnLine], texts: list[str]) -> float:
    """In per cent. An unread line has every character wrong."""
    pairs = [(comparable(line.text), comparable(text)) for line, text in zip(lines, texts, strict=True)]
    return 100 * sum(edits(*pair) for pair in pairs) / sum(len(truth) for truth, _ in pairs)


def read(recognizer: triglyph.Recognizer, lines: list[DrawnLine]) -> list[str]:
    return [recognizer.read_line(line.image, line.polygon).text or "" for line in lines]


def main() -> None:
    parser = parser_for(__doc__, needs_data=False)
    parser.add_argument("--lines", type=int, default=150, help="of each language")
    count, recognizers = parser.parse_args().lines, (triglyph.Recognizer(second_opinion=False), triglyph.Recognizer())

    def errors(language: str) -> list:
        lines = list(lines_of(language, count))
        readings = [*(read(it, lines) for it in recognizers), tesseract(lines, LANGUAGES[language][2])]
        return [language, *(f"{character_error(lines, texts):.2f}" for texts in readings)]

    def unread(script: str) -> list:
        random = Random(script)
        fonts = font_files(f"noto/NotoS*{script}-[RB]*")
        lines = [draw(random, foreign_text(random, script), random.choice(fonts)) for _ in range(count // 5)]
        return [script, *(100 * read(it, lines).count("") / len(lines) for it in recognizers)]

    print_table(("Character error, %", "Alone", "With `ocr`", "Tesseract"), map(errors, LANGUAGES))
    print_table(("Unread, %", "Alone", "With `ocr`"), map(unread, FOREIGN_SCRIPTS))


if __name__ == "__main__":
    main()
