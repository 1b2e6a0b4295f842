"""Take a file apart into pages of pixels, and build a new file from such pages. Nothing else crosses over."""

import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from PIL import Image, TiffImagePlugin

from triglyph.errors import ImageError, import_extra
from triglyph.formats.atomic import replacing
from triglyph.formats.images import ImageSource, read_image
from triglyph.formats.images.documents import Document, decoding, open_document
from triglyph.formats.images.orientation import as_displayed
from triglyph.formats.images.pdf import DPI, PDFIUM_LOCK
from triglyph.formats.images.pixels import flatten_array, flatten_image
from triglyph.formats.images.rasters import PillowDocument

# The kinds that are written, with their suffixes.
KINDS = {
    "PNG": (".png", ".apng"),
    "JPEG": (".jpg", ".jpeg", ".jpe", ".jfif"),
    "TIFF": (".tif", ".tiff"),
    "PDF": (".pdf",),
    "GIF": (".gif",),
    "WEBP": (".webp",),
    "BMP": (".bmp",),
}
_SETTINGS: dict[str, dict[str, Any]] = {
    "PNG": {"compress_level": 3},
    "JPEG": {"quality": 95, "subsampling": 0},
    "TIFF": {"compression": "tiff_adobe_deflate"},
    "GIF": {"disposal": 2},
    "WEBP": {"lossless": True, "quality": 25, "method": 1},
}
_LOSSLESS = ("PNG", "GIF", "BMP", "PPM", None)


@dataclass(frozen=True, eq=False)
class Sheet:
    pixels: np.ndarray  # RGB, as the detector takes it
    samples: np.ndarray  # what is written: the same, or RGBA, or 16-bit grey
    is_lossy: bool = False  # whether it may have been compressed with loss
    dpi: tuple[float, float] | None = None
    duration: float = 100  # of an animation's frame, in milliseconds
    loop: int | None = None
    profile: bytes | None = None


def suffix_for(path: Path, kind: str, count: int) -> str:
    """The suffix for a copy of a file of `count` pages: its own, if that names its kind and the kind is written."""
    suffixes = KINDS.get("JPEG" if kind == "MPO" else kind, KINDS["PNG" if count == 1 else "TIFF"])
    return path.suffix if path.suffix.lower() in suffixes else suffixes[0]


@contextmanager
def open_sheets(source: ImageSource, *, flatten: bool) -> Iterator[tuple[str, int, Iterator[Sheet]]]:
    """A source's kind, its number of pages, and those. `flatten` drops transparency, depth and the colour profile."""
    if isinstance(source, np.ndarray):
        pixels = read_image(source)
        is_kept = not flatten and source.dtype == np.uint8 and source.shape[2:] == (4,)
        yield "", 1, iter([Sheet(pixels, source if is_kept else pixels)])
    elif isinstance(source, Image.Image):
        with decoding():
            sheet = _sheet(as_displayed(source), None, source.format, flatten)
        yield "", 1, iter([sheet])
    else:
        with open_document(source) as document:
            yield document.format, len(document), (_read(document, index, flatten) for index in range(len(document)))


def _has_more_than_rgb(image: Image.Image) -> bool:
    return image.mode.startswith("I;16") or (image.has_transparency_data and image.mode[0] not in "IF")


def _read(document: Document, index: int, flatten: bool) -> Sheet:
    with decoding():
        if isinstance(document, PillowDocument):
            document.image.seek(document.frames[index])
            if flatten or not _has_more_than_rgb(document.image):
                return _sheet(document.image, document.pixels(index), document.format, flatten)
        return _sheet(document.page(index), None, document.format, flatten)


def _sheet(image: Image.Image, pixels: np.ndarray | None, kind: str | None, flatten: bool) -> Sheet:
    info, samples = image.info, pixels
    if pixels is None or samples is None:
        pixels = samples = flatten_image(image)
        if not flatten and _has_more_than_rgb(image):
            samples = np.asarray(image, np.uint16) if image.mode[0] == "I" else np.asarray(image.convert("RGBA"))
    is_lossy = "jpeg" in str(info.get("compression")) if kind == "TIFF" else kind not in _LOSSLESS
    across, down = map(float, info.get("dpi", (0, 0)))
    dpi = (across, down) if 1 < min(across, down) <= max(across, down) < 65_536 else None  # TIFF says 1 for unknown
    profile = info.get("icc_profile") if not flatten and image.mode in ("RGB", "RGBA", "P") else None
    return Sheet(pixels, samples, is_lossy, dpi, info.get("duration", 100), info.get("loop"), profile)


def write_sheets(sheets: Iterable[Sheet], count: int, path: Path) -> None:
    """Write a file of the kind that its suffix names, whole or not at all."""
    kind = next((kind for kind, suffixes in KINDS.items() if path.suffix.lower() in suffixes), None)
    if kind is None:
        raise ImageError(f"cannot write {path.name}: end it in {', '.join(it[0] for it in KINDS.values())}")
    if count > 1 and kind in ("JPEG", "BMP"):
        raise ImageError(f"cannot write {count} pages to {path.name}: use .pdf or .tif")
    with replacing(path) as partial, partial.open("w+b") as file:
        if kind == "PDF":
            _write_pdf(sheets, file)
        elif kind == "TIFF":
            with TiffImagePlugin.AppendingTiffWriter(file) as pages:
                for sheet in sheets:
                    _image(sheet, kind).save(pages, kind, **_settings(sheet, kind))
                    pages.newFrame()
        else:
            _write_frames(sheets, kind, file)


def _image(sheet: Sheet, kind: str) -> Image.Image:
    samples = sheet.samples
    if kind not in ("PNG", "TIFF") and (samples.ndim == 2 or kind not in ("GIF", "WEBP")):
        samples = flatten_array(samples)
    is_grey = samples.shape[2:] == (3,) and all(np.array_equal(samples[..., 0], samples[..., i]) for i in (1, 2))
    return Image.fromarray(samples[..., 0] if is_grey and kind in ("JPEG", "TIFF") and not sheet.profile else samples)


def _settings(sheet: Sheet, kind: str) -> dict[str, Any]:
    known = {"dpi": sheet.dpi, "icc_profile": sheet.profile}
    return _SETTINGS.get(kind, {}) | {name: value for name, value in known.items() if value}


def _write_frames(sheets: Iterable[Sheet], kind: str, file: BinaryIO) -> None:
    frames, durations = [], []
    settings: dict[str, Any] = {}
    for sheet in sheets:
        frames.append(_image(sheet, kind))
        durations.append(sheet.duration)
        settings = settings or _settings(sheet, kind)
    if len({frame.size for frame in frames}) > 1:
        raise ImageError("pages of different sizes cannot be an animation: use .pdf or .tif")
    if len(frames) > 1:
        settings |= {"save_all": True, "append_images": frames[1:], "duration": durations}
        settings |= {} if sheet.loop is None else {"loop": sheet.loop}
    frames[0].save(file, kind, **settings)


def _write_pdf(sheets: Iterable[Sheet], file: BinaryIO) -> None:
    """Each page is one JPEG picture, at the size in points that it had."""
    pdfium = import_extra("pypdfium2", "pdf")
    with PDFIUM_LOCK:
        pdf = pdfium.PdfDocument.new()
    try:
        for sheet in sheets:
            picture, jpeg = _image(sheet, "JPEG"), io.BytesIO()
            picture.save(jpeg, "JPEG", quality=90, subsampling=0)
            width, height = (72 * np.divide(picture.size, sheet.dpi or DPI)).tolist()
            with PDFIUM_LOCK:
                page, image = pdf.new_page(width, height), pdfium.PdfImage.new(pdf)
                jpeg.seek(0)
                image.load_jpeg(jpeg, inline=True)
                image.set_matrix(pdfium.PdfMatrix().scale(width, height))
                page.insert_obj(image)
                page.gen_content()
                page.close()
        with PDFIUM_LOCK:
            pdf.save(file)
    finally:
        with PDFIUM_LOCK:
            pdf.close()
