"""A page as a decoder gives it, and as the rest of Triglyph takes it."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from PIL import Image

from triglyph.formats.images.orientation import turn_pixels
from triglyph.formats.images.pixels import flatten, richer_samples

_MAX_DPI = 65_535  # the most that a JPEG can state


@dataclass(frozen=True, eq=False)
class Sheet:
    pixels: np.ndarray  # (height, width, 3) uint8 RGB, as the detector takes it
    samples: np.ndarray  # what is written: the same, or (height, width, 4) uint8 RGBA, or (height, width) uint16 grey
    is_lossy: bool = False  # whether it may have been compressed with loss
    dpi: tuple[float, float] | None = None
    duration: float = 100  # of an animation's frame, in milliseconds
    plays: int = 0  # how often the animation is played; 0 is for ever
    profile: bytes | None = None  # ICC, for RGB


class StoredPage(NamedTuple):
    """Not yet turned or flattened. The decoder's next page may overwrite a PIL image."""

    picture: Image.Image | np.ndarray
    orientation: int = 1  # EXIF's, still to be applied
    is_lossy: bool = False
    dpi: tuple[float, float] = (0, 0)
    duration: float = Sheet.duration
    plays: int = Sheet.plays
    profile: bytes | None = None

    def sheet(self, *, flat: bool) -> Sheet:
        """The page as displayed. A flat one has no transparency, depth or colour profile."""
        dpi = self.dpi if all(1 < dots <= _MAX_DPI for dots in self.dpi) else None  # TIFF says 1 for unknown
        pixels = turn_pixels(flatten(self.picture), self.orientation)
        richer = None if flat else richer_samples(self.picture)
        samples = pixels if richer is None else turn_pixels(richer, self.orientation)
        return Sheet(pixels, samples, self.is_lossy, dpi, self.duration, self.plays, None if flat else self.profile)


class Decoder(Protocol):
    format: str  # Pillow's name for the kind of file, or "PDF"; empty for what is no file

    def __len__(self) -> int: ...

    def decode(self, index: int) -> StoredPage: ...

    def close(self) -> None: ...
