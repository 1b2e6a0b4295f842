"""An image as a PDF of one page, with nothing lost."""

import io
from typing import Any

import numpy as np
from PIL import Image

from triglyph.errors import import_extra
from triglyph.formats.images.limits import own_limits
from triglyph.formats.images.orientation import orientation
from triglyph.formats.images.pdf_text import Matrix
from triglyph.formats.images.pdf_writer import add_picture_page
from triglyph.formats.images.sheets import Sheet

_COLOUR_SPACES = {1: "/DeviceGray", 3: "/DeviceRGB", 4: "/DeviceCMYK"}
_FRAME_MARKERS = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_HUFFMAN_DCT = (0xC0, 0xC1, 0xC2)  # the frames that PDF has: not the lossless or the arithmetic ones
_FROM_ROW_ABOVE = 2  # PNG's filter
_PNG_FILTERS = 15  # PDF's predictor
_DEFLATE_LEVEL = 4  # more takes twice the time for a few hundredths
# For each EXIF orientation, where the stored picture's unit square goes in the displayed one's.
_TURNS: dict[int, Matrix] = {
    1: (1, 0, 0, 1, 0, 0),
    2: (-1, 0, 0, 1, 1, 0),
    3: (-1, 0, 0, -1, 1, 1),
    4: (1, 0, 0, -1, 0, 1),
    5: (0, -1, -1, 0, 1, 1),
    6: (0, -1, 1, 0, 0, 1),
    7: (0, 1, 1, 0, 0, 0),
    8: (0, 1, -1, 0, 1, 0),
}


def picture_pdf(sheet: Sheet, jpeg: bytes | None) -> tuple[bytes, Matrix]:
    """The file, and where the unit square goes on its page. `jpeg` is the file of the sheet, if that is one."""
    pikepdf, file = import_extra("pikepdf", "pdf"), io.BytesIO()
    with pikepdf.new() as pdf:
        picture, turn = _own_bytes(pdf, jpeg) if jpeg and _suits_pdf(jpeg) else (_deflated(pdf, sheet), 1)
        width, height = add_picture_page(pdf, picture, sheet, _TURNS[turn])
        pdf.save(file, min_version="1.6", deterministic_id=True)
    return file.getvalue(), (width, 0, 0, height, 0, 0)


def _suits_pdf(jpeg: bytes) -> bool:
    place = 2
    while place + 4 < len(jpeg):
        if jpeg[place] != 0xFF or jpeg[place + 1] in (0, 0xFF):  # decoders pass over padding
            place += 1
        elif jpeg[place + 1] in _FRAME_MARKERS:
            return jpeg[place + 1] in _HUFFMAN_DCT
        else:
            place += 2 + int.from_bytes(jpeg[place + 2 : place + 4])
    return False


def _own_bytes(pdf: Any, jpeg: bytes) -> tuple[Any, int]:
    """The picture, and its EXIF orientation."""
    with own_limits, Image.open(io.BytesIO(jpeg), formats=["JPEG"]) as image:
        channels = len(image.getbands())
        picture = _picture(pdf, jpeg, "/DCTDecode", image.size, channels, 8, image.info.get("icc_profile"))
        if image.mode == "CMYK":  # which JPEG files store inverted
            picture.Decode = [1, 0] * channels
        return picture, orientation(image)


def _deflated(pdf: Any, sheet: Sheet) -> Any:
    import imagecodecs

    rows, channels, bits = _fewest_bytes(sheet)
    filtered = np.empty((len(rows), rows.shape[1] + 1), np.uint8)
    filtered[:, 0], filtered[:, 1:] = _FROM_ROW_ABOVE, rows
    filtered[1:, 1:] -= rows[:-1]
    height, width = sheet.pixels.shape[:2]
    data = bytes(imagecodecs.deflate_encode(filtered.tobytes(), level=_DEFLATE_LEVEL))
    picture = _picture(pdf, data, "/FlateDecode", (width, height), channels, bits, sheet.profile)
    picture.DecodeParms = {
        "/Predictor": _PNG_FILTERS,
        "/Colors": channels,
        "/BitsPerComponent": bits,
        "/Columns": width,
    }
    return picture


def _fewest_bytes(sheet: Sheet) -> tuple[np.ndarray, int, int]:
    """(height, bytes in a row) uint8, the number of channels, and the bits of a sample."""
    if sheet.samples.ndim == 2:
        used = max(8, -(-int(sheet.samples.max()).bit_length() // 2) * 2)  # 12-bit data would look black as it is
        return np.ascontiguousarray(sheet.samples << (16 - used), ">u2").view(np.uint8), 1, 16
    grey = sheet.pixels[..., 0]
    if sheet.profile or not all(np.array_equal(grey, sheet.pixels[..., channel]) for channel in (1, 2)):
        return sheet.pixels.reshape(len(grey), -1), 3, 8
    return (np.packbits(grey, axis=1), 1, 1) if ((grey == 0) | (grey == 255)).all() else (grey, 1, 8)


def _picture(
    pdf: Any, data: bytes, codec: str, size: tuple[int, int], channels: int, bits: int, profile: bytes | None
) -> Any:
    from pikepdf import Name

    space: Any = Name(_COLOUR_SPACES[channels])
    if profile and profile[16:20] == {1: b"GRAY", 3: b"RGB ", 4: b"CMYK"}[channels]:
        space = [Name.ICCBased, pdf.make_stream(profile, N=channels, Alternate=space)]
    width, height = size
    return pdf.make_stream(
        data,
        Subtype=Name.Image,
        Width=width,
        Height=height,
        ColorSpace=space,
        BitsPerComponent=bits,
        Filter=Name(codec),
    )
