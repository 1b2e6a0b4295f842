"""Open a file as pages: PIL images, turned as they are displayed but still in their own mode and depth."""

import io
import os
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import BinaryIO, Protocol

import numpy as np
from PIL import Image, UnidentifiedImageError

from triglyph.errors import ImageError, TriglyphError, import_extra
from triglyph.formats.images.limits import PAST_THE_LIMIT, own_pixel_limit
from triglyph.formats.images.rasters import PillowDocument

FileSource = str | os.PathLike[str] | bytes | bytearray | memoryview

# Named so that no file reaches Pillow's other plugins, one of which runs Ghostscript. The first five load fastest.
_PILLOW_FORMATS = ("JPEG", "PNG", "GIF", "BMP", "PPM", "WEBP", "TIFF", "AVIF", "JPEG2000")
_TIFF_HEADERS = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"hevm", b"hevs", b"mif1", b"msf1")


class Document(Protocol):
    format: str  # Pillow's name for it, or "PDF"

    def __len__(self) -> int: ...

    def page(self, index: int) -> Image.Image:
        """Decode a page, counting from 0. The image may be reused by the next call: copy it to keep or change it."""

    def pixels(self, index: int) -> np.ndarray:
        """A page flattened to RGB, in place of a call to `page`. Each page may be asked for once."""

    def close(self) -> None: ...


@contextmanager
def open_document(source: FileSource) -> Iterator[Document]:
    """Open a path or a file's bytes by its content. Use `decoding` around calls to `page` for clear errors."""
    with ExitStack() as stack:
        with decoding():
            if isinstance(source, str | os.PathLike):
                file: BinaryIO = stack.enter_context(Path(source).open("rb"))
            else:
                file = io.BytesIO(source)
            document = stack.enter_context(closing(_identify(file if file.seekable() else io.BytesIO(file.read()))))
        yield document


@contextmanager
def decoding() -> Iterator[None]:
    """Apply the pixel limit, and turn whatever a decoder raises into an `ImageError`."""
    try:
        with own_pixel_limit:
            yield
    except (TriglyphError, MemoryError):
        raise
    except Image.DecompressionBombError as error:
        raise ImageError(f"the image is {PAST_THE_LIMIT}") from error
    except UnidentifiedImageError as error:
        raise ImageError("not an image of a known kind, or its header is damaged") from error
    except Exception as error:  # on damaged data, decoders raise anything from SyntaxError to KeyError
        if isinstance(error, OSError) and error.filename:
            raise ImageError(error.strerror) from error
        raise ImageError(f"damaged or cut short ({' '.join(str(error).split()) or type(error).__name__})") from error


def _identify(file: BinaryIO) -> Document:
    header = file.read(1024)
    file.seek(0)
    if not header:
        raise ImageError("the file is empty")
    if header[4:8] == b"ftyp" and header[8:12] in _HEIF_BRANDS and b"avif" not in header[:64]:
        return PillowDocument(import_extra("pillow_heif", "heic").HeifImageFile(file), file)
    try:
        return PillowDocument(Image.open(file, formats=_PILLOW_FORMATS), file)
    except UnidentifiedImageError:
        if b"%PDF-" in header:
            from triglyph.formats.images.pdf import PdfDocument

            return PdfDocument(file)
        if header[:4] in _TIFF_HEADERS:
            from triglyph.formats.images.deep import DeepTiffDocument

            return DeepTiffDocument(file)
        raise
