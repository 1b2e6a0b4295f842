"""Real lines, cut from the labelled sets as their labels frame them and as the detector does.

A detector's line takes the words of the labels that lie on it. PP-OCRv6 small checks them, and model-labels
the lines of which it is sure.
"""

import unicodedata
import zlib
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import product
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import shapely

from triglyph import Detector
from triglyph.crops import crop_line
from triglyph.formats.images import read_image
from triglyph.formats.labels import read_set
from triglyph.geometry.bands import Band
from triglyph.reading.letters import spell
from triglyph.reading.network import PaddleReader, bundled_model
from triglyph.reading.strips import greyed

SETS = ("forms", "typed", "web", "scene", "strokes", "bilingual", "curved", "textless", "handwriting")
CROP_ROWS, MARGIN = 60, 10  # a crop has a margin on every side, so that training can frame it anew
_LEAST_HEIGHT = 5  # pixels
_SURE = 0.9  # the teacher's least confidence in a letter of a line that it alone labels
_AGREEMENT = 0.5  # a label that is less like the teacher's reading is upside down, mirrored or misplaced
_FAINTEST_FIND = 0.02  # the threshold in photos without text
_HELD_OUT = 16  # one image in so many is kept for validation and calibration


class RealLine(NamedTuple):
    crop: np.ndarray  # (CROP_ROWS, columns) uint8
    text: str  # empty where there is no text
    source: str
    is_held_out: bool


def _plain(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def _likeness(first: str, second: str) -> float:
    return SequenceMatcher(None, _plain(first), _plain(second)).ratio()


def _cut(pixels: np.ndarray, polygon: np.ndarray) -> np.ndarray:
    margin = Band(polygon).height * MARGIN / (CROP_ROWS - 2 * MARGIN)
    grey = greyed(crop_line(pixels, Band(polygon).widened(margin, margin), height=CROP_ROWS))
    return (grey - grey.min()).clip(0, 255).astype(np.uint8)


def _labelled_text(polygon: np.ndarray, words: list[tuple[np.ndarray, str]]) -> str:
    """The words that lie on a line, if they fill it."""
    outline, middle = shapely.Polygon(polygon).buffer(0), (polygon + polygon[::-1])[: len(polygon) // 2] / 2
    shapes = ((shapely.Polygon(points).buffer(0), Band(points).length, text) for points, text in words)
    inside = [word for word in shapes if word[0].intersection(outline).area > 0.6 * word[0].area > 0]
    if not 0.75 < sum(length for _, length, _ in inside) / Band(polygon).length < 1.2:
        return ""
    inside.sort(key=lambda word: shapely.LineString(middle).project(word[0].centroid))
    return " ".join(text for *_, text in inside)


def _lines_of(
    source: str, pixels: np.ndarray, words: list[tuple[np.ndarray, str]], detector: Detector, teacher: PaddleReader
) -> Iterator[tuple[np.ndarray, str]]:
    def taught(polygon: np.ndarray) -> tuple[str, float]:
        letters = teacher.read(pixels, Band(polygon)).letters
        return spell(letters)[0], min((letter.confidence for letter in letters), default=0)

    for polygon, text in words:
        if source != "curved" or _likeness(text, taught(polygon)[0]) >= _AGREEMENT:
            yield polygon, text
    threshold = _FAINTEST_FIND if source == "textless" else 0.5
    for line in detector.detect(pixels, threshold).lines if source != "handwriting" else ():
        (read, confidence), labelled = taught(line.polygon), _labelled_text(line.polygon, words)
        if source == "textless":
            yield from [(line.polygon, "")] * (confidence < _SURE or len(read) < 2)
        elif _plain(read) and (_plain(read) == _plain(labelled) or confidence >= _SURE):
            yield line.polygon, read
        elif _plain(labelled) and _likeness(read, labelled) >= _AGREEMENT:
            yield line.polygon, labelled


def _views(pixels: np.ndarray) -> Iterator[np.ndarray]:
    """Turned and zoomed, a photo gives the detector false finds that it has not learnt by heart."""
    height, width = pixels.shape[:2]
    for turn, zoom in product((0, 20, 90, 135, 180, 250), (0.55, 1, 1.7)):
        affine = cv2.getRotationMatrix2D((width / 2, height / 2), turn, zoom)
        yield cv2.warpAffine(pixels, affine, (width, height), borderMode=cv2.BORDER_REFLECT)


def gather(train: Path) -> list[RealLine]:
    if (path := bundled_model()) is None:
        raise SystemExit("The teacher comes with rapidocr: run `make training-setup`.")
    detector, teacher, lines = Detector(threads=1), PaddleReader(path), []
    for source in SETS:
        for image in read_set(train / source):
            pixels, is_held_out = read_image(image.path), zlib.crc32(image.path.name.encode()) % _HELD_OUT == 0
            words = [
                (region.points, region.text.replace("_", "") if source == "typed" else region.text)  # `_` underlines
                for region in image.regions
                if region.text and not region.ignore and len(region.points) % 2 == 0
                if Band(region.points).height >= _LEAST_HEIGHT
            ]
            for view in _views(pixels) if source == "textless" else [pixels]:
                for polygon, text in _lines_of(source, view, words, detector, teacher):
                    lines.append(RealLine(_cut(view, polygon), text, source, is_held_out))
        print(f"{source}: {len(lines)} real lines so far", flush=True)
    return lines


def grounds(train: Path) -> list[np.ndarray]:
    """Grey photos without text."""
    return [cv2.imread(str(path), cv2.IMREAD_GRAYSCALE) for path in sorted((train / "textless/images").iterdir())]
