"""What lies behind text: photos, cartoons, line art, and plain grounds with rules and icons."""

from pathlib import Path

import cv2
import numpy as np

from training.synthetic import backdrops, figures
from training.synthetic.phrases import pick
from triglyph.formats.images import read_image

DRAWINGS, SIDE = 220, 320  # of each kind; px


def _cartoon(rng: np.random.Generator) -> np.ndarray:
    picture = backdrops.plain_ground(rng, SIDE, backdrops.random_colour(rng))
    for side in (SIDE, *rng.integers(90, 240, 2)):
        top, left = rng.integers(0, SIDE - side + 1, 2)
        figures.clip_art(rng, picture[top : top + side, left : left + side], np.zeros(3))
    return picture


def _line_art(rng: np.random.Generator, photos: list[Path]) -> np.ndarray:
    picture = np.full((SIDE, SIDE, 3), 255, np.uint8)
    figures.draw_line_art(rng, picture, photos)
    return picture


def _design(rng: np.random.Generator) -> np.ndarray:
    picture = backdrops.plain_ground(rng, SIDE, backdrops.random_colour(rng))
    if rng.random() < 0.2:
        backdrops.add_pattern(rng, picture)
    backdrops.add_clutter(rng, picture, pick(rng, [0, 6, 12, 24]))
    return picture


class Grounds:
    def __init__(self, data: Path, work: Path, drawings: int = DRAWINGS) -> None:
        """The drawings are made once, and kept in `work`."""
        photos, store = sorted((data / "train" / "textless" / "images").iterdir()), work / "grounds.npy"
        if not store.exists():
            rng = np.random.default_rng(0)
            drawn = [(_cartoon(rng), _line_art(rng, photos), _design(rng)) for _ in range(drawings)]
            np.save(work / "part.npy", np.stack(drawn, axis=1))
            (work / "part.npy").replace(store)
        self._kinds = dict(zip(("cartoon", "line art", "design"), np.load(store, mmap_mode="r"), strict=True))
        self._kinds["photo"] = [read_image(photo) for photo in photos]

    def crop(self, rng: np.random.Generator, kind: str, shape: tuple[int, int], zoom: float) -> np.ndarray:
        picture = pick(rng, self._kinds[kind])
        zoom = max(zoom, *np.divide(shape, picture.shape[:2]))
        rows, columns = (int(side / zoom) for side in shape)
        top, left = rng.integers(0, np.subtract(picture.shape[:2], (rows, columns)) + 1)
        window = picture[top : top + rows, left : left + columns][:, :: pick(rng, [1, -1])]
        return cv2.resize(window, shape[::-1], interpolation=cv2.INTER_CUBIC if zoom > 1 else cv2.INTER_AREA)
