"""The pages of the files that Pillow decodes."""

from typing import BinaryIO

import numpy as np
from PIL import ExifTags, Image

from triglyph.formats.images.limits import check_size
from triglyph.formats.images.orientation import as_displayed, load, orientation, turn_pixels
from triglyph.formats.images.pixels import flatten_array, flatten_image

LARGE_PIXELS = 16_000_000
_THUMBNAIL_OR_MASK = 0b101  # bits of a TIFF directory's NewSubfileType
_DARK = 64  # the high byte of data of 14 bits or fewer stays below this


class PillowDocument:
    def __init__(self, image: Image.Image, file: BinaryIO) -> None:
        check_size(*image.size)
        self.image = image
        self.format = image.format or ""
        self.frames = page_frames(image)
        self._file = file

    def __len__(self) -> int:
        return len(self.frames)

    def page(self, index: int) -> Image.Image:
        self.image.seek(self.frames[index])
        return as_displayed(self.image)

    def pixels(self, index: int) -> np.ndarray:
        self.image.seek(self.frames[index])
        check_size(*self.image.size)
        if self._has_16_bit_colour():
            return self._deep_pixels(index)
        if self.image.width * self.image.height >= LARGE_PIXELS and self._can_decode_into_an_array():
            return self._pixels_without_a_copy()
        return frame_pixels(self.image)

    def close(self) -> None:
        self.image.close()

    def _has_16_bit_colour(self) -> bool:
        is_colour = self.format in ("PNG", "TIFF") and self.image.mode in ("RGB", "RGBA")
        return is_colour and any(";16" in str(tile.args) for tile in getattr(self.image, "tile", ())[:1])

    def _deep_pixels(self, index: int) -> np.ndarray:
        """Pillow keeps each sample's high byte, which leaves little of 12-bit data and nothing of 8-bit."""
        from triglyph.formats.images.deep import decode_samples

        turn = load(self.image)
        if any(np.asarray(self.image.getchannel(band)).max() >= _DARK for band in "RGB"):
            return frame_pixels(self.image)
        return turn_pixels(flatten_array(decode_samples(self._file, self.frames[index])), turn)

    def _can_decode_into_an_array(self) -> bool:
        is_plain = self.format in ("JPEG", "MPO", "PNG", "BMP", "PPM") or (
            self.format == "TIFF" and orientation(self.image) == 1
        )
        return is_plain and len(self) == 1 and self.image.mode in ("RGB", "RGBA", "CMYK")

    def _pixels_without_a_copy(self) -> np.ndarray:
        """Pillow stores four bytes a pixel. Lend it the memory and pack that to three: a peak of four, not seven."""
        width, height = self.image.size
        memory = np.zeros(height * width * 4, np.uint8)
        self.image.im = Image.core.map_buffer(memory, (width, height), "raw", 0, (self.image.mode, 0, 1))
        turn = load(self.image)
        flatten_image(self.image, out=memory[: height * width * 3].reshape(height, width, 3))
        self.image.close()  # the last user of the memory, which may now shrink
        memory.resize((height, width, 3), refcheck=False)
        return turn_pixels(memory, turn)


def frame_pixels(image: Image.Image) -> np.ndarray:
    """The current frame as displayed, in RGB."""
    turn = load(image)
    return turn_pixels(flatten_image(image), turn)


def page_frames(image: Image.Image) -> list[int]:
    """The frames that a viewer shows as pages."""
    if image.format == "MPO":  # a camera's JPEG: the other frames are previews, depth maps or the other eye's view
        return [0]
    frames = list(range(getattr(image, "n_frames", 1)))
    if image.format == "TIFF" and len(frames) > 1:
        return [frame for frame in frames if not _subfile_type(image, frame) & _THUMBNAIL_OR_MASK] or frames
    return frames


def _subfile_type(image: Image.Image, frame: int) -> int:
    image.seek(frame)
    return int(image.getexif().get(ExifTags.Base.NewSubfileType, 0))
