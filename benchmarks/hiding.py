"""Measure how much of the labelled text redaction covers.

python -m benchmarks.hiding --data DIR [--every N]
"""

import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

import triglyph
from benchmarks.faint import KINDS, faint_texts
from benchmarks.report import parser_for, print_table
from benchmarks.screenshots import Screenshot, screenshots
from triglyph.formats.images import read_image
from triglyph.formats.labels import read_set
from triglyph.hiding.redacting import Redactor
from triglyph.labelled import LabelledImage, Region

FAINT_PICTURES = 32  # of each kind and format
ADDRESS = r"\S+@\S+"  # three characters can match, so few lines are too short for it
SCREENSHOTS = {1: 12, 2: 4}  # at each density


def _box(region: Region) -> list[int]:
    return np.rint([*region.points.min(axis=0), *region.points.max(axis=0)]).clip(0).astype(int).tolist()


def character_boxes(region: Region) -> np.ndarray:
    """A word's box, divided evenly among its characters, as (n, 4). The boxes are upright, even in slanted words."""
    left, top, right, bottom = _box(region)
    count = 0 if region.ignore else len("".join(region.text.split())) or round((right - left) / (bottom - top))
    if count > 2 and bottom - top > 2 * (right - left):
        return np.array([(left, a, right, b) for a, b in pairwise(np.linspace(top, bottom, count + 1))])
    return np.reshape([(a, top, b, bottom) for a, b in pairwise(np.linspace(left, right, count + 1))], (-1, 4))


def with_characters(item: LabelledImage) -> Screenshot:
    image = read_image(item.path)
    labelled = np.zeros(image.shape[:2], bool)
    for left, top, right, bottom in map(_box, item.regions):
        labelled[top:bottom, left:right] = True
    return Screenshot(image, np.concatenate([np.empty((0, 4)), *map(character_boxes, item.regions)]), labelled.sum())


def is_covered(boxes: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """For each box, whether every pixel of it is."""
    bare = cv2.integral((~mask).view(np.uint8))
    left, top, right, bottom = np.rint(boxes).astype(int).clip(0, 2 * mask.shape[::-1]).T
    return bare[bottom, right] - bare[top, right] - bare[bottom, left] + bare[top, left] == 0


def redacting_rows(data: Path, every: int) -> Iterator[list]:
    sets = {name: map(with_characters, read_set(data / "dev" / name)[::every]) for name in ("web", "forms")}
    sets["screenshots"] = (it for density, n in SCREENSHOTS.items() for it in screenshots(-(-n // every), density, 0))
    for name, items in sets.items():
        covered, centres, areas, seconds = [], [], np.zeros(2), []
        for image, characters, area in items:
            started = time.process_time()
            mask = Redactor().hide_image(image).mask
            seconds.append(time.process_time() - started)
            covered += is_covered(characters, mask).tolist()
            middles = np.floor((characters[:, :2] + characters[:, 2:]) / 2)
            centres += is_covered(np.hstack([middles, middles + 1]), mask).tolist()
            areas += mask.sum(), area
        yield [
            name,
            len(covered),
            f"{100 * np.mean(covered):.2f}",
            f"{100 * np.mean(centres):.2f}",
            f"{areas[0] / areas[1]:.2f}",
            1000 * np.mean(seconds),
        ]


def faint_rows(every: int) -> Iterator[list]:
    for kind in KINDS:
        row: list = [kind]
        for file_format in ("PNG", "JPEG"):
            pictures = faint_texts(FAINT_PICTURES // every, kind, file_format, seed=0)
            shares = [Redactor().hide_image(picture.file).mask[picture.ink].mean() for picture in pictures]
            row.append(f"{sum(share > 0.97 for share in shares)} of {len(shares)}")
        yield row


def textless_rows(data: Path, every: int) -> Iterator[list]:
    photos = sorted((data / "dev" / "textless" / "images").iterdir())[::every]
    for match in (None, ADDRESS):
        shares = np.array([Redactor(match=match).hide_image(photo).mask.mean() for photo in photos])
        yield [match or "all text", len(photos), np.count_nonzero(shares), f"{100 * shares.mean():.2f}"]


def speed_rows(data: Path, every: int) -> Iterator[list]:
    """CPU time for a page, against detecting and reading it with the same recogniser."""
    pages = [read_image(item.path) for item in read_set(data / "dev" / "pages")[::every]]

    def milliseconds(job: Callable[[np.ndarray], object]) -> float:
        job(pages[0][:400, :400])  # loads the models
        started = time.process_time()
        for page in pages:
            job(page)
        return 1000 * (time.process_time() - started) / len(pages)

    plain = milliseconds(triglyph.redact)
    for name, has_second in (("Alone", False), ("With `ocr`", True)):
        reader = triglyph.Recognizer(second_opinion=has_second)
        reading = milliseconds(lambda page, reader=reader: reader.read(triglyph.detect(page)))
        matching = milliseconds(partial(triglyph.redact, match=ADDRESS, recognizer=reader))
        yield [name, reading, plain, plain / reading, matching, matching / reading]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth image")
    options = parser.parse_args()
    triglyph.redact(np.zeros((64, 64, 3), np.uint8))  # loads the model
    header = ("Redacted", "Characters", "Fully covered, %", "Centre covered, %", "Covered / labelled area", "ms")
    print_table(header, redacting_rows(options.data, options.every))
    print_table(("Faint text covered", "PNG", "JPEG"), faint_rows(options.every))
    print_table(
        ("Sought", "Textless photos", "Changed", "Pixels covered, %"), textless_rows(options.data, options.every)
    )
    print_table(("Reader", "Read, ms", "Redact", "Ratio", "Match", "Ratio"), speed_rows(options.data, options.every))


if __name__ == "__main__":
    main()
