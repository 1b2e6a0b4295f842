"""The kinds of file that are written: their suffixes, and what they can hold."""

from pathlib import Path

import numpy as np

from triglyph.errors import ImageError

KINDS = {
    "PNG": (".png", ".apng"),
    "JPEG": (".jpg", ".jpeg", ".jpe", ".jfif"),
    "TIFF": (".tif", ".tiff"),
    "PDF": (".pdf",),
    "GIF": (".gif",),
    "WEBP": (".webp",),
    "BMP": (".bmp",),
}
# In pixels. PNG's is libpng's, and so that of most programs. A PDF's pages are JPEG pictures.
LONGEST_SIDES = {"WEBP": 16_383, "JPEG": 65_500, "PDF": 65_500, "GIF": 65_535, "PNG": 1_000_000}
MAX_32_BIT_BYTES = 2**32 - 1  # the length of a TIFF or a WebP


def suffix_for(path: Path, kind: str, count: int) -> str:
    """The suffix for a copy of a file of `count` pages: its own, if that names its kind and the kind is written."""
    suffixes = KINDS.get("JPEG" if kind == "MPO" else kind, KINDS["PNG" if count == 1 else "TIFF"])
    return path.suffix if path.suffix.lower() in suffixes else suffixes[0]


def kind_for(path: Path, count: int) -> str:
    """The kind that a suffix names, if it can hold `count` pages."""
    kind = next((kind for kind, suffixes in KINDS.items() if path.suffix.lower() in suffixes), None)
    if kind is None:
        raise ImageError(f"cannot write {path.name}: end it in {', '.join(it[0] for it in KINDS.values())}")
    if count > 1 and kind in ("JPEG", "BMP"):
        raise ImageError(f"cannot write {count} pages to {path.name}: use .pdf or .tif")
    return kind


def check_fits(kind: str, pixels: np.ndarray) -> None:
    height, width = pixels.shape[:2]
    if max(height, width) > (longest := LONGEST_SIDES.get(kind, np.inf)):
        raise ImageError(f"a {KINDS[kind][0]} file holds at most {longest:,} pixels a side, not {width:,}×{height:,}")


def check_length(kind: str, length: int) -> None:
    if length > MAX_32_BIT_BYTES:
        raise ImageError(f"a {KINDS[kind][0]} file holds at most 4 GB: use .pdf, or fewer pages")
