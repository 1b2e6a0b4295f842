"""Write an animation a frame at a time: Pillow would hold every frame until the end."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import BinaryIO

import numpy as np

from triglyph.errors import ImageError
from triglyph.formats.images.containers import CONTAINERS, MAX_16_BIT, AnimationFrame
from triglyph.formats.images.pixels import flatten
from triglyph.formats.images.sheets import Sheet
from triglyph.formats.images.stills import storable


def write_animation(sheets: Iterable[Sheet], kind: str, file: BinaryIO) -> None:
    """As GIF, PNG or WEBP. Frames that are alike are joined."""
    frames = _frames(_of_one_form(sheets, kind))
    first = next(frames)
    CONTAINERS[kind](first.sheet, itertools.chain([first], frames), file)


def _of_one_form(sheets: Iterable[Sheet], kind: str) -> Iterator[Sheet]:
    """The sheets with the first one's channels, which only a TIFF's pages may lack."""
    shape: tuple[int, ...] = ()
    for sheet in sheets:
        samples = storable(sheet, kind)
        shape = shape or samples.shape
        if samples.shape[:2] != shape[:2] or samples.ndim > len(shape):
            raise ImageError("pages of different sizes or depths cannot be an animation: use .pdf or .tif")
        if samples.shape != shape:
            samples = np.dstack([flatten(samples), np.full(shape[:2], 255, np.uint8)])[:, :, : shape[2]]
        yield replace(sheet, samples=samples)


def _frames(sheets: Iterator[Sheet]) -> Iterator[AnimationFrame]:
    first = next(sheets)
    height, width = first.samples.shape[:2]
    held = AnimationFrame(first, (0, 0, width, height))
    for sheet in sheets:
        box, duration = _changed_box(held.sheet.samples, sheet.samples), held.sheet.duration + sheet.duration
        if box is None and duration <= MAX_16_BIT:
            held = held._replace(sheet=replace(held.sheet, duration=duration))
        else:
            yield held
            held = AnimationFrame(sheet, box or (0, 0, 1, 1))
    yield held


def _changed_box(before: np.ndarray, after: np.ndarray) -> tuple[int, int, int, int] | None:
    differs = before != after
    rows = np.flatnonzero(differs.reshape(len(differs), -1).any(axis=1))
    if not rows.size:
        return None
    columns = np.nonzero(differs.any(axis=0))[0]
    left, top = int(columns[0]) & ~1, int(rows[0]) & ~1  # WebP places frames on even pixels
    return left, top, int(columns[-1]) + 1 - left, int(rows[-1]) + 1 - top
