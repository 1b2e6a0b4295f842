"""Decoders for the arrays and PIL images that a caller holds. They leave them as they were."""

import numpy as np
from PIL import Image

from triglyph.formats.images.failures import decoding
from triglyph.formats.images.frames import load_frame, page_frames
from triglyph.formats.images.sheets import StoredPage


class ArrayDecoder:
    format = ""

    def __init__(self, array: np.ndarray) -> None:
        self._array = array

    def __len__(self) -> int:
        return 1

    def decode(self, index: int) -> StoredPage:
        return StoredPage(self._array)

    def close(self) -> None:
        pass


class BorrowedImageDecoder:
    format = ""

    def __init__(self, image: Image.Image, current_frame_only: bool) -> None:
        self._image, self._position = image, image.tell()
        has_others = getattr(image, "is_animated", False) and not current_frame_only
        self._frames = page_frames(image) if has_others else [self._position]

    def __len__(self) -> int:
        return len(self._frames)

    def decode(self, index: int) -> StoredPage:
        self._go_to(self._frames[index])
        return load_frame(self._image)

    def close(self) -> None:
        with decoding():
            self._go_to(self._position)

    def _go_to(self, frame: int) -> None:
        if frame != self._image.tell():
            self._image.seek(frame)
