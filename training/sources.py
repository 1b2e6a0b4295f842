"""The pictures that the recipes learn from."""

import json
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import shapely

from triglyph.adaptation.label_bands import to_band
from triglyph.adaptation.targets import Example, example_of_lines, make_example
from triglyph.crops import crop_line
from triglyph.formats.images import read_image
from triglyph.formats.labels import read_set
from triglyph.formats.masks import INK, read_mask
from triglyph.geometry.bands import to_polygon, to_rungs
from triglyph.geometry.polygons import polygon_mask
from triglyph.labelled import LabelledImage, Region

PHOTO_SETS = ("curved", "bilingual", "scene", "strokes", "web", "textless")  # their labels leave some text out
LINE_SETS = ("handwriting", "typed", "manuscripts")  # the last has masks alone, and the teacher finds its lines
WRITTEN_SETS = ("handwriting", "manuscripts")
REAL_SETS = (*PHOTO_SETS, "forms", *LINE_SETS)
TAUGHT_SETS = (*PHOTO_SETS, "manuscripts")
# The mixtures must see the mistakes that the networks make on pictures new to them.
HOLD_BACK_EVERY = 10
SMALLEST_GROUND = 280  # px

Drawn = tuple[Path, list[dict]]  # a synthetic picture, and all that is known of its words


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


def _lines_of_mask(mask: np.ndarray, boxes: list[dict]) -> list[Region]:
    """The teacher's well-filled boxes. Ink that lies mostly outside them is unknown."""
    lines = [Region(np.array(box["points"])) for box in boxes if box["score"] > 0.7 and box["fill"] > 0.6]
    count, labels, stats, _ = cv2.connectedComponentsWithStats((mask == INK).view(np.uint8))
    covered = np.bincount(labels[polygon_mask((line.points for line in lines), mask.shape)], minlength=count)
    strays = stats[1:][covered[1:] < 0.4 * stats[1:, 4]]
    corners = strays[:, None, :2] + (strays[:, None, 2:4] + 12) * np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) - 6.0
    return lines + [Region(points, ignore=True) for points in corners]


def _tightened(image: np.ndarray, band: np.ndarray) -> np.ndarray:
    """The bands of `typed` are far taller than their print, and unevenly so."""
    grey = crop_line(image, to_polygon(band)).mean(axis=2)
    busy = np.abs(np.diff(grey, axis=1, prepend=grey[:, :1])).mean(axis=1)
    shares = np.cumsum(np.maximum(busy - busy.min(), 1e-6))
    low, high = np.interp([0.07, 0.93], shares / shares[-1], (np.arange(len(grey)) + 1) / len(grey))
    across = np.clip([low - 0.28 * (high - low), high + 0.28 * (high - low)], 0, 1)[:, None]
    return band[:, :1] + across * (band[:, 1:] - band[:, :1])


def _load(name: str, labelled: LabelledImage, boxes: list[dict]) -> Example:
    image, regions = read_image(labelled.path), list(labelled.regions)
    mask = read_mask(labelled.mask_path) if labelled.mask_path else None
    if name not in LINE_SETS:
        return make_example(image, _with_teacher(regions, boxes) if regions else [], mask)
    regions = regions if mask is None else _lines_of_mask(mask, boxes)
    lines = [to_band(it) if len(it.points) == 4 else to_rungs(it.points) for it in regions if not it.ignore]
    lines = [_tightened(image, line) for line in lines] if name == "typed" else lines
    return example_of_lines(image, lines, [region.points for region in regions if region.ignore], mask)


def load_real(data: Path, work: Path, name: str, *, held_back: bool = False) -> Iterator[Example]:
    """The pictures of a set that the networks learn from, or those held back from them."""
    taught = json.loads((work / f"teacher/{name}.json").read_text()) if name in TAUGHT_SETS else {}
    for index, labelled in enumerate(read_set(data / name)):
        if (index % HOLD_BACK_EVERY == 5) == held_back:
            yield _load(name, labelled, taught.get(labelled.path.name, []))


def read_drawn(folder: Path) -> Iterator[Drawn]:
    for name, words in json.loads((folder / "drawn.json").read_bytes()).items():
        yield folder / name, words


def label_drawn(image: np.ndarray, words: list[dict], mask: np.ndarray | None = None) -> Example:
    """A line of nothing but marks may or may not be found."""
    spoken = {word["line"] for word in words if any(map(str.isalnum, word["transcription"]))}
    outlines = {word["line"]: np.array(word["line_points"]) for word in words if "line_points" in word}
    lines = [to_rungs(outline) for line, outline in outlines.items() if line in spoken]
    ignored = [outline for line, outline in outlines.items() if line not in spoken]
    return example_of_lines(image, lines, ignored, mask, exact=True)


def load_drawn(path: Path, words: list[dict]) -> Example:
    return label_drawn(read_image(path), words, read_mask(path.parent.parent / "masks" / f"{path.stem}.png"))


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
                cv2.imwrite(str(work / f"grounds/{name}-{index}.jpg"), square[..., ::-1])
    return sorted((work / "grounds").iterdir())
