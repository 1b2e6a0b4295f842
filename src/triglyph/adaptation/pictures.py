"""Hold what there is to learn from in a bounded amount of memory, however many and however large the images are."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import cv2
import numpy as np
import shapely

from triglyph.adaptation.ink import guess_mask
from triglyph.adaptation.label_bands import to_band
from triglyph.adaptation.targets import Example, make_example
from triglyph.adaptation.work import Work
from triglyph.errors import LabelError
from triglyph.evaluation import CharacterTargets
from triglyph.evaluation.shapes import squares_along, thickness, to_shapes
from triglyph.formats.images import read_image
from triglyph.formats.masks import read_mask
from triglyph.labelled import LabelledImage, Region
from triglyph.pipeline import Pipeline
from triglyph.result import Line
from triglyph.stages.neural.areas import LocatedBands
from triglyph.stages.neural.networks import Inspector
from triglyph.stages.neural.strips import column_counts

PIXEL_BUDGET = 120_000_000  # four bytes each
WINDOW = 1024  # px; so large that the locator scales a window as it does the whole image
FEWEST_WINDOWS = 2  # of a large image, however many images there are
THRESHOLD, _SURE_SCORE = 0.5, 0.9
_COLUMNS_OF_A_VIEW = 4000  # of strips
_SHRINK = 4  # from one of the locator's looks to the next


@dataclass(frozen=True, eq=False)
class Picture:
    """An image, or a window of a large one or of a shrunken copy."""

    example: Example  # always with a mask
    mask_is_guessed: bool
    scale: float  # at which the locator meets it
    missed: list[np.ndarray]  # bands of the labelled text that the starting model does not find
    false: list[np.ndarray]  # bands of what it finds and the labels leave out
    omits_print: bool  # whether, anywhere in its image, some of that is surely text


def clip_regions(regions: Sequence[Region], box: tuple[int, int, int, int]) -> list[Region]:
    """The regions as a window shows them. A stub or a sliver of one is neither text nor ground."""
    shapes, clipped = to_shapes(region.points for region in regions), []
    for region, shape, part in zip(regions, shapes, shapely.intersection(shapes, shapely.box(*box)), strict=True):
        if part.area > 0.999 * shape.area > 0:
            clipped.append(replace(region, points=region.points - box[:2]))
            continue
        for piece in (piece for piece in shapely.get_parts(part) if piece.area > 0):
            is_text = piece.area > 0.7 * shape.area or (
                squares_along(piece) >= 2 and thickness(piece) > 0.7 * thickness(shape)
            )
            points = shapely.get_coordinates(piece.exterior)[:-1] - box[:2]
            clipped.append(Region(points, ignore=region.ignore or not is_text))
    return clipped


def window_boxes(height: int, width: int) -> list[tuple[int, int, int, int]]:
    """Left, top, right and bottom of windows of at most WINDOW² pixels that cover an image."""
    down = min(height, max(WINDOW, WINDOW**2 // width))
    across = min(width, WINDOW**2 // down)
    tops, lefts = (
        np.linspace(0, size - span, math.ceil(size / span)).astype(int).tolist()
        for size, span in ((height, down), (width, across))
    )
    return [(left, top, left + across, top + down) for top, left in product(tops, lefts)]


def _mistakes(lines: Sequence[Line], regions: Sequence[Region]) -> tuple[list[Region], list[Line]]:
    """The regions whose middle no line covers, and the false lines."""
    polygons = [line.polygon for line in lines]
    is_false = CharacterTargets(regions).judge(polygons)[2]
    words = [region for region in regions if not region.ignore]
    middles = shapely.point_on_surface(to_shapes(word.points for word in words))
    found = set(shapely.STRtree(to_shapes(polygons)[~is_false]).query(middles, "intersects")[0].tolist())
    missed = [word for index, word in enumerate(words) if index not in found]
    return missed, [lines[index] for index in np.flatnonzero(is_false).tolist()]


def _read(labelled: LabelledImage) -> tuple[np.ndarray, np.ndarray | None]:
    image = read_image(labelled.path)
    mask = read_mask(labelled.mask_path) if labelled.mask_path else None
    if mask is not None and mask.shape != image.shape[:2]:
        its, theirs = (f"{array.shape[1]}×{array.shape[0]}" for array in (mask, image))
        raise LabelError(f"{labelled.mask_path} is {its} pixels, but its image is {theirs}")
    return image, mask


def cut_pictures(rng: np.random.Generator, labelled: LabelledImage, start: Pipeline, windows: int) -> list[Picture]:
    """A small image whole. Of a large one, the windows with most to teach, and the same of a shrunken copy."""
    image, mask = _read(labelled)
    missed, false = _mistakes(start.run(image, THRESHOLD).lines, labelled.regions)
    omits_print = any(line.score > _SURE_SCORE and len(line.character_polygons) >= 3 for line in false)
    groups = [list(labelled.regions), missed, [Region(line.polygon) for line in false]]
    scale, pictures = start.stages.scale(*image.shape[:2]), []
    while True:
        boxes = window_boxes(*image.shape[:2])
        seen = [[clip_regions(group, box) for group in groups] for box in boxes]
        counts = np.array([[sum(not region.ignore for region in group) for group in window] for window in seen])
        # Labelled text first: were all windows chosen for their false lines, the networks would learn to find nothing.
        interest = np.log1p(counts).sum(axis=1) + 0.5 * rng.random(len(boxes))
        interest[np.argmax(interest * (counts[:, 0] > 0))] += 100 * counts[:, 0].any()
        for index in np.argsort(-interest)[:windows]:
            (left, top, right, bottom), (regions, *mistakes) = boxes[index], seen[index]
            pixels = image[top:bottom, left:right].copy()
            ink = guess_mask(pixels, regions) if mask is None else mask[top:bottom, left:right].copy()
            to_find, to_drop = ([to_band(region) for region in group if not region.ignore] for group in mistakes)
            example = make_example(pixels, regions, ink)
            pictures.append(Picture(example, mask is None, scale, to_find, to_drop, omits_print))
        if len(boxes) == 1 or min(image.shape[:2]) < 16 * _SHRINK:
            return pictures
        image = cv2.resize(image, None, fx=1 / _SHRINK, fy=1 / _SHRINK, interpolation=cv2.INTER_AREA)
        mask = None if mask is None else cv2.resize(mask, image.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT)
        groups = [[replace(region, points=region.points / _SHRINK) for region in group] for group in groups]
        windows = max(windows // _SHRINK, 1)


def gather_pictures(work: Work, images: Sequence[LabelledImage], start: Pipeline) -> tuple[list[Picture], int]:
    """Pictures of the first images, until memory is full, and how many images that was."""
    windows = max(PIXEL_BUDGET // (2 * WINDOW**2 * len(images)), FEWEST_WINDOWS)
    pictures: list[Picture] = []
    pixels = used = 0
    for found in work.each("Reading the images", lambda rng, image: cut_pictures(rng, image, start, windows), images):
        pictures += found
        pixels, used = pixels + sum(picture.example.image.size // 3 for picture in found), used + 1
        if pixels >= PIXEL_BUDGET:
            break
    if not any(picture.example.words for picture in pictures):
        raise LabelError(f"{images[0].path}: its labels lie outside it, as do those of every image to learn from")
    return pictures, used


def vary_view(rng: np.random.Generator, example: Example) -> Example:
    """The picture a little turned and zoomed, so that networks that were tuned on it have not learnt it by heart."""
    height, width = example.image.shape[:2]
    affine = cv2.getRotationMatrix2D((width / 2, height / 2), rng.normal(0, 3), np.exp(rng.uniform(-0.35, 0.25)))
    ground = np.median(example.image[::16, ::16], axis=(0, 1)).tolist()

    def moved(points: np.ndarray) -> np.ndarray:
        return (points - 0.5) @ affine[:, :2].T + affine[:, 2] + 0.5

    image = cv2.warpAffine(example.image, affine, (width, height), borderValue=ground)
    words, ignored = ([moved(points) for points in group] for group in (example.words, example.ignored))
    return Example(image, None, words, moved(example.pieces), example.trims, ignored)


def some_areas(rng: np.random.Generator, areas: LocatedBands, inspector: Inspector) -> LocatedBands:
    """A random share of a crowded view's bands, so that a page of print costs no more than a sign."""
    if not len(areas):
        return areas
    order = rng.permutation(len(areas))
    columns = np.cumsum(column_counts(areas, inspector)[order])
    return areas.take(order[: np.searchsorted(columns, _COLUMNS_OF_A_VIEW) + 1])
