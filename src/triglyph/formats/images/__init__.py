"""Read whatever a user has as the pixels that the detector takes: C-contiguous (height, width, 3) uint8 RGB."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from PIL import Image

from triglyph.errors import ImageError
from triglyph.formats.images.documents import Document, FileSource, decoding, open_document
from triglyph.formats.images.pixels import flatten_array
from triglyph.formats.images.rasters import frame_pixels, page_frames

ImageSource = FileSource | Image.Image | np.ndarray

# What counts as an image when a folder is searched. A file's content, not its name, decides how it is read.
IMAGE_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".png", ".apng", ".gif", ".bmp", ".webp", ".tif", ".tiff", ".avif"}
    | {".avifs", ".heic", ".heif", ".hif", ".jp2", ".j2k", ".pbm", ".pgm", ".ppm", ".pnm", ".pdf"}
)


class Page(NamedTuple):
    pixels: np.ndarray
    number: int  # from 1
    total: int


def read_image(source: ImageSource) -> np.ndarray:
    """One image as displayed. A file of several pages is refused; a PIL image stands for its current frame."""
    if isinstance(source, np.ndarray):
        return flatten_array(np.asarray(source))
    if isinstance(source, Image.Image):
        with decoding():
            return frame_pixels(source)
    with _opened(source) as document:
        if len(document) > 1:
            raise ImageError(f"the file has {len(document)} pages or frames; use `detect_pages`")
        return _read_page(document, 0)


def read_pages(source: ImageSource) -> Iterator[np.ndarray]:
    """Each page of a document, or frame of an animation, as displayed. One is decoded at a time."""
    for page in numbered_pages(source):
        yield page.pixels


def numbered_pages(source: ImageSource) -> Iterator[Page]:
    if isinstance(source, Image.Image) and getattr(source, "is_animated", False):
        yield from _numbered_frames(source)
    elif isinstance(source, Image.Image | np.ndarray):
        yield Page(read_image(source), 1, 1)
    else:
        with _opened(source) as document:
            total = len(document)
            for number in range(1, total):
                yield Page(_read_page(document, number - 1), number, total)
            last = Page(_read_page(document, total - 1), total, total)
        del document  # free the decoder's copy before the caller starts work
        yield last


def _numbered_frames(image: Image.Image) -> Iterator[Page]:
    position = image.tell()
    with decoding():
        frames = page_frames(image)
    try:
        for number, frame in enumerate(frames, 1):
            with decoding():
                image.seek(frame)
            yield Page(read_image(image), number, len(frames))
    finally:
        with decoding():
            image.seek(position)


def _read_page(document: Document, index: int) -> np.ndarray:
    try:
        with decoding():
            return document.pixels(index)
    except ImageError as error:
        if len(document) == 1:
            raise
        raise ImageError(f"page {index + 1}: {error}") from error


@contextmanager
def _opened(source: FileSource) -> Iterator[Document]:
    if not isinstance(source, str | os.PathLike | bytes | bytearray | memoryview):
        raise ImageError(f"expected a path, a file's bytes, a PIL image or an array, not {type(source).__name__}")
    try:
        with open_document(source) as document:
            yield document
    except ImageError as error:
        if isinstance(source, str | os.PathLike):
            raise ImageError(f"{os.fspath(source)}: {error}") from error
        raise
