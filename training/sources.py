"""The pictures that the recipes learn from."""

import json
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import shapely

from triglyph.adaptation.targets import Example, make_example
from triglyph.labelled import Region

REAL_SETS = ("curved", "bilingual", "scene", "strokes", "web", "forms", "textless")
TAUGHT_SETS = tuple(name for name in REAL_SETS if name != "forms")  # the forms are labelled in full
# The mixtures must see the mistakes that the networks make on pictures new to them.
HOLD_BACK_EVERY = 10
SMALLEST_GROUND = 280  # px


def read_rows(folder: Path) -> Iterator[tuple[Path, list[dict]]]:
    """A set's regions with all their keys; synthetic ones have more than a `Region` keeps."""
    for row in (folder / "Label.txt").read_text("utf-8").splitlines():
        name, regions = row.split("\t")
        yield folder / name, json.loads(regions)


def _union(regions: list[Region]) -> shapely.Geometry:
    return shapely.union_all([shapely.Polygon(r.points).buffer(0) for r in regions if len(r.points) > 2])


def _with_teacher(regions: list[Region], boxes: list[dict]) -> list[Region]:
    """Add text that the labels omit: as text where they only declined to read it, and as unknown elsewhere."""
    words, declined = _union([r for r in regions if not r.ignore]), _union([r for r in regions if r.ignore])
    added = []
    for box in boxes:
        shape, points = shapely.Polygon(box["points"]), np.array(box["points"])
        if box["score"] < 0.7 or shape.intersection(words).area > 0.25 * box["fill"] ** 2 * shape.area:
            continue
        short, long = sorted(np.hypot(*np.diff(points[:3], axis=0).T))
        is_clear = box["score"] > 0.85 and box["fill"] > 0.8 and short > 12 and long > 1.8 * short
        is_text = is_clear and shape.intersection(declined).area > 0.5 * shape.area
        added.append(Region(points, ignore=not is_text))
    return regions + added


def load_example(path: Path, labels: list[dict], teacher_boxes: list[dict] | None = None) -> Example:
    regions = [Region(np.array(r["points"], float), r["transcription"], r["transcription"] == "###") for r in labels]
    if teacher_boxes and regions:
        regions = _with_teacher(regions, teacher_boxes)
    mask_path = path.parent.parent / "masks" / f"{path.stem}.png"
    mask = cv2.imread(str(mask_path), cv2.IMREAD_GRAYSCALE) if mask_path.exists() else None
    return make_example(np.asarray(cv2.imread(str(path), cv2.IMREAD_COLOR_RGB)), regions, mask)


def load_real(data: Path, work: Path, name: str, *, held_back: bool = False) -> list[Example]:
    """The pictures of a set that the networks learn from, or those held back from them."""
    taught = json.loads((work / f"teacher/{name}.json").read_text()) if name in TAUGHT_SETS else {}
    rows = [row for index, row in enumerate(read_rows(data / name)) if (index % HOLD_BACK_EVERY == 5) == held_back]
    return [load_example(path, labels, taught.get(path.name)) for path, labels in rows]


def synthetic_rows(work: Path) -> list[tuple[Path, list[dict]]]:
    return [row for labels in sorted(work.glob("synthetic/*/Label.txt")) for row in read_rows(labels.parent)]


def write_grounds(data: Path, work: Path) -> list[Path]:
    """Cut the largest square without text from each photo: walls, windows and railings to write on."""
    (work / "grounds").mkdir(parents=True, exist_ok=True)
    for name in ("curved", "bilingual", "scene", "strokes", "textless"):
        for index, example in enumerate(load_real(data, work, name)):
            free = np.ones(example.image.shape[:2], np.uint8)
            for polygon in [*example.ignored, *(band.reshape(-1, 2) for band in example.words)]:
                left, top, width, height = cv2.boundingRect(polygon.astype(np.int32))
                cv2.rectangle(free, (left - 8, top - 8), (left + width + 8, top + height + 8), 0, -1)
            _, reach, _, (x, y) = cv2.minMaxLoc(cv2.distanceTransform(np.pad(free, 1), cv2.DIST_C, 3))
            square = example.image[y - int(reach) : y + int(reach) - 1, x - int(reach) : x + int(reach) - 1]
            if reach > SMALLEST_GROUND / 2:
                cv2.imwrite(str(work / f"grounds/{name}-{index}.png"), square[..., ::-1])
    return sorted((work / "grounds").iterdir())
