"""Decode the pages of a TIFF."""

import logging
import math
import os
import struct
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import BinaryIO

import imagecodecs
import numpy as np
from tifffile import COMPRESSION, PHOTOMETRIC, PLANARCONFIG, RESUNIT, TIFF, TiffFile, TiffPage

from triglyph.errors import ImageError
from triglyph.formats.images.failures import damaged
from triglyph.formats.images.frames import THUMBNAIL_OR_MASK
from triglyph.formats.images.limits import check_size
from triglyph.formats.images.orientation import ORIENTATIONS, swaps_sides, turn_pixels
from triglyph.formats.images.sheets import StoredPage
from triglyph.formats.images.tiff_colours import interpreted

_FAX = (COMPRESSION.CCITTRLE, COMPRESSION.CCITTFAX3, COMPRESSION.CCITTFAX4, COMPRESSION.CCIRLEW)
_ONLY_IN_LIBTIFF = (COMPRESSION.OJPEG, COMPRESSION.THUNDERSCAN, COMPRESSION.SGILOG, COMPRESSION.SGILOG24)
_UNITS_IN_AN_INCH: dict[int, float] = {RESUNIT.INCH: 1.0, RESUNIT.CENTIMETER: 2.54}
_READ_BYTES = 2**22  # of compressed data at a time; tifffile's default would hold most files whole


class TiffDecoder:
    format = "TIFF"

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        # As plain TIFF: tifffile would give some microscopes' pages without their tags.
        self._tiff = TiffFile(file, name="image", is_lsm=False, is_ndpi=False, is_scanimage=False)
        if not self._tiff.pages:
            raise damaged("it has no pages")
        self._offsets = self._directory_offsets()
        indices = range(len(self._offsets))
        shown = [index for index in indices if not self._page(index).subfiletype & THUMBNAIL_OR_MASK]
        self._indices = shown or list(indices)

    def __len__(self) -> int:
        return len(self._indices)

    def decode(self, index: int) -> StoredPage:
        page = self._page(self._indices[index])
        self._check(page)
        turn = page.tags.valueof("Orientation")
        turn = int(turn) if turn in ORIENTATIONS else 1
        picture = self._drawn_by_libtiff(page, turn) if _needs_libtiff(page) else interpreted(self._samples(page), page)
        is_lossy = page.compression in TIFF.IMAGE_COMPRESSIONS
        across, down = _dpi(page)
        profile = page.iccprofile if page.iccprofile and page.iccprofile[16:20] == b"RGB " else None
        return StoredPage(
            picture, turn, is_lossy, (down, across) if swaps_sides(turn) else (across, down), profile=profile
        )

    def close(self) -> None:
        self._tiff.close()

    def _page(self, index: int) -> TiffPage:
        self._tiff.filehandle.seek(self._offsets[index])
        return TiffPage(self._tiff, index)

    def _directory_offsets(self) -> list[int]:
        """Where a link leads past the end or in a circle, tifffile's own list lacks pages, and it only logs that."""
        file, layout = self._tiff.filehandle, self._tiff.tiff
        offsets: dict[int, None] = {}
        offset = self._tiff.pages.first.offset
        while offset and offset not in offsets:
            if offset >= file.size:
                raise damaged(f"what follows page {len(offsets)} is missing")
            offsets[offset] = None
            file.seek(offset)
            (tags,) = struct.unpack(layout.tagnoformat, file.read(layout.tagnosize))
            file.seek(tags * layout.tagsize, os.SEEK_CUR)
            (offset,) = struct.unpack(layout.offsetformat, file.read(layout.offsetsize))
        return list(offsets)

    def _check(self, page: TiffPage) -> None:
        check_size(page.imagewidth, page.imagelength)
        if page.imagedepth > 1:
            raise ImageError(f"the TIFF is a volume of {page.imagedepth} slices, not a picture")
        if page.compression not in (*_FAX, *_ONLY_IN_LIBTIFF) and page.compression not in TIFF.DECOMPRESSORS:
            raise ImageError(
                f"the TIFF's compression ({getattr(page.compression, 'name', page.compression)}) is not supported"
            )

    @cached_property
    def _content(self) -> bytes:
        self._file.seek(0)
        return self._file.read()

    def _samples(self, page: TiffPage) -> np.ndarray:
        """(height, width, samples), as stored."""
        if page.compression in _FAX:  # libtiff gets past the bad rows that a telephone line leaves
            return imagecodecs.tiff_decode(self._content, index=page.index)[:, :, None]
        if not self._has_all_segments(page):
            raise damaged("some of its pixels are missing")
        with _refusing_padding():
            planes = page.asarray(squeeze=False, maxworkers=1, buffersize=_READ_BYTES)[:, 0]
        return planes[0] if len(planes) == 1 else np.moveaxis(planes[..., 0], 0, -1)

    def _has_all_segments(self, page: TiffPage) -> bool:
        """tifffile leaves a missing strip black, and makes up the end of one that the file cuts off."""
        ends = (offset + length for offset, length in zip(page.dataoffsets, page.databytecounts, strict=False))
        is_cut = page.compression != COMPRESSION.NONE and max(ends, default=0) > self._tiff.filehandle.size
        return any(page.dataoffsets) and len(page.dataoffsets) >= math.prod(page.chunked) and not is_cut

    def _drawn_by_libtiff(self, page: TiffPage, turn: int) -> np.ndarray:
        drawn = imagecodecs.tiff_decode(self._content, index=page.index, asrgb=True)[:, :, :3]
        return turn_pixels(drawn, turn - 4 if swaps_sides(turn) else turn)  # undo its flips: it never transposes


@contextmanager
def _refusing_padding() -> Iterator[None]:
    """tifffile pads a strip that holds too few pixels, and only logs that."""
    logger, thread = logging.getLogger("tifffile"), threading.get_ident()

    def refuse(record: logging.LogRecord) -> bool:
        if record.levelno >= logging.ERROR and threading.get_ident() == thread:
            raise damaged("some of its pixels are missing")
        return True

    logger.addFilter(refuse)
    try:
        yield
    finally:
        logger.removeFilter(refuse)


def _needs_libtiff(page: TiffPage) -> bool:
    """tifffile turns YCbCr into RGB only where an image codec does it, and fails on RGB in JPEG planes."""
    if page.compression in _ONLY_IN_LIBTIFF:
        return True
    if page.compression == COMPRESSION.JPEG and page.planarconfig == PLANARCONFIG.SEPARATE:
        return page.photometric in (PHOTOMETRIC.RGB, PHOTOMETRIC.YCBCR)
    is_ycbcr = page.photometric == PHOTOMETRIC.YCBCR and page.samplesperpixel == 3
    return is_ycbcr and page.compression not in TIFF.IMAGE_COMPRESSIONS


def _dpi(page: TiffPage) -> tuple[float, float]:
    across, down = page.resolution
    units = _UNITS_IN_AN_INCH.get(page.resolutionunit, 0)
    return across * units, down * units
