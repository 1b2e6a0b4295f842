"""One picture of text, in every form that a user might have it."""

import io

import cv2
import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageDraw, ImageFont

SIZE = (400, 176)
ROWS = ("Harbour Street 24", "OPEN EVERY DAY")
# What to do to a picture so that each EXIF orientation undoes it, from the standard's table of rows and columns.
STORED = {
    1: lambda a: a,
    2: lambda a: a[:, ::-1],
    3: lambda a: a[::-1, ::-1],
    4: lambda a: a[::-1],
    5: lambda a: a.swapaxes(0, 1),
    6: lambda a: a[:, ::-1].swapaxes(0, 1),
    7: lambda a: a[::-1, ::-1].swapaxes(0, 1),
    8: lambda a: a[::-1].swapaxes(0, 1),
}


def ink(rows=(0, 1)):
    """The coverage of the chosen rows of text, from 0 to 255."""
    image = Image.new("L", SIZE)
    for row in rows:
        ImageDraw.Draw(image).text((24, 28 + 72 * row), ROWS[row], 255, ImageFont.load_default(38))
    return np.array(image)


GREY = 255 - ink()
RGB = np.dstack([GREY] * 3)
COLOURED = np.dstack([GREY, GREY // 2 + 60, GREY // 3])


def saved(image, kind, **options):
    file = io.BytesIO()
    (Image.fromarray(image) if isinstance(image, np.ndarray) else image).save(file, kind, **options)
    return file.getvalue()


def saved_pages(pages, kind, **options):
    first, *others = map(Image.fromarray, pages)
    return saved(first, kind, save_all=True, append_images=others, **options)


def saved_by_opencv(samples, suffix, *settings):
    return cv2.imencode(suffix, samples[..., ::-1] if samples.ndim == 3 else samples, settings)[1].tobytes()


def saved_as_heic(pixels):
    file = io.BytesIO()
    pillow_heif.from_pillow(Image.fromarray(pixels)).save(file, quality=90)
    return file.getvalue()


def exif(orientation):
    tags = Image.Exif()
    tags[ExifTags.Base.Orientation] = orientation
    return tags


def with_bits(pixels, bits):
    return np.round(pixels * ((2**bits - 1) / 255)).astype(np.uint16)


def read_only(pixels):
    return np.frombuffer(pixels.tobytes(), pixels.dtype).reshape(pixels.shape)


EXACT_FORMS = {
    "png": lambda: saved(RGB, "PNG"),
    "grey png": lambda: saved(GREY, "PNG"),
    "palette png": lambda: saved(Image.fromarray(GREY).convert("P"), "PNG"),
    "opaque rgba png": lambda: saved(Image.fromarray(RGB).convert("RGBA"), "PNG"),
    "16-bit png": lambda: saved(with_bits(GREY, 16), "PNG"),
    "12 bits in a 16-bit png": lambda: saved(with_bits(GREY, 12), "PNG"),
    "16-bit colour png": lambda: saved_by_opencv(with_bits(RGB, 16), ".png"),
    "12 bits in a colour png": lambda: saved_by_opencv(with_bits(RGB, 12), ".png"),
    "8 bits in a 16-bit colour png": lambda: saved_by_opencv(with_bits(RGB, 8), ".png"),
    "gif": lambda: saved(GREY, "GIF"),
    "bmp": lambda: saved(RGB, "BMP"),
    "lossless webp": lambda: saved(RGB, "WEBP", lossless=True),
    "lzw tiff": lambda: saved(RGB, "TIFF", compression="tiff_lzw"),
    "cmyk tiff": lambda: saved(Image.fromarray(RGB).convert("CMYK"), "TIFF"),
    "big-endian 12-bit tiff": lambda: saved(with_bits(GREY, 12).astype(">u2"), "TIFF"),
    "12 bits in a colour tiff": lambda: saved_by_opencv(with_bits(RGB, 12), ".tiff"),
    "32-bit tiff": lambda: saved(GREY.astype(np.int32) * 257, "TIFF"),
    "float tiff": lambda: saved(GREY / np.float32(255), "TIFF"),
    "double tiff": lambda: saved_by_opencv(GREY / 255, ".tiff"),
    "turned png": lambda: saved(STORED[6](RGB), "PNG", exif=exif(6)),
    "pil image": lambda: Image.fromarray(RGB),
    "grey array": lambda: GREY,
    "one-channel array": lambda: GREY[:, :, None],
    "rgba array": lambda: np.dstack([RGB, np.full_like(GREY, 255)]),
    "read-only array": lambda: read_only(RGB),
    "fortran array": lambda: np.asfortranarray(RGB),
    "strided array": lambda: RGB.repeat(2, axis=1)[:, ::2, ::-1],
    "int64 array": lambda: RGB.astype(np.int64),
    "int16 array of 10 bits": lambda: with_bits(GREY, 10).astype(np.int16),
    "signed array": lambda: (RGB.astype(np.int16) - 128).astype(np.int8),
    "half array": lambda: (RGB / 255).astype(np.float16),
    "float array to 255": lambda: RGB.astype(np.float32),
    "float array from -1": lambda: RGB / 127.5 - 1,
    "float rgba array": lambda: np.dstack([RGB / 255, np.ones(GREY.shape)]),
}
LOSSY_FORMS = {
    "jpeg": lambda: saved(RGB, "JPEG", quality=90),
    "progressive grey jpeg": lambda: saved(GREY, "JPEG", quality=90, progressive=True),
    "cmyk jpeg": lambda: saved(Image.fromarray(RGB).convert("CMYK"), "JPEG", quality=90),
    "turned jpeg": lambda: saved(STORED[8](RGB), "JPEG", quality=90, exif=exif(8)),
    "webp": lambda: saved(RGB, "WEBP", quality=90),
    "avif": lambda: saved(RGB, "AVIF", quality=90, speed=10),
    "heic": lambda: saved_as_heic(RGB),
    "pdf": lambda: saved(RGB, "PDF", resolution=200, quality=90),
    "1-bit png": lambda: saved(GREY > 127, "PNG"),
    "fax tiff": lambda: saved(GREY > 127, "TIFF", compression="group4"),
    "float colour tiff": lambda: saved_by_opencv(RGB / np.float32(255), ".tiff", cv2.IMWRITE_TIFF_COMPRESSION, 1),
    "bool array": lambda: GREY > 127,
}


def on_clear_ground(upper, lower, hidden=(0, 0, 0)):
    """RGBA with a colour for each row of text, and `hidden` in the clear pixels."""
    pixels = np.empty((*GREY.shape, 4), np.uint8)
    pixels[..., :3] = hidden
    pixels[ink([0]) > 0, :3], pixels[ink([1]) > 0, :3], pixels[..., 3] = upper, lower, ink()
    return pixels


def with_clear_index(upper, lower):
    image = Image.fromarray(((ink([0]) > 127) + 2 * (ink([1]) > 127)).astype(np.uint8))
    image.putpalette([*upper, *upper, *lower])
    return saved(image, "GIF", transparency=0, optimize=False)


BLACK, WHITE, MIDDLE = (0, 0, 0), (255, 255, 255), (128, 128, 128)
TRANSPARENT_FORMS = {
    "black": lambda: saved(on_clear_ground(BLACK, BLACK, WHITE), "PNG"),
    "white": lambda: saved(on_clear_ground(WHITE, WHITE), "PNG"),
    "black and white": lambda: saved(on_clear_ground(BLACK, WHITE), "PNG"),
    "white and grey": lambda: saved(on_clear_ground(WHITE, MIDDLE), "WEBP", lossless=True),
    "yellow and navy": lambda: on_clear_ground((255, 240, 0), (0, 0, 90)),
    "alpha alone over black": lambda: saved(on_clear_ground(BLACK, BLACK, BLACK), "PNG"),
    "alpha alone over white": lambda: saved(on_clear_ground(WHITE, WHITE, WHITE), "TIFF"),
    "alpha alone over grey": lambda: np.dstack([np.full_like(GREY, 128), ink()]),
    "cut out of white": lambda: saved(np.dstack([np.full_like(RGB, 255), GREY]), "PNG"),
    "white with a dark fringe": lambda: np.dstack([ink()] * 4),
    "half-clear white": lambda: on_clear_ground(WHITE, WHITE) // np.uint8([1, 1, 1, 2]),
    "alpha left at zero": lambda: saved(np.dstack([RGB, np.zeros_like(GREY)]), "PNG"),
    "palette with a clear index": lambda: with_clear_index(WHITE, BLACK),
    "16-bit": lambda: with_bits(on_clear_ground(BLACK, WHITE), 16),
}
