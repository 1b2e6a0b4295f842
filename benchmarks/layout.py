"""Measure blocks and reading order. docs/layout.md defines the figures.

python -m benchmarks.layout [--data DIR] [--pdfs PDF...] [--transcribed IMAGE...]
"""

import re
import time
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import pypdfium2

import triglyph
from benchmarks.report import parser_for, print_table
from triglyph.evaluation.shapes import find_overlaps, to_shapes
from triglyph.formats.fields import box_corners
from triglyph.formats.images import read_image
from triglyph.formats.labels import read_set
from triglyph.labelled import Region
from triglyph.layout.order import in_blocks
from triglyph.result import Line, Result

PAGES_OF_A_PDF = 4
PIXELS_TO_A_POINT = 2
FEWEST_LETTERS, SHARE_OF_LETTERS = 20, 0.9  # in a line of prose
LETTERS_AT_A_BREAK = 6  # on each side, that must follow each other in what was read
WIDEST_SPACE = 1.2  # heights; a text layer's line is divided at a wider one
SHARE_IN_BUBBLE = 0.5  # of a line
FURIGANA = 0.65  # of a bubble's thickest line; thinner ones are passed over
DETECTOR = triglyph.Detector(threads=1)


def plain(text: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold())


def is_prose(text: str) -> bool:
    return sum(map(str.isalpha, plain(text))) >= max(FEWEST_LETTERS, SHARE_OF_LETTERS * len(plain(text)))


def percent(verdicts: Sequence[bool]) -> float:
    return 100 * float(np.mean(verdicts)) if len(verdicts) else float("nan")


def layer_lines(page: pypdfium2.PdfPage) -> list[Line]:
    """The lines of a page's text layer, in its order."""
    layer, rows = page.get_textpage(), []
    for index in range(layer.count_chars()):
        character = chr(pypdfium2.raw.FPDFText_GetUnicode(layer, index))
        if character.isspace():
            if rows and rows[-1][-1]:
                rows[-1].append([])
            continue
        left, bottom, right, top = layer.get_charbox(index, loose=True)
        size = pypdfium2.raw.FPDFText_GetFontSize(layer, index)
        size = size if size > 2 else top - bottom  # some writers scale a font of size 1
        middle = page.get_height() - (top + bottom) / 2
        box = np.array([left, middle - 0.55 * size, right, middle + 0.55 * size]) * PIXELS_TO_A_POINT
        last = next(word[-1][1] for word in rows[-1][::-1] if word) if rows else None
        if last is None or not _continues(last, box):
            rows.append([[]])
        rows[-1][-1].append((character, box))
    return [_line([word for word in row if word]) for row in rows]


def _continues(last: np.ndarray, box: np.ndarray) -> bool:
    height = max(last[3] - last[1], box[3] - box[1])
    return (
        -height < box[0] - last[2] < WIDEST_SPACE * height and abs(box[1] + box[3] - last[1] - last[3]) < 1.2 * height
    )


def _line(words: list[list[tuple[str, np.ndarray]]]) -> Line:
    boxes = np.array([box for word in words for _, box in word])
    top, bottom = np.median(boxes[:, 1::2], axis=0)
    outlines = tuple(box_corners(word[0][1][0], top, word[-1][1][2], bottom) for word in words)
    starts = tuple(np.cumsum([0, *map(len, words[:-1])]).tolist())
    text = " ".join("".join(character for character, _ in word) for word in words)
    polygon = box_corners(boxes[:, 0].min(), top, boxes[:, 2].max(), bottom)
    return Line(polygon, 1.0, np.array([box_corners(*box) for box in boxes]), outlines, starts, text)


def layer_breaks(truth: Sequence[Line], lines: Sequence[Line]) -> Iterator[tuple[Line, bool, bool]]:
    """For each break in prose: the line before, whether the next is in another column, and whether `lines` follow."""
    boxes = np.array([line.box for line in lines]).reshape(-1, 4)

    def number_at(line: Line, end: int) -> int:
        """Of the line that lies at this one's start (0) or end (-1). Negative if there is none."""
        x, y = line.character_polygons[end * 5 + 2].mean(axis=0)[0], line.polygon[:, 1].mean()
        holders = np.flatnonzero(((boxes[:, :2] <= (x, y)) & (boxes[:, 2:] >= (x, y))).all(axis=1))
        return min(holders.tolist(), key=lambda at: abs(boxes[at, 1::2].mean() - y), default=-9)

    for first, second in pairwise(truth):
        if is_prose(first.text) and is_prose(second.text):
            is_next_column = second.box[3] < first.box[1] and second.box[0] > first.box[2]
            yield first, is_next_column, number_at(second, 0) - number_at(first, -1) == 1


def pdf_rows(paths: Sequence[Path]) -> Iterator[list]:
    breaks: dict[str, list] = {"The text layer's": [], "Detected": []}
    pages = [page for path in paths for page in list(pypdfium2.PdfDocument(path))[:PAGES_OF_A_PDF]]
    for page in pages:
        truth = layer_lines(page)
        shuffled = [truth[at] for at in np.random.default_rng(0).permutation(len(truth))]
        breaks["The text layer's"].append(list(layer_breaks(truth, in_blocks(shuffled))))
        found = DETECTOR.detect(page.render(scale=PIXELS_TO_A_POINT).to_pil())
        breaks["Detected"].append(list(layer_breaks(truth, found.lines)))
    for name, by_page in breaks.items():
        every = [it for page in by_page for it in page]
        turns = [is_kept for _, is_next_column, is_kept in every if is_next_column]
        whole = percent([all(it[2] for it in page) for page in by_page if page])
        yield [name, len(pages), len(every), percent([it[2] for it in every]), len(turns), percent(turns), whole]


def flow_rows(folder: Path, recognizer: triglyph.Recognizer) -> Iterator[list]:
    transcripts = {path.stem: path.read_text("utf-8").splitlines() for path in folder.glob("text/*.txt")}
    pages = [(read_image(it.path), transcripts[it.path.stem]) for it in read_set(folder) if it.path.stem in transcripts]
    for turns in range(4):
        kept, oriented = [], 0
        for image, rows in pages:
            result = recognizer.read(DETECTOR.detect(np.rot90(image, -turns)))
            text = plain("".join(line.text or "" for line in result.lines))
            breaks = [(plain(a), plain(b)) for a, b in pairwise(rows) if is_prose(a) and is_prose(b)]
            kept += [a[-LETTERS_AT_A_BREAK:] + b[:LETTERS_AT_A_BREAK] in text for a, b in breaks]
            oriented += result.orientation == 90 * turns
        yield [90 * turns, percent(kept), f"{oriented} of {len(pages)}"]


def bubble_blocks(bubbles: Sequence[Region], result: Result) -> list[set[int]]:
    """The numbers of the blocks that each bubble's lines are in."""
    shapes, members = to_shapes(line.polygon for line in result.lines), [[] for _ in bubbles]
    for bubble, line, area in zip(*find_overlaps(to_shapes(it.points for it in bubbles), shapes), strict=True):
        if area > SHARE_IN_BUBBLE * shapes[line].area:
            members[bubble].append(result.lines[line])

    def thickness(line: Line) -> float:
        return float(np.linalg.norm(line.polygon[0] - line.polygon[-1]))

    return [
        {line.membership.block for line in lines if thickness(line) > FURIGANA * max(map(thickness, lines))}
        for lines in members
    ]


def bubble_row(pages: Sequence[tuple[Sequence[Region], Result]]) -> list:
    found, whole, alone, in_order = [], [], [], []
    for bubbles, result in pages:
        blocks = bubble_blocks([it for it in bubbles if not it.ignore], result)
        found += map(bool, blocks)
        whole += [len(own) == 1 for own in blocks]
        alone += [len(own) == 1 and sum(own <= other for other in blocks) == 1 for own in blocks]
        in_order += [min(first) < min(second) for first, second in pairwise(filter(None, blocks))]
    return [len(found), *map(percent, (found, whole, alone, in_order))]


def time_rows(data: Path) -> Iterator[list]:
    for name in ("scene", "web", "forms", "pages", "bubbles"):
        items, whole, layout = read_set(data / "dev" / name)[:25], 0.0, 0.0
        DETECTOR.detect(items[0].path)
        for image in (read_image(item.path) for item in items):
            started = time.process_time()
            lines = DETECTOR.detect(image).lines
            detected = time.process_time()
            in_blocks(lines)
            whole, layout = whole + detected - started, layout + time.process_time() - detected
        yield [name, 1000 * whole / len(items), f"{1000 * layout / len(items):.2f}", 100 * layout / (whole - layout)]


def character_error(wanted: str, text: str) -> float:
    """The edit distance, as a percentage of the wanted text's length. Any run of white space is one space."""
    wanted, text = (" ".join(it.split()) for it in (wanted, text))
    codes, steps = np.array([*map(ord, text)]), np.arange(len(text) + 1)
    costs = steps
    for character in wanted:
        costs = np.minimum(costs + 1, np.r_[costs[0] + 1, costs[:-1] + (codes != ord(character))])
        costs = np.minimum.accumulate(costs - steps) + steps
    return 100 * float(costs[-1]) / len(wanted)


def main() -> None:
    parser = parser_for(__doc__, needs_data=False)
    parser.add_argument("--pdfs", type=Path, nargs="+", metavar="PDF", help="whose text layers are in reading order")
    parser.add_argument("--transcribed", type=Path, nargs="+", metavar="IMAGE", help="each with its text in a .txt")
    options = parser.parse_args()
    if options.pdfs:
        header = ("Lines", "Pages", "Breaks", "Flow, %", "To the next column", "Followed, %", "Faultless pages, %")
        print_table(header, pdf_rows(options.pdfs))
    if options.data:
        bubbles = [(item.regions, DETECTOR.detect(item.path)) for item in read_set(options.data / "dev" / "bubbles")]
        print_table(("Bubbles", "Found, %", "One block, %", "Of its own, %", "In order, %"), [bubble_row(bubbles)])
        print_table(("Set", "Detection, ms", "Layout, ms", "Added, %"), time_rows(options.data))
        print_table(
            ("Turned by", "Flow, %", "Oriented"), flow_rows(options.data / "dev" / "pages", triglyph.Recognizer())
        )
    for path in options.transcribed or ():
        result = triglyph.Recognizer().read(DETECTOR.detect(path))
        wanted, by_line = path.with_suffix(".txt").read_text("utf-8"), " ".join(it.text or "" for it in result.lines)
        errors = [character_error(wanted, text) for text in (by_line, result.text)]
        print_table(("Image", "Character error of the lines, %", "Of the text, %"), [[path.name, *errors]])


if __name__ == "__main__":
    main()
