"""The pixel limit, which stands in for Pillow's much lower one while Triglyph decodes."""

import threading
import warnings

from PIL import Image

from triglyph.errors import ImageError

MAX_PIXELS = 500_000_000
PAST_THE_LIMIT = f"past the limit of {MAX_PIXELS // 10**6} megapixels"

# Up to twice its limit Pillow only warns, and `check_size` then refuses the image.
warnings.filterwarnings("ignore", f".*limit of {MAX_PIXELS} pixels", Image.DecompressionBombWarning)


def check_size(width: int, height: int) -> None:
    if width < 1 or height < 1:
        raise ImageError(f"the image is empty ({width}×{height} pixels)")
    if width * height > MAX_PIXELS:
        raise ImageError(f"{width:,}×{height:,} pixels is {PAST_THE_LIMIT}")


class _PillowLimit:
    """Pillow's limit is a global that the host program may rely on, so the last thread to leave puts it back."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0
        self._original: int | None = None

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._original, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, MAX_PIXELS
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                Image.MAX_IMAGE_PIXELS = self._original


own_pixel_limit = _PillowLimit()
