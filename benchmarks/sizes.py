"""Whether a page gives the same lines at any size and at each quarter turn, and what each size costs.

python -m benchmarks.sizes [--model FILE] PAGE...

Each figure is the percentage, by length, of the lines that have a match, on whichever side has fewer. In brackets
are the number of lines and the CPU time.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import shapely
from PIL import Image

from benchmarks.report import print_table
from triglyph import Detector
from triglyph.formats.images import read_image
from triglyph.geometry.bands import length_of, to_rungs

SIZES = (0.6, 0.8, 1.4, 2, 2.6, 3.5)
TURNS = (1, 2, 3)
SAME_LINE = 0.5  # IoU


def agreement(usual: list[np.ndarray], found: list[np.ndarray]) -> float:
    if not usual or not found:
        return 100.0 * (len(usual) == len(found))
    ours, theirs = (shapely.buffer([shapely.Polygon(it) for it in lines], 0) for lines in (usual, found))
    left, right = shapely.STRtree(theirs).query(ours, "intersects")
    shared = shapely.area(shapely.intersection(ours[left], theirs[right]))
    is_same = shared > SAME_LINE * (shapely.area(ours[left]) + shapely.area(theirs[right]) - shared)
    lengths = [np.array([length_of(to_rungs(it)) for it in lines]) for lines in (usual, found)]
    shares = (it[np.unique(side[is_same])].sum() / it.sum() for it, side in zip(lengths, (left, right), strict=True))
    return 100 * float(min(shares))


def timed_lines(detector: Detector, image: np.ndarray) -> tuple[list[np.ndarray], float]:
    started = time.process_time()
    lines = detector.detect(image).lines
    return [line.polygon.astype(float) for line in lines], 1000 * (time.process_time() - started)


def measure(detector: Detector, image: np.ndarray) -> list[str]:
    """The usual number of lines; then, for each variant, its agreement, its number of lines and its time."""
    detector.detect(image)
    usual, milliseconds = timed_lines(detector, image)
    cells = [f"{len(usual)} lines, {milliseconds:.0f} ms"]
    for size in SIZES:
        resized = Image.fromarray(image).resize(
            [round(size * it) for it in image.shape[1::-1]], Image.Resampling.BICUBIC
        )
        found, milliseconds = timed_lines(detector, np.asarray(resized))
        cells.append(f"{agreement(usual, [it / size for it in found]):.1f} ({len(found)}, {milliseconds:.0f} ms)")
    for _ in TURNS:
        usual = [np.column_stack([it[:, 1], image.shape[1] - it[:, 0]]) for it in usual]
        image = np.ascontiguousarray(np.rot90(image))
        found, _ = timed_lines(detector, image)
        cells.append(f"{agreement(usual, found):.1f} ({len(found)})")
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pages", nargs="+", type=Path, metavar="PAGE")
    parser.add_argument("--model", default="default", help="a name or a file")
    options = parser.parse_args()
    detector = Detector(options.model)
    header = ["", "As it is", *(f"× {it}" for it in SIZES), *(f"{90 * it}°" for it in TURNS)]
    print_table(header, ([page.name, *measure(detector, read_image(page))] for page in options.pages))


if __name__ == "__main__":
    main()
