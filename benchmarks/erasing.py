"""Measure erasing: its error against clean photos, what it leaves and spoils of manga, and the text found afterwards.

python -m benchmarks.erasing --data DIR [--every N] [--sheet FILE]
"""

import time
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps

import triglyph
from benchmarks.captions import STYLES, captions
from benchmarks.report import parser_for, print_table
from triglyph.formats.images import read_image
from triglyph.formats.masks import INK, read_mask
from triglyph.hiding.canvas import grown
from triglyph.hiding.erasing import Eraser

MARGIN = 2  # px round the exact footprint, for Telea's fill
REAL_SETS = ("web", "scene", "subtitles")
SHEET = {"web": 10, "scene": 7, "subtitles": 6, "manga": 2, "bubbles": 2, "curved": 2}  # pictures, evenly spaced
LONG_STROKE = 100  # px; dark shapes as long as this are borders, bubbles and drawings, and no letters
BREAK = 8  # pixels of such a shape, touching each other, whose loss shows


def _images(data: Path, name: str) -> list[Path]:
    return sorted((data / "dev" / name / "images").iterdir())


def caption_rows(data: Path, every: int) -> Iterator[list]:
    """Error is the absolute difference from the whole clean photo, so text that was not found counts in full."""
    for index, style in enumerate(STYLES):
        measures = []
        for image, clean, exact in captions(_images(data, "textless")[index % 2 :: 2 * every], style, seed=0):
            erased, mask, *_ = Eraser().hide_image(image)
            telea = cv2.inpaint(image, grown(exact, MARGIN).view(np.uint8), 3, cv2.INPAINT_TELEA)
            errors = [cv2.norm(result, clean, cv2.NORM_L1) for result in (erased, telea)]
            measures.append([*errors, exact.sum(), (mask & exact).sum(), mask.sum()])
        ours, teleas, area, covered, masked = np.sum(measures, axis=0)
        yield [style, len(measures), f"{ours / teleas:.2f}", 100 * covered / area, f"{masked / area:.2f}"]


def lost_drawing(page: np.ndarray, erased: np.ndarray, ink: np.ndarray) -> np.ndarray:
    """The pixels of long dark shapes, away from the labelled ink, that have turned light."""
    before, after = page[..., 1], erased[..., 1]
    _, shapes, boxes, _ = cv2.connectedComponentsWithStats(((before < 128) & ~grown(ink, MARGIN)).view(np.uint8))
    return (shapes > 0) & (boxes[:, 2:4].max(axis=1) >= LONG_STROKE)[shapes] & (after > before.astype(int) + 100)


def manga_rows(data: Path, every: int) -> Iterator[list]:
    measures = []
    for path in _images(data, "manga")[::every]:
        page, ink = read_image(path), read_mask(path.parents[1] / "masks" / f"{path.stem}.png") == INK
        erased, mask, *_ = Eraser().hide_image(page)
        lost = lost_drawing(page, erased, ink)
        areas = cv2.connectedComponentsWithStats(lost.view(np.uint8))[2][1:, cv2.CC_STAT_AREA]
        measures.append([ink.sum(), (ink & ~mask).sum(), (areas >= BREAK).sum(), (areas >= BREAK).any()])
    labelled, stays, breaks, pages = np.sum(measures, axis=0)
    yield [len(measures), 100 * stays / labelled, breaks, pages]


def real_rows(data: Path, every: int) -> Iterator[list]:
    for name in REAL_SETS:
        is_clear, seconds, megapixels = [], [], []
        for image in map(read_image, _images(data, name)[::every]):
            started = time.process_time()
            erased = triglyph.erase(image)
            seconds.append(time.process_time() - started)
            is_clear.append(not triglyph.detect(erased).lines)
            megapixels.append(image.size / 3e6)
        times = (round(1000 * summary(seconds)) for summary in (np.mean, np.max))
        yield [name, len(is_clear), 100 * np.mean(is_clear), f"{np.mean(megapixels):.2f}", *times]


def draw_sheet(data: Path, target: Path, cell: tuple[int, int] = (640, 480)) -> None:
    """Each picture above its result, to judge by eye."""
    folders = [(_images(data, name), count) for name, count in SHEET.items()]
    paths = [files[len(files) * index // count] for files, count in folders for index in range(count)]
    sheet = Image.new("RGB", (5 * cell[0], 2 * cell[1] * -(-len(paths) // 5)), "grey")
    for index, image in enumerate(map(read_image, paths)):
        for row, pixels in enumerate((image, triglyph.erase(image)), 2 * (index // 5)):
            sheet.paste(ImageOps.contain(Image.fromarray(pixels), cell), (index % 5 * cell[0], row * cell[1]))
    sheet.save(target)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth image")
    parser.add_argument("--sheet", type=Path, metavar="FILE", help="draw a sheet of real results instead")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    if options.sheet:
        draw_sheet(options.data, options.sheet)
        return
    header = ("Captions", "Photos", "Error / Telea's", "Footprint covered, %", "Mask / footprint")
    print_table(header, caption_rows(options.data, options.every))
    header = ("Manga pages", "Ink that stays, %", "Breaks in the drawing", "Pages with a break")
    print_table(header, manga_rows(options.data, options.every))
    header = ("Set", "Images", "No text found afterwards, %", "Megapixels", "ms", "Slowest, ms")
    print_table(header, real_rows(options.data, options.every))


if __name__ == "__main__":
    main()
