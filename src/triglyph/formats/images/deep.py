"""Colour of more than 8 bits a sample, which OpenCV decodes and Pillow does not."""

from typing import BinaryIO

import cv2
import numpy as np
from PIL import Image, TiffImagePlugin

from triglyph.formats.images.limits import check_size
from triglyph.formats.images.pixels import flatten_array

_BIG_TIFF = 43


def decode_samples(file: BinaryIO, frame: int) -> np.ndarray:
    """One frame as grey, RGB or RGBA in the file's own sample type."""
    file.seek(0)
    _, frames = cv2.imdecodemulti(np.frombuffer(file.read(), np.uint8), cv2.IMREAD_UNCHANGED, None, (frame, frame + 1))
    if not frames:
        raise ValueError("its samples cannot be decoded")
    samples = frames[0]
    if samples.ndim == 3:
        samples[:, :, [0, 2]] = samples[:, :, [2, 0]]
    return samples


class DeepTiffDocument:
    """A TIFF whose samples Pillow has no mode for, such as floating-point RGB. Its pages come as 8-bit RGB."""

    format = "TIFF"

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        file.seek(0)
        header = file.read(16)
        directory = TiffImagePlugin.ImageFileDirectory_v2(header if header[2] == _BIG_TIFF else header[:8])
        offsets = set()
        while directory.next and directory.next not in offsets:
            offsets.add(directory.next)
            file.seek(directory.next)
            directory.load(file)
            if TiffImagePlugin.IMAGELENGTH not in directory:
                raise ValueError("a page's header is missing")
            check_size(directory[TiffImagePlugin.IMAGEWIDTH], directory[TiffImagePlugin.IMAGELENGTH])
        if not offsets:
            raise ValueError("no pages")
        self._count = len(offsets)

    def __len__(self) -> int:
        return self._count

    def page(self, index: int) -> Image.Image:
        return Image.fromarray(self.pixels(index))

    def pixels(self, index: int) -> np.ndarray:
        return flatten_array(decode_samples(self._file, index))

    def close(self) -> None:
        pass
