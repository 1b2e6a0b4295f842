"""Read whatever a user has as the pixels that the detector takes: C-contiguous (height, width, 3) uint8 RGB."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from PIL import Image

from triglyph.errors import ImageError
from triglyph.formats.documents import Document, FileSource, PillowDocument, as_displayed, decoding, open_document
from triglyph.formats.pixels import flatten_array, flatten_image

ImageSource = FileSource | Image.Image | np.ndarray


def read_image(source: ImageSource) -> np.ndarray:
    """One image as displayed. A file of several pages is refused; a PIL image stands for its current frame."""
    if isinstance(source, np.ndarray):
        return flatten_array(np.asarray(source))
    if isinstance(source, Image.Image):
        with decoding():
            return flatten_image(as_displayed(source))
    with _opened(source) as document:
        if len(document) > 1:
            raise ImageError(f"the file has {len(document)} pages or frames; use `detect_pages`")
        return _read_page(document, 0)


def read_pages(source: ImageSource) -> Iterator[np.ndarray]:
    """Each page of a document, or frame of an animation, as displayed. One is decoded at a time."""
    if isinstance(source, Image.Image) and getattr(source, "is_animated", False):
        yield from _read_frames(source)
    elif isinstance(source, Image.Image | np.ndarray):
        yield read_image(source)
    else:
        with _opened(source) as document:
            for index in range(len(document) - 1):
                yield _read_page(document, index)
            last = _read_page(document, len(document) - 1)
        del document  # free the decoder's copy before the caller starts work
        yield last


def _read_frames(image: Image.Image) -> Iterator[np.ndarray]:
    position = image.tell()
    with decoding():
        document = PillowDocument(image)
    try:
        for index in range(len(document)):
            with decoding():
                image.seek(document.frames[index])
            yield read_image(image)
    finally:
        with decoding():
            image.seek(position)


def _read_page(document: Document, index: int) -> np.ndarray:
    try:
        with decoding():
            return flatten_image(document.page(index))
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
