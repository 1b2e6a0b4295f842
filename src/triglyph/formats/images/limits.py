"""The limits on an input, which stand in for Pillow's much lower ones while Triglyph decodes."""

import threading
import warnings

from PIL import Image, PngImagePlugin

from triglyph.errors import ImageError

MAX_PIXELS = 500_000_000
PAST_THE_LIMIT = f"past the limit of {MAX_PIXELS // 10**6} megapixels"
MAX_METADATA_BYTES = 256_000_000  # of a PNG, unpacked: an editor's history in XMP reaches tens of megabytes

# Pillow documents these settings.
_SETTINGS = {
    (Image, "MAX_IMAGE_PIXELS"): MAX_PIXELS,
    (PngImagePlugin, "MAX_TEXT_CHUNK"): MAX_METADATA_BYTES,
    (PngImagePlugin, "MAX_TEXT_MEMORY"): MAX_METADATA_BYTES,
}

# Up to twice its limit Pillow only warns, and `check_size` then refuses the image.
warnings.filterwarnings("ignore", f".*limit of {MAX_PIXELS} pixels", Image.DecompressionBombWarning)


def check_size(width: int, height: int) -> None:
    if width < 1 or height < 1:
        raise ImageError(f"the image is empty ({width}×{height} pixels)")
    if width * height > MAX_PIXELS:
        raise ImageError(f"{width:,}×{height:,} pixels is {PAST_THE_LIMIT}")


class _OwnLimits:
    """Pillow's limits are globals that the host program may rely on, so the last thread to leave puts them back."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0
        self._originals = _SETTINGS

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._originals = {setting: getattr(*setting) for setting in _SETTINGS}
                for setting, value in _SETTINGS.items():
                    setattr(*setting, value)
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                for setting, value in self._originals.items():
                    setattr(*setting, value)


own_limits = _OwnLimits()
