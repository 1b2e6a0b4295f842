"""Measure reading: words read on our lines and on the rival's rectangles, and what becomes of other scripts.

python -m benchmarks.reading --data ../shared/data [--every N]
"""

import re
import time
import unicodedata
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path

import cv2
import numpy as np

import triglyph
from benchmarks.report import parser_for, print_table
from benchmarks.rival import Rival
from training.synthetic.translations import draw_line, looks_latin
from triglyph.evaluation.shapes import find_overlaps, to_shapes
from triglyph.formats.images import read_image
from triglyph.formats.labels import read_set
from triglyph.labelled import Region
from triglyph.reading.letters import spell
from triglyph.reading.network import PaddleReader, bundled_model

SCRIPTS = ("korean", "cyrillic", "arabic", "devanagari", "latin", "chinese", "japanese")
LINES_OF_A_SCRIPT = 200
SHARE_OF_WORD = 0.3  # that a line must overlap for its text to count

Found = list[tuple[np.ndarray, str]]  # polygons and their text


def plain(text: str) -> str:
    """Without case, spaces or punctuation, on which the labels do not agree."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold())


def read_bare(network: PaddleReader, crop: np.ndarray) -> str:
    """As RapidOCR does: padded to 320 columns, and kept if the mean confidence is a half or more."""
    strip = cv2.resize(crop, (int(np.ceil(network.rows * crop.shape[1] / len(crop))), network.rows))
    strip = np.pad(strip, ((0, 0), (0, max(320 - strip.shape[1], 0)), (0, 0)), constant_values=128)
    letters = network.read(strip).letters
    return spell(letters, 0.5)[0] if sum(letter.confidence for letter in letters) >= 0.5 * len(letters) else ""


def rectangle(polygon: np.ndarray) -> np.ndarray:
    """The smallest round a polygon, as a band. To PaddleOCR, one 1.5 times as tall as it is wide is a column."""
    corners = cv2.boxPoints(cv2.minAreaRect(polygon.astype(np.float32)))
    left, right = (pair[np.argsort(pair[:, 1])] for pair in np.split(corners[np.argsort(corners[:, 0])], 2))
    band = np.array([left[0], right[0], right[1], left[1]])
    return np.roll(band, -1, axis=0) if np.hypot(*(band[3] - band[0])) >= 1.5 * np.hypot(*(band[1] - band[0])) else band


def words_read(regions: tuple[Region, ...], found: Found) -> list[bool]:
    words = [region for region in regions if not region.ignore and plain(region.text)]
    shapes, is_read = to_shapes(word.points for word in words), [False] * len(words)
    for word, line, area in zip(*find_overlaps(shapes, to_shapes(polygon for polygon, _ in found)), strict=True):
        is_read[word] |= area > SHARE_OF_WORD * shapes[word].area and plain(words[word].text) in plain(found[line][1])
    return is_read


def characters_read(transcript: str, found: Found) -> list[bool]:
    """Chinese has no spaces, so each character counts as a word."""
    wanted, text = plain(transcript), plain("".join(text for _, text in sorted(found, key=lambda f: f[0][:, 0].min())))
    right = sum(block.size for block in SequenceMatcher(None, wanted, text, autojunk=False).get_matching_blocks())
    return [True] * right + [False] * (len(wanted) - right)


def word_rows(data: Path, every: int, recognizer: triglyph.Recognizer, network: PaddleReader) -> Iterator[list]:
    rival, subtitles = Rival(data), data / "dev" / "subtitles"
    transcripts = [row.split("\t") for row in (subtitles / "transcripts.tsv").read_text("utf-8").splitlines()]
    sets = {name: [(it.path, it.regions) for it in read_set(data / "dev" / name)] for name in ("scene", "curved")}
    for name, items in (sets | {"subtitles": [(subtitles / path, text) for path, text in transcripts]}).items():
        score = characters_read if name == "subtitles" else words_read
        ours, theirs, seconds, lines = [], [], 0.0, 0
        for path, truth in items[::every]:
            image = read_image(path)
            result, started = triglyph.detect(image), time.process_time()
            result = recognizer.read(result)
            seconds, lines = seconds + time.process_time() - started, lines + len(result.lines)
            ours += score(truth, [(line.polygon, line.text or "") for line in result.lines])
            boxes = map(rectangle, rival.detect(image))
            theirs += score(truth, [(box, read_bare(network, triglyph.crop_line(image, box))) for box in boxes])
        yield [name, len(ours), 100 * np.mean(ours), 100 * np.mean(theirs), 1000 * seconds / lines]


def script_rows(data: Path, every: int, recognizer: triglyph.Recognizer, network: PaddleReader) -> Iterator[list]:
    photos = sorted((data / "dev" / "textless" / "images").iterdir())
    for seed, script in enumerate(SCRIPTS):
        rng, tally = np.random.default_rng(seed), []
        while len(tally) < LINES_OF_A_SCRIPT // every:
            image, _, text = draw_line(rng, script, photos, unseen=True)
            lines = triglyph.detect(image).lines
            if len(lines) == 1 and not (script == "cyrillic" and looks_latin(text)):
                ours, bare = (
                    recognizer.read_line(image, lines[0]).text,
                    read_bare(network, triglyph.crop_line(image, lines[0])),
                )
                is_right = plain(ours or "") == plain(text)
                tally.append(
                    [is_right, ours is None, bool(ours) and not is_right, bool(bare) and plain(bare) != plain(text)]
                )
        yield [script, len(tally), *(100 * np.mean(tally, axis=0))]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth image")
    options = parser.parse_args()
    arguments = options.data, options.every, triglyph.Recognizer(), PaddleReader(bundled_model())
    print_table(("Set", "Words", "Read, %", "Read on the rival's rectangles, %", "ms a line"), word_rows(*arguments))
    header = ("Script (unseen fonts)", "Lines", "Right, %", "Unread, %", "Wrong, %", "Wrong by confidence alone, %")
    print_table(header, script_rows(*arguments))


if __name__ == "__main__":
    main()
