"""The one page reader. It picks a decoder by the source's content, and names the file and the page in errors."""

import io
import os
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image, UnidentifiedImageError

from triglyph.errors import ImageError, import_extra
from triglyph.formats.images.failures import decoding
from triglyph.formats.images.in_memory import ArrayDecoder, BorrowedImageDecoder
from triglyph.formats.images.rasters import RasterDecoder, open_raster
from triglyph.formats.images.sheets import Decoder, Sheet
from triglyph.formats.images.sources import FileSource, ImageSource

_TIFF_HEADERS = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"hevm", b"hevs", b"mif1", b"msf1")


class Document:
    """An open source. Ask for each page once, in any order; an animation's come fastest in their own."""

    def __init__(self, decoder: Decoder, source: ImageSource) -> None:
        self.format = decoder.format
        self.decoder = decoder
        self._source = source

    def __len__(self) -> int:
        return len(self.decoder)

    def sheet(self, index: int, *, flatten: bool = True) -> Sheet:
        """A page, counting from 0. `flatten` drops transparency, depth and the colour profile."""
        with self.reading_page(index):
            return self.decoder.decode(index).sheet(flat=flatten)

    @contextmanager
    def reading_page(self, index: int) -> Iterator[None]:
        """What the decoder raises in the block becomes an error that names the page."""
        try:
            with decoding():
                yield
        except ImageError as error:
            raise self.error(f"page {index + 1}: {error}" if len(self) > 1 else str(error)) from error

    def error(self, cause: str) -> ImageError:
        return _error_in(self._source, cause)


@contextmanager
def open_document(source: ImageSource, *, current_frame_only: bool = False) -> Iterator[Document]:
    """With `current_frame_only`, a PIL image is one page, whatever other frames it has."""
    with ExitStack() as stack:
        try:
            with decoding():
                decoder: Decoder
                if isinstance(source, np.ndarray):
                    decoder = ArrayDecoder(source)
                elif isinstance(source, Image.Image):
                    decoder = BorrowedImageDecoder(source, current_frame_only)
                else:
                    file = stack.enter_context(_open_file(source))
                    decoder = _decoder_for(file if file.seekable() else io.BytesIO(file.read()))
        except ImageError as error:
            raise _error_in(source, str(error)) from error
        yield Document(stack.enter_context(closing(decoder)), source)


def _error_in(source: ImageSource, cause: str) -> ImageError:
    return ImageError(f"{os.fspath(source)}: {cause}" if isinstance(source, str | os.PathLike) else cause)


def _open_file(source: FileSource) -> BinaryIO:
    if isinstance(source, str | os.PathLike):
        return Path(source).open("rb")
    if isinstance(source, bytes | bytearray | memoryview):
        return io.BytesIO(source)
    raise ImageError(f"expected a path, a file's bytes, a PIL image or an array, not {type(source).__name__}")


def _decoder_for(file: BinaryIO) -> Decoder:
    header = file.read(1024)
    file.seek(0)
    if not header:
        raise ImageError("the file is empty")
    if header[:4] in _TIFF_HEADERS:
        from triglyph.formats.images.tiff import TiffDecoder

        return TiffDecoder(file)
    if header[4:8] == b"ftyp" and header[8:12] in _HEIF_BRANDS and b"avif" not in header[:64]:
        return RasterDecoder(import_extra("pillow_heif", "heic").HeifImageFile(file), file)
    try:
        return RasterDecoder(open_raster(file, header), file)
    except UnidentifiedImageError:
        if b"%PDF-" not in header:
            raise
    from triglyph.formats.images.pdf import PdfDecoder

    return PdfDecoder(file)
