"""Find what PDFium leaves out of a page without a word: content, pictures and text that it cannot draw."""

import ctypes
import io
import math
import unicodedata
from collections.abc import Callable
from contextlib import closing
from typing import Any

import pikepdf
import pypdfium2 as pdfium
from PIL import Image
from pypdfium2 import raw

from triglyph.errors import ImageError
from triglyph.formats.images.failures import damaged, rule_out_memory

_LOSSLESS = ("FlateDecode", "Fl", "LZWDecode", "LZW", "RunLengthDecode", "RL")
_JPEG = ("DCTDecode", "DCT")
_END_OF_JPEG = b"\xff\xd9"
_MEANINGFUL = "LNS"  # Unicode's letters, numbers and symbols: a page can spare a bullet or a rare dash
_HAIRLINE = 0.01  # thickness over length; PDFium gives a missing glyph a thousandth of an em
_BUILT_IN = "Chrom"  # how the names of PDFium's own stand-in fonts begin


def check_content(entries: pikepdf.Object) -> None:
    """Given a page's dictionary."""
    content = entries.get("/Contents")
    for stream in content.as_list() if isinstance(content, pikepdf.Array) else [content]:
        if isinstance(stream, pikepdf.Stream):
            try:
                stream.get_stream_buffer(pikepdf.StreamDecodeLevel.specialized)
            except (pikepdf.PdfError, pikepdf.DataDecodingError) as error:
                raise damaged("the page's content cannot be decoded") from error


def check_drawn(page: pdfium.PdfPage, index: int) -> None:
    """Call it once the page is drawn, since it changes the page."""
    _check_objects(page)
    if _has_fields_or_stamps(page) and raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_SUCCESS:
        with closing(page.pdf[index]) as flattened:  # only so does PDFium tell which characters a form field holds
            _check_objects(flattened)


def _has_fields_or_stamps(page: pdfium.PdfPage) -> bool:
    kinds = set()
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kinds.add(raw.FPDFAnnot_GetSubtype(annotation))
        raw.FPDFPage_CloseAnnot(annotation)
    return not kinds.isdisjoint((raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_STAMP))


def _check_objects(page: pdfium.PdfPage) -> None:
    stand_ins = {}
    for item in page.get_objects():
        if item.type == raw.FPDF_PAGEOBJ_IMAGE and not _is_whole(item):
            rule_out_memory(*item.get_px_size())
            raise damaged("a picture on the page cannot be decoded")
        if item.type == raw.FPDF_PAGEOBJ_TEXT and _shows_in_a_stand_in(item):
            _make_listed(item)
            stand_ins[_address(item.raw)] = raw.FPDFTextObj_GetFont(item)
    if stand_ins and (font := _font_that_loses_text(page, stand_ins)):
        name = _name(raw.FPDFFont_GetBaseFontName, font) or "without a name"
        raise ImageError(f"the font {name} is not embedded, and no installed font can stand in; embed or install it")


def _is_whole(picture: pdfium.PdfImage) -> bool:
    about = picture.get_metadata()  # of no depth if its decoder does not start
    if not about.bits_per_pixel:
        return False
    codec = (picture.get_filters() or [""])[-1]
    if codec in _JPEG:
        return _is_whole_jpeg(bytes(picture.get_data(decode_simple=True)))
    if codec == "JBIG2Decode":
        bitmap = raw.FPDFImageObj_GetBitmap(picture)
        raw.FPDFBitmap_Destroy(bitmap)
        return bool(bitmap)
    if codec in _LOSSLESS:
        return _has_all_rows(raw.FPDFImageObj_GetImageDataDecoded(picture, None, 0), about)
    return True


def _is_whole_jpeg(jpeg: bytes) -> bool:
    if jpeg.rstrip(b"\0\r\n ").endswith(_END_OF_JPEG):
        return True
    try:  # a decoder reads a little ahead, so one that lacks only its end gets some padding
        with Image.open(io.BytesIO(jpeg + bytes(16)), formats=["JPEG"]) as image:
            image.load()
    except OSError:
        return False
    return True


def _has_all_rows(length: int, about: Any) -> bool:
    """PDFium tells the depth that it draws a picture at, which may be more than that stored. So any depth will do."""
    depths = [bits * samples for bits in (1, 2, 4, 8, 16) for samples in (1, 2, 3, 4)]
    rows = [-(-about.width * depth // 8) for depth in depths]
    is_exact = any(0 <= about.height * row - length <= row for row in rows)
    return length > 0 and (is_exact or 8 * length >= about.width * about.height * about.bits_per_pixel)


def _shows_in_a_stand_in(text: pdfium.PdfObject) -> bool:
    font = raw.FPDFTextObj_GetFont(text)
    if raw.FPDFFont_GetIsEmbedded(font) or raw.FPDFFont_GetFamilyName(font, None, 0) <= 1:  # Type 3 has no family
        return False
    colour = [ctypes.c_uint(255) for _ in "rgba"]
    raw.FPDFPageObj_GetFillColor(text, *colour)
    # The text that OCR lays over a scan is never drawn.
    return colour[3].value > 0 and raw.FPDFTextObj_GetTextRenderMode(text) != raw.FPDF_TEXTRENDERMODE_INVISIBLE


def _make_listed(text: pdfium.PdfObject) -> None:
    """PDFium lists no characters for text without width, as wholly lost text may be. An outline gives it some."""
    raw.FPDFTextObj_SetTextRenderMode(text, raw.FPDF_TEXTRENDERMODE_STROKE)
    raw.FPDFPageObj_SetStrokeWidth(text, 1)
    raw.FPDFPageObj_Transform(text, 1, 0, 0, 1, 0, 0)  # measures it again


def _font_that_loses_text(page: pdfium.PdfPage, stand_ins: dict[int, Any]) -> Any:
    """`stand_ins` gives the font of each text object to be checked, by the object's address."""
    with closing(page.get_textpage()) as text:
        tried = set()
        for index in range(text.count_chars()):
            font = stand_ins.get(_address(raw.FPDFText_GetTextObject(text, index)))
            code = raw.FPDFText_GetUnicode(text, index)
            if font and (_address(font), code) not in tried:
                tried.add((_address(font), code))
                if _is_lost(text, index, font, code):
                    return font
    return None


def _is_lost(text: pdfium.PdfTextPage, index: int, font: Any, code: int) -> bool:
    if code > 0x10FFFF or unicodedata.category(chr(code))[0] not in _MEANINGFUL:
        return False
    if raw.FPDFFont_GetGlyphPath(font, code, 1):
        return False
    # Known only by its number in the missing font, it is drawn as whatever has that number in the stand-in.
    is_garbled = raw.FPDFText_HasUnicodeMapError(text, index) == 1
    return _is_blank(text, index) or (is_garbled and _name(raw.FPDFFont_GetFamilyName, font).startswith(_BUILT_IN))


def _is_blank(text: pdfium.PdfTextPage, index: int) -> bool:
    """A character that is not drawn has the box of a hairline along its baseline."""
    left, bottom, right, top = text.get_charbox(index)
    width, height = right - left, top - bottom
    raw.FPDFText_GetMatrix(text, index, matrix := raw.FS_MATRIX())
    angle = math.atan2(abs(matrix.b), abs(matrix.a))
    thickness = min(width, height, abs(height * math.cos(angle) - width * math.sin(angle)))
    return thickness <= _HAIRLINE * max(width, height)


def _address(handle: Any) -> int:
    return ctypes.addressof(handle.contents) if handle else 0


def _name(getter: Callable[..., int], font: Any) -> str:
    buffer = ctypes.create_string_buffer(getter(font, None, 0) + 1)
    getter(font, buffer, len(buffer))
    return " ".join(buffer.value.decode(errors="backslashreplace").split())
