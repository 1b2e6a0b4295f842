"""Real words, labelled by their stroke masks or, where the ground is plain, by how they differ from it."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from training.erasing.captions import SHAPE
from training.erasing.labels import labels
from triglyph.formats.images import read_image
from triglyph.formats.labels import read_set
from triglyph.formats.masks import INK, read_mask
from triglyph.geometry.polygons import polygon_mask
from triglyph.hiding.canvas import grown
from triglyph.hiding.laplace import smooth_fill

SETS = {"strokes": 16, "web": 10, "scene": 8, "curved": 3, "bilingual": 2, "forms": 4}  # words tried in each image
_SOFT_EDGE = 3.5  # px beyond the ink that a lens may have spread it
_FAINT = 32  # the weight of a change of 8 levels; under that, the ground's own grain may be the cause
_HEIGHTS = (0.8 * 24, 56)  # px; a word is lower than its line, which is of `outlook.HEIGHTS`
_LARGEST_ZOOM = 3


def _ink_on_plain(image: np.ndarray, inside: np.ndarray, others: np.ndarray) -> np.ndarray | None:
    """None unless the ground is of one colour, and no mark runs out of the word's outline."""
    near = grown(inside, 2)
    ring = grown(inside, 4) & ~near & ~others
    if ring.sum() < 50 or inside.sum() < 100:
        return None
    difference = np.maximum.reduce(cv2.split(cv2.absdiff(image, np.append(np.median(image[ring], axis=0), 0))))
    ground, contrast = np.percentile(difference[inside], (25, 93))
    if contrast < 45 or max(ground, np.percentile(difference[ring], 93)) > 0.22 * contrast:
        return None
    return near & (difference > 0.38 * contrast)


def _words(folder: Path, tries: int, rng: np.random.Generator, every: int) -> Iterator[np.ndarray]:
    for item in read_set(folder)[::every]:
        image = read_image(item.path)
        strokes = (read_mask(item.mask_path) == INK) * np.uint8(255) if item.mask_path else None
        regions = [region for region in item.regions if not region.ignore and len(region.points) > 3]
        for index in rng.permutation(2 * len(regions))[: min(tries, len(regions) * (1 + (strokes is not None)))]:
            region = regions[index // 2]
            points = region.points.astype(np.float32)
            height = max(cv2.contourArea(points) / max(*cv2.minAreaRect(points)[1], 1), 1)
            if (zoom := rng.uniform(*_HEIGHTS) / height) > _LARGEST_ZOOM:
                continue
            size = np.ceil(np.array(SHAPE[::-1]) / zoom).astype(int)
            centre = points.mean(axis=0) + (points[rng.integers(len(points))] - points.mean(axis=0)) * 0.4
            corner = np.rint(centre - size / 2)

            def seen(array: np.ndarray, size: np.ndarray = size, corner: np.ndarray = corner) -> np.ndarray:
                window = cv2.getRectSubPix(array, size.tolist(), (corner + (size - 1) / 2).tolist())
                method = cv2.INTER_AREA if size[0] > SHAPE[1] else cv2.INTER_CUBIC
                return cv2.resize(window, SHAPE[::-1], interpolation=method)

            pixels, scale = seen(image), SHAPE[::-1] / size
            is_labelled = [(it is region or strokes is not None) and not it.ignore for it in item.regions]
            outlines = [(it.points - corner) * scale for it in item.regions]
            others = polygon_mask([it for it, own in zip(outlines, is_labelled, strict=True) if not own], SHAPE)
            inside = polygon_mask([(points - corner) * scale], SHAPE)
            ink = _ink_on_plain(pixels, inside, others) if strokes is None else seen(strokes) > 100
            if ink is None or not ink.any():
                continue
            known = ~grown(ink, _SOFT_EDGE)
            clean = cv2.convertScaleAbs(smooth_fill(pixels.astype(np.float32), known.view(np.uint8)))
            answer = labels(pixels, clean, ink.astype(np.float32))
            answer[(answer[..., 0] > 0) & (answer[..., 1] < _FAINT), 1] = 0
            answer[grown(others, 6) & ~ink, 1] = 0
            answer[known & grown(ink, 2 * _SOFT_EDGE) & (answer[..., 0] == 0), 1] //= 4  # a shadow may lie there
            yield np.dstack([pixels, answer])


def real_words(data: Path, work: Path, every: int = 1) -> np.ndarray:
    """(words, *SHAPE, 5) uint8, as `captions.caption` gives them. They are cut once, and kept in `work`."""
    store, rng = work / "words.npy", np.random.default_rng(0)
    if not store.exists():
        words = [word for name, tries in SETS.items() for word in _words(data / "train" / name, tries, rng, every)]
        np.save(work / "part.npy", np.stack(words))
        (work / "part.npy").replace(store)
    return np.load(store, mmap_mode="r")
