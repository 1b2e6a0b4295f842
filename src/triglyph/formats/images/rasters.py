"""Decode the files that Pillow opens: all but TIFF and PDF."""

from typing import BinaryIO

import numpy as np
from PIL import Image

from triglyph.formats.images.failures import rule_out_memory
from triglyph.formats.images.frames import described, has_hidden_image, load_frame, page_frames
from triglyph.formats.images.kinds import LONGEST_SIDES
from triglyph.formats.images.limits import check_size
from triglyph.formats.images.orientation import orientation
from triglyph.formats.images.sheets import StoredPage

# Named so that no file reaches Pillow's other plugins, one of which runs Ghostscript. The first five load fastest.
_PILLOW_FORMATS = ("JPEG", "PNG", "GIF", "BMP", "PPM", "WEBP", "AVIF", "JPEG2000")
LARGE_PIXELS = 16_000_000  # from here on, Pillow's own copy of four bytes a pixel is worth avoiding
_PNG_DEPTH_AT = 24  # the offset of the bits a sample, in the header chunk
_DARK = 64  # the high byte of data of 14 bits or fewer stays below this
_STATING_ORIENTATION = (b"eXIf", b"Raw profile type exif", b"XML:com.adobe.xmp")
_END_OF_JPEG = b"\xff\xd9"


def open_raster(file: BinaryIO, header: bytes) -> Image.Image:
    try:
        return Image.open(file, formats=_PILLOW_FORMATS)
    except OSError:
        if header[8:12] == b"WEBP":  # its decoder takes the canvas's memory as it opens
            rule_out_memory(*_webp_size(header))
        raise


def _webp_size(header: bytes) -> tuple[int, int]:
    start, bits, step = {b"VP8X": (24, 24, 24), b"VP8L": (21, 14, 14)}.get(header[12:16], (26, 14, 16))
    sides = int.from_bytes(header[start : start + 6], "little")
    return sides % 2**bits + 1, (sides >> step) % 2**bits + 1


class RasterDecoder:
    def __init__(self, image: Image.Image, file: BinaryIO) -> None:
        check_size(*image.size)
        self.format = image.format or ""
        self._image, self._file = image, file
        self._frames = page_frames(image)
        self._has_hidden_image = has_hidden_image(image)
        is_colour_png = self.format == "PNG" and image.mode in ("RGB", "RGBA")
        self._has_16_bit_colour = is_colour_png and self.content(_PNG_DEPTH_AT + 1)[-1] == 16

    def __len__(self) -> int:
        return len(self._frames)

    def decode(self, index: int) -> StoredPage:
        image, frame = self._image, self._frames[index]
        if self._has_hidden_image and not 0 < image.tell() <= frame:
            image.seek(0)
            image.paste(0, (0, 0, *image.size))  # or Pillow draws the animation over it
        image.seek(frame)
        if (page := self._large_page()) is not None:
            return page
        try:
            page = load_frame(image)
        except (OSError, RuntimeError, EOFError) as error:
            if "truncated" not in str(error).lower():
                rule_out_memory(*image.size)
            raise
        if self._has_16_bit_colour and np.max(image.getextrema()[:3]) < _DARK:
            return page._replace(picture=self._deep_samples(index))
        return page

    def close(self) -> None:
        self._image.close()

    def content(self, length: int = -1) -> bytes:
        """The file's bytes, or its first."""
        position = self._file.tell()
        self._file.seek(0)
        content = self._file.read(length)
        self._file.seek(position)
        return content

    def _deep_samples(self, index: int) -> np.ndarray:
        """Pillow keeps each sample's high byte, which leaves little of 12-bit data and nothing of 8-bit."""
        import cv2

        content = np.frombuffer(self.content(), np.uint8)
        _, (samples,) = cv2.imdecodemulti(content, cv2.IMREAD_UNCHANGED, None, (index, index + 1))
        samples[:, :, [0, 2]] = samples[:, :, [2, 0]]
        return samples

    def _large_page(self) -> StoredPage | None:
        """A large RGB JPEG or PNG, decoded straight into an array: a peak of three bytes a pixel, not seven."""
        image = self._image
        if image.width * image.height < LARGE_PIXELS or image.mode != "RGB" or image.has_transparency_data:
            return None
        import imagecodecs

        if self.format in ("JPEG", "MPO"):
            content = self.content()
            if content.endswith(_END_OF_JPEG):  # of a file cut short, this decoder would make up the rest
                pixels = imagecodecs.jpeg8_decode(content, outcolorspace="RGB")
                return described(image, orientation(image))._replace(picture=pixels)
        elif (
            self.format == "PNG"
            and len(self) == 1
            and not self._has_hidden_image
            and max(image.size) <= LONGEST_SIDES["PNG"]
        ):
            content = self.content()
            if not any(name in content for name in _STATING_ORIENTATION):  # Pillow decodes the pixels to look for it
                return described(image, 1)._replace(picture=imagecodecs.png_decode(content))
        return None
