"""Measure reading: words read and time, alone and with the `ocr` extra, and confidence against accuracy."""

import re
import time
import unicodedata
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

import triglyph
from benchmarks.report import parser_for, print_table
from training.reader.calibration import share_right
from triglyph.evaluation.shapes import find_overlaps, to_shapes
from triglyph.formats.images import read_image
from triglyph.formats.labels import read_set
from triglyph.labelled import Region

SETS = ("pages", "forms", "typed", "web", "scene", "curved")
CONFIDENCES = (0, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99, 1)
SHARE_OF_WORD = 0.3  # that a line must overlap for its text to count

Found = list[tuple[np.ndarray, str]]  # polygons and their text


def plain(text: str) -> str:
    """Without case, spaces or punctuation, on which the labels do not agree."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold())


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


def word_rows(data: Path, every: int, recognizers: list[triglyph.Recognizer]) -> Iterator[list]:
    detector, subtitles = triglyph.Detector(threads=1), data / "dev" / "subtitles"
    transcripts = [row.split("\t") for row in (subtitles / "transcripts.tsv").read_text("utf-8").splitlines()]
    sets = {name: [(it.path, it.regions) for it in read_set(data / "dev" / name)] for name in SETS}
    for name, items in (sets | {"subtitles": [(subtitles / path, text) for path, text in transcripts]}).items():
        score = characters_read if name == "subtitles" else words_read
        verdicts, seconds = [[] for _ in recognizers], np.zeros(len(recognizers))
        for path, truth in items[::every]:
            result = detector.detect(read_image(path))
            for index, recognizer in enumerate(recognizers):
                started = time.process_time()
                lines = recognizer.read(result).lines
                seconds[index] += time.process_time() - started
                verdicts[index] += score(truth, [(line.polygon, line.text or "") for line in lines])
        yield [name, len(verdicts[0]), *(100 * np.mean(verdicts, axis=1)), *(1000 * seconds / len(items[::every]))]


def confidence_rows(data: Path, every: int, recognizers: list[triglyph.Recognizer]) -> Iterator[list]:
    """On the labelled words and lines themselves, so that the detector's faults do not count."""
    found: list[list[tuple[float, float]]] = [[] for _ in recognizers]
    for image in (image for name in SETS[1:] for image in read_set(data / "dev" / name)[::every]):
        pixels = read_image(image.path)
        for region in image.regions:
            if not region.ignore and plain(region.text) and len(region.points) % 2 == 0:
                for pairs, recognizer in zip(found, recognizers, strict=True):
                    reading = recognizer.read_line(pixels, region.points)
                    pairs.append((reading.confidence, share_right(region.text, reading.text or "")))
    for low, high in pairwise(CONFIDENCES):
        row = [f"{low} to {high}"]
        for confidences, shares in map(np.transpose, found):
            chosen = (confidences >= low) & ((confidences < high) | (high == 1))
            means = (100 * it[chosen].mean() if low and chosen.any() else None for it in (confidences, shares))
            row += [chosen.sum(), *means]
        yield row


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth image")
    options = parser.parse_args()
    arguments = options.data, options.every, [triglyph.Recognizer(second_opinion=False), triglyph.Recognizer()]
    print_table(("Set", "Words", "Read alone, %", "With `ocr`, %", "ms alone", "ms with `ocr`"), word_rows(*arguments))
    columns = ("Mean confidence, %", "Characters right, %")
    print_table(("Confidence", "Alone", *columns, "With `ocr`", *columns), confidence_rows(*arguments))


if __name__ == "__main__":
    main()
