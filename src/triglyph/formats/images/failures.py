"""Say in one line why a decoder failed."""

import errno
import re
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from PIL import Image, UnidentifiedImageError

from triglyph.errors import ImageError, TriglyphError
from triglyph.formats.images.limits import MAX_METADATA_BYTES, MAX_PIXELS, PAST_THE_LIMIT, own_limits

# The C libraries behind the decoders say it in words, or in the name of a code.
_NO_MEMORY = re.compile(
    r"(out.of|insufficient|not.enough|allocate).memory|MEM_ERROR|bad_alloc|alloc\w* (fail|error)", re.I
)
_DECODER_BYTES = 12  # a pixel, beside the result: JPEG 2000 holds 32 bits for each of three samples


@contextmanager
def decoding() -> Iterator[None]:
    """Apply our limits, and turn what a decoder raises into an `ImageError`, unless the file is not to blame."""
    try:
        with own_limits:
            yield
    except TriglyphError, MemoryError, ImportError:
        raise
    except Exception as error:  # on damaged data, decoders raise anything from SyntaxError to KeyError
        raise _explained(error) from error


def _explained(error: Exception) -> Exception:
    words = " ".join(str(error).split())
    if isinstance(error, OSError) and error.errno == errno.ENOMEM:
        return MemoryError(words)
    if isinstance(error, OSError) and error.filename:
        return ImageError(error.strerror)
    if isinstance(error, Image.DecompressionBombError):
        return ImageError(f"the image is {PAST_THE_LIMIT}")
    if isinstance(error, UnidentifiedImageError):
        return ImageError("not an image of a known kind, or its header is damaged")
    if "MAX_TEXT_" in words:  # the name of Pillow's setting
        return ImageError(f"the PNG's metadata is past the limit of {MAX_METADATA_BYTES // 10**6} MB")
    if _NO_MEMORY.search(words):
        return MemoryError(words)
    return damaged(words or type(error).__name__)


def damaged(sign: str) -> ImageError:
    return ImageError(f"damaged or cut short ({sign})")


def rule_out_memory(width: int, height: int) -> None:
    """Some decoders fail in the same words for lack of memory as for damage. Ask for as much, without using it."""
    if width * height <= MAX_PIXELS:
        np.empty(width * height * _DECODER_BYTES, np.uint8)
