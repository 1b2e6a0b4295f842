"""Small text in large images: what is found, the time on one and two threads, and the working memory."""

import multiprocessing
import resource
import time
from pathlib import Path

import numpy as np
import psutil
import shapely
from PIL import Image, ImageDraw, ImageFont

from benchmarks.report import parser_for, print_table
from benchmarks.rival import Rival
from training.synthetic.fonts import font_files
from training.synthetic.phrases import phrase
from triglyph import Detector

# Width, height, and the grid on which lines of 12 px text are scattered.
PICTURES = {
    "4K screenshot": (3840, 2160, (480, 72)),
    "Page capture": (600, 15_000, (600, 40)),
    "Drawing": (20_000, 15_000, (1000, 500)),
}
RIVAL_SCALES = (0.375, 0.5, 0.625, 0.75, 1.0)
RIVAL_PIXELS = 20e6  # beyond this it needs gigabytes, so it gets a corner and its time is scaled up


def draw(width: int, height: int, grid: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
    """A picture with rules between its lines of text, and their boxes."""
    rng, font = np.random.default_rng(0), ImageFont.truetype(font_files("cantarell/*Regular*")[0], 12)
    image, boxes = np.full((height, width, 3), 250, np.uint8), []
    for top in range(0, height - grid[1] + 1, grid[1]):
        for left in range(0, width, grid[0]):
            cell = Image.new("RGB", grid, (250,) * 3)
            pen, text = ImageDraw.Draw(cell), " ".join(phrase(rng, "latin", int(rng.integers(6, 28))))
            place = (int(rng.integers(8, grid[0] - 330)), int(rng.integers(6, grid[1] - 22)))
            pen.rectangle((0, 0, *grid), outline=(120,) * 3)
            pen.text(place, text, (30,) * 3, font)
            image[top : top + grid[1], left : left + grid[0]] = np.asarray(cell)
            boxes.append(np.add(pen.textbbox(place, text, font), (left, top) * 2))
    return image, np.array(boxes)


def found_once(boxes: np.ndarray, polygons: list[np.ndarray]) -> int:
    """How many lines just one detection touches, and holds from end to end."""
    left, top, right, bottom = boxes.T
    spines = shapely.linestrings(np.stack([left + 4, right - 4], 1), np.stack([(top + bottom) / 2] * 2, 1))
    tree = shapely.STRtree([shapely.Polygon(polygon).buffer(0) for polygon in polygons])
    touched, held = (np.bincount(tree.query(spines, how)[0], minlength=len(boxes)) for how in ("intersects", "within"))
    return int(np.count_nonzero((touched == 1) & (held == 1)))


def best_time(work, image: np.ndarray) -> tuple[float, object]:
    times = []
    while len(times) < 5 and sum(times) < 6:
        started = time.perf_counter()
        answer = work(image)
        times.append(time.perf_counter() - started)
    return 1000 * min(times), answer


def working_memory(name: str) -> float:
    """Peak MB beyond the image and its mask, in a fresh process. A mask takes no room until it is painted."""
    detector, (image, _) = Detector(), draw(*PICTURES[name])
    detector.detect(image[:300, :600].copy())
    before = psutil.Process().memory_info().rss

    def peak() -> float:
        return (1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1e6

    detector.pipeline.stages.locate(image, map)
    while_locating, mask = peak(), detector.detect(image).mask
    mask[:] = True
    return max(while_locating, peak() - mask.nbytes / 1e6)


def rival_row(model: Path, image: np.ndarray, boxes: np.ndarray, share_to_match: float) -> list[object]:
    """The smallest scale at which the rival finds as much as we do, to within a point; failing that, its best."""
    part = min(1, (RIVAL_PIXELS * 3 / image.size) ** 0.5)
    corner = image[: int(part * image.shape[0]), : int(part * image.shape[1])].copy()
    inside, trials = boxes[(boxes[:, 2] < corner.shape[1]) & (boxes[:, 3] < corner.shape[0])], []
    for scale in RIVAL_SCALES:
        milliseconds, polygons = best_time(Rival(model, int(scale * max(corner.shape))).detect_bgr, corner)
        trials.append(
            (found_once(inside, polygons) / len(inside), int(scale * max(image.shape)), milliseconds / part**2)
        )
        if trials[-1][0] >= share_to_match - 0.01:
            break
    share, side, milliseconds = max(trials, key=lambda trial: trial[0])
    return [side, 100 * share, round(milliseconds)]


def main() -> None:
    model, rows = parser_for(__doc__, rival=True, needs_data=False).parse_args().rival, []
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        memory = pool.map(working_memory, PICTURES, chunksize=1)
    for (name, shape), megabytes in zip(PICTURES.items(), memory, strict=True):
        image, boxes = draw(*shape)
        (one, result), (two, _) = (best_time(Detector(threads=threads).detect, image) for threads in (1, 2))
        found = found_once(boxes, [line.polygon for line in result.lines])
        rival = rival_row(model, image, boxes, found / len(boxes))
        counts = [f"{found} of {len(boxes)}", len(result.lines)]
        rows.append([name, *counts, round(one), round(two), round(megabytes), *rival, f"{one / rival[-1]:.2f}"])
    ours = ["Lines found once, whole", "Lines given", "ms", "ms, two threads", "Working MB"]
    print_table(["", *ours, "Rival's side", "Its % found", "Its ms", "Time ratio"], rows)


if __name__ == "__main__":
    main()
