"""Real phrases of several languages, drawn as single lines. They come from GTK's translations (libgtk-3-common)."""

import gettext
import re
import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from training.synthetic.backdrops import degrade, photo_ground, random_colour
from training.synthetic.canvas import Canvas
from training.synthetic.fonts import TRAINING_FAMILIES, UNSEEN_FAMILIES, font_files
from training.synthetic.phrases import SHAPED_SCRIPTS, pick

# For each script: its languages, and its letters.
LANGUAGES = {
    "latin": (("de", "fr", "es", "en_GB", "en_CA", "pl", "cs", "tr"), "[a-z]"),
    "chinese": (("zh_CN", "zh_TW"), "[一-鿿]"),
    "japanese": (("ja",), "[ぁ-ヺ]"),
    "korean": (("ko",), "[가-힣]"),
    "cyrillic": (("ru", "uk", "bg"), "[а-я]"),
    "arabic": (("ar", "fa"), "[ء-ي]"),
    "devanagari": (("hi", "mr"), "[क-ह]"),
    "hebrew": (("he",), "[א-ת]"),
    "thai": (("th",), "[ก-ฮ]"),
}


class DrawnLine(NamedTuple):
    image: np.ndarray
    polygon: np.ndarray  # tight round the ink
    text: str


def looks_latin(text: str) -> bool:
    """Whether Cyrillic text has only letters whose shapes Latin has too, so that no picture tells which it is."""
    return bool(re.fullmatch(r"[АВЕІКМНОРСТХаеіорсух\W\da-zA-Z]*", text))


@cache
def _messages(script: str, unseen: bool) -> list[list[str]]:
    catalogues = [gettext.translation("gtk30", "/usr/share/locale", [name])._catalog for name in LANGUAGES[script][0]]
    texts = sorted({re.sub(r"\(_\w\)|_", "", text) for catalogue in catalogues for text in catalogue.values()})
    unwanted = r"[^\u0590-\u0e7f \d]" if script in SHAPED_SCRIPTS else r"[%<>\n|]"  # their fonts have no Latin
    kept = (text for text in texts if not re.search(unwanted, text))
    return [text.split() for text in kept if (zlib.crc32(text.encode()) % 4 == 0) == unseen]


def _code(rng: np.random.Generator) -> str:
    """Addresses and serial numbers follow no language, and must be read all the same."""
    pattern = pick(rng, ["aaaa.aaaaa@aaaa.com", "AA##-A#A#", "+## ### ####", "##.##.####", "a#aA#aAa", "www.aaaa.org"])
    kinds = {"a": "abcdefghijklmnopqrstuvwxyz", "A": "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "#": "0123456789"}
    return "".join(pick(rng, kinds.get(mark, mark)) for mark in pattern)


def _phrase(rng: np.random.Generator, script: str, unseen: bool) -> str:
    """A few words, some in capitals and some beside a number or an address, which every recogniser can read."""
    while True:
        words = pick(rng, _messages(script, unseen))
        first = rng.integers(max(len(words), 1))
        text = " ".join(words[first : first + pick(rng, [1, 1, 1, 2, 2, 3, 5, 9])])
        text = text[: 14 if script in ("chinese", "japanese") else 50].strip()
        if len(re.findall(LANGUAGES[script][1], text)) > 1:
            break
    text = pick(rng, [text, text, text.capitalize(), text.upper()])
    if rng.random() < 0.75:
        return text
    extra = str(rng.integers(10_000)) if script in SHAPED_SCRIPTS or rng.random() < 0.5 else _code(rng)
    return pick(rng, [f"{text} {extra}", f"{extra} {text}", *[extra] * (script == "latin")])


def draw_line(rng: np.random.Generator, script: str, photos: Sequence[Path], *, unseen: bool) -> DrawnLine:
    """A phrase with room around it. `unseen` takes the phrases and fonts that training never does."""
    text, size = _phrase(rng, script, unseen), round(np.exp(rng.uniform(np.log(12), np.log(48))))
    family = pick(rng, (UNSEEN_FAMILIES if unseen else TRAINING_FAMILIES)[script])
    font = ImageFont.truetype(pick(rng, font_files(family)), size)
    left, top, right, bottom = font.getbbox(text)
    width, height = right - left + 2 * size, bottom - top + 2 * size
    ground, contrasting = random_colour(rng), Canvas(rng, np.zeros((1, 1, 3))).contrasting
    image, colour, outline = Image.new("RGB", (width, height), tuple(ground.astype(int))), contrasting(ground, 80), 0
    if size > 20 and rng.random() < 0.3:  # a subtitle
        photo = photo_ground(rng, np.asarray(cv2.imread(str(pick(rng, photos)), cv2.IMREAD_COLOR_RGB)), 256)
        image, outline = Image.fromarray(cv2.resize(photo[:height], (width, height))), 1 + size // 24
    fill, edge = tuple(colour.astype(int)), tuple(ground.astype(int))
    ImageDraw.Draw(image).text((size - left, size - top), text, fill, font, stroke_width=outline, stroke_fill=edge)
    pixels = degrade(rng, np.array(image))
    if rng.random() < 0.5:
        pixels = cv2.imdecode(cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(40, 95))])[1], 1)
    corners = [(size, size), (width - size, size), (width - size, height - size), (size, height - size)]
    return DrawnLine(pixels, np.array(corners, float), text)
