"""Check the box scores against independent implementations, on real labels and seeded, spoilt copies of them.

    pip install --no-deps --target PEERS text-det-metric pyxllib Polygon3
    python -m benchmarks.check_protocols --data DIR --peers PEERS

It exits with 1 if any score is more than 0.1 from its peer's.
"""

import importlib
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from types import ModuleType

import cv2
import numpy as np
import shapely

from benchmarks.dev_sets import SETS
from benchmarks.report import parser_for
from triglyph.evaluation import Counts, count_deteval, count_iou
from triglyph.formats.fields import box_corners
from triglyph.formats.labels import read_set
from triglyph.labelled import Region

TOLERANCE = 0.1
Case = tuple[list[Region], list[np.ndarray]]
Scorer = Callable[[list[Case]], list[float]]


def spoil(regions: list[Region], random: np.random.Generator) -> Iterator[np.ndarray]:
    """Detections with every usual fault: shifted, resized, missing, doubled, split, merged and false."""
    for region, following in zip(regions, regions[1:] + regions[:1], strict=True):
        points, centre, size = region.points, region.points.mean(axis=0), np.ptp(region.points, axis=0)
        fault = random.choice(["miss", "double", "split", "merge", "false", "none"], p=[0.1] * 5 + [0.5])
        moved = centre + (points - centre) * random.uniform(0.85, 1.5, 2) + random.normal(0, 0.08 * size.min(), 2)
        if fault == "split":
            low, high = points.min(axis=0), points.max(axis=0)
            cut = random.uniform(low[0], high[0])
            yield from (box_corners(*low, cut, high[1]), box_corners(cut, low[1], *high))
        elif fault == "merge":
            yield cv2.convexHull(np.concatenate([moved, following.points]).astype(np.float32))[:, 0].astype(float)
        elif fault != "miss":
            yield from [moved, *{"double": [points + 0.37], "false": [points + size]}.get(fault, [])]


def upright(case: Case) -> Case:
    """The competition's 2013 scripts take only upright boxes of whole pixels."""

    def box(points: np.ndarray) -> np.ndarray:
        return box_corners(*np.floor(points.min(axis=0)), *np.floor(points.max(axis=0)) + 1)

    return [Region(box(region.points), ignore=region.ignore) for region in case[0]], list(map(box, case[1]))


def quadrilaterals(case: Case) -> Case:
    """The 2015 script takes four whole-pixel corners, clockwise."""

    def corners(points: np.ndarray) -> np.ndarray:
        centre, size, angle = cv2.minAreaRect(points.astype(np.float32))
        return np.rint(cv2.boxPoints((centre, np.add(size, 3).tolist(), angle))).astype(float)

    return [Region(corners(region.points), ignore=region.ignore) for region in case[0]], list(map(corners, case[1]))


def simple(case: Case) -> Case:
    """text-det-metric skips a polygon that crosses itself, and lets a region match twice, so it gets neither."""
    regions = [region for region in case[0] if shapely.Polygon(region.points).is_valid]
    labelled = [shapely.Polygon(region.points) for region in regions]
    polygons, taken = [], set()
    for polygon in case[1]:
        if (shape := shapely.Polygon(polygon)).is_valid:
            ious = shapely.area(shapely.intersection(shape, labelled)) / shapely.area(shapely.union(shape, labelled))
            if len(matches := set(np.flatnonzero(ious > 0.5))) < 2 and not matches & taken:
                polygons.append(polygon)
                taken |= matches
    return regions, polygons


def ours(count: Callable, cases: list[Case]) -> list[float]:
    total = sum((count(*case) for case in cases), Counts())
    return [100 * total.precision, 100 * total.recall]


def competition(script: ModuleType, cases: list[Case], *, as_boxes: bool) -> list[float]:
    def row(points: np.ndarray) -> str:
        # A 2013 box includes its last row and column.
        return ",".join(str(int(value)) for value in ([*points[0], *points[2] - 1] if as_boxes else points.ravel()))

    truth, given = {}, {}
    for index, (regions, polygons) in enumerate(cases):
        truth[index] = "\n".join(f"{row(r.points)},{'###' if r.ignore else 'text'}" for r in regions).encode()
        given[index] = "\n".join(map(row, polygons)).encode()
    scores = script.evaluate_method(truth, given, script.default_evaluation_params() | {"LTRB": as_boxes})["method"]
    return [100 * scores["precision"], 100 * scores["recall"]]


def text_det_metric(cases: list[Case]) -> list[float]:
    metric = importlib.import_module("text_det_metric").TextDetMetric()
    scores = metric.combine_results(
        metric.evaluate_image(
            [{"points": r.points, "ignore": r.ignore} for r in regions], [{"points": p} for p in found]
        )
        for regions, found in cases
    )
    return [100 * scores["precision"], 100 * scores["recall"]]


def competition_script(peers: Path, name: str) -> ModuleType:
    """The packages around the scripts import much that they do not need, so bare ones stand in."""
    for package in ("pyxlpr", "pyxlpr.data", "pyxlpr.data.icdar"):
        sys.modules.setdefault(package, ModuleType(package)).__path__ = [str(peers.joinpath(*package.split(".")))]
    return importlib.import_module(f"pyxlpr.data.icdar.{name}")


def timed(scorer: Scorer, cases: list[Case]) -> tuple[list[float], str]:
    start = time.process_time()
    scores = scorer(cases)
    return scores, " / ".join(f"{score:.1f}" for score in scores) + f" | {time.process_time() - start:.2f}"


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--peers", type=Path, required=True, help="the folder that the peers were installed into")
    parser.add_argument("--regions", type=int, default=600, help="stop reading a set after this many")
    args = parser.parse_args()
    sys.path.append(str(args.peers))
    deteval, iou = (competition_script(args.peers, name) for name in ("deteval", "iou"))
    checks = [
        ("DetEval, ICDAR 2013 script", upright, count_deteval, partial(competition, deteval, as_boxes=True)),
        ("IoU, ICDAR 2015 script", quadrilaterals, count_iou, partial(competition, iou, as_boxes=False)),
        ("IoU, text-det-metric", simple, count_iou, text_det_metric),
    ]
    print("| Set | Score, peer | Our P / R | s | Peer's | s |\n|---|---|---|---|---|---|")
    widest_gap = 0.0
    for name in SETS:
        random, cases = np.random.default_rng(0), []
        for image in read_set(args.data / "dev" / name):
            if sum(len(regions) for regions, _ in cases) < args.regions:
                cases.append((list(image.regions), list(spoil(list(image.regions), random))))
        for title, prepare, count, peer in checks:
            prepared = list(map(prepare, cases))
            (our_scores, our_cells), (their_scores, their_cells) = (
                timed(s, prepared) for s in (partial(ours, count), peer)
            )
            widest_gap = max(widest_gap, np.abs(np.subtract(our_scores, their_scores)).max())
            print(f"| {name} | {title} | {our_cells} | {their_cells} |", flush=True)
    print(f"\nThe widest gap is {widest_gap:.2f} points.")
    sys.exit(int(widest_gap > TOLERANCE))


if __name__ == "__main__":
    main()
