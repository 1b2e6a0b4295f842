"""Open a file as pages: PIL images, turned as they are displayed but still in their own mode and depth."""

import io
import os
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import BinaryIO, Protocol

from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from triglyph.errors import ImageError, TriglyphError, import_extra
from triglyph.formats.limits import PAST_THE_LIMIT, check_size, own_pixel_limit

FileSource = str | os.PathLike[str] | bytes | bytearray | memoryview

# Named so that no file reaches Pillow's other plugins, one of which runs Ghostscript. The first five load fastest.
_PILLOW_FORMATS = ("JPEG", "PNG", "GIF", "BMP", "PPM", "WEBP", "TIFF", "AVIF", "JPEG2000")
_HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"hevm", b"hevs", b"mif1", b"msf1")
_THUMBNAIL_OR_MASK = 0b101  # bits of a TIFF directory's NewSubfileType


class Document(Protocol):
    format: str  # Pillow's name for it, or "PDF"

    def __len__(self) -> int: ...

    def page(self, index: int) -> Image.Image:
        """Decode a page, counting from 0. The image may be reused by the next call: copy it to keep or change it."""

    def close(self) -> None: ...


class PillowDocument:
    def __init__(self, image: Image.Image) -> None:
        check_size(*image.size)
        self.image = image
        self.format = image.format or ""
        self.frames = _page_frames(image)

    def __len__(self) -> int:
        return len(self.frames)

    def page(self, index: int) -> Image.Image:
        self.image.seek(self.frames[index])
        # Later frames of an animation are painted over this one, so only a lone page is turned in place.
        return as_displayed(self.image, in_place=len(self) == 1)

    def close(self) -> None:
        self.image.close()


def as_displayed(image: Image.Image, *, in_place: bool = False) -> Image.Image:
    """Decode the current frame and apply its EXIF orientation. An upright image is not copied."""
    check_size(*image.size)
    with own_pixel_limit:
        image.load()
    if image.getexif().get(ExifTags.Base.Orientation, 1) == 1:
        return image
    if not in_place:
        return ImageOps.exif_transpose(image)
    ImageOps.exif_transpose(image, in_place=True)
    return image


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
        return PillowDocument(import_extra("pillow_heif", "heic").HeifImageFile(file))
    try:
        return PillowDocument(Image.open(file, formats=_PILLOW_FORMATS))
    except UnidentifiedImageError:
        if b"%PDF-" in header:
            from triglyph.formats.pdf import PdfDocument

            return PdfDocument(file)
        raise


def _page_frames(image: Image.Image) -> list[int]:
    if image.format == "MPO":  # a camera's JPEG: the other frames are previews, depth maps or the other eye's view
        return [0]
    frames = list(range(getattr(image, "n_frames", 1)))
    if image.format == "TIFF" and len(frames) > 1:
        return [frame for frame in frames if not _subfile_type(image, frame) & _THUMBNAIL_OR_MASK] or frames
    return frames


def _subfile_type(image: Image.Image, frame: int) -> int:
    image.seek(frame)
    return int(image.getexif().get(ExifTags.Base.NewSubfileType, 0))
