import ctypes
import io
import zlib

import numpy as np
import pikepdf
import pypdfium2
import pytest

from tests.formats.images.pictures import COLOURED, GREY, RGB, saved, saved_pages, with_bits
from triglyph.errors import ImageError
from triglyph.formats.images import read_image, read_page, read_pages
from triglyph.formats.images.copies import open_sheets, write_sheets
from triglyph.formats.images.pdf import render_scale


def pdf(page="", catalog="", trailer="", extra="<<>>"):
    """One page of two inches by one. PDFium rebuilds the missing table of offsets."""
    return f"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R {catalog}>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1/MediaBox[0 0 144 72]>> endobj
3 0 obj <</Type/Page/Parent 2 0 R {page}>> endobj
4 0 obj {extra} endobj
trailer <</Root 1 0 R {trailer}>>
%%EOF""".encode()


def test_a_page_is_white_and_turned_as_displayed():
    assert read_image(pdf()).shape == (200, 400, 3)
    turned = read_image(pdf("/Rotate 90"))
    assert turned.shape == (400, 200, 3) and turned.min() == 255


def test_a_filled_field_is_drawn_as_plain_text():
    field = "<</Type/Annot/Subtype/Widget/FT/Tx/T(name)/V(Filled in)/Rect[10 20 130 50]/DA(/Helv 18 Tf 0 g)/F 4>>"
    pixels = read_image(pdf("/Annots[4 0 R]", "/AcroForm<</Fields[4 0 R]>>", extra=field))
    assert (pixels.max(axis=2) < 100).sum() > 500
    assert pixels[65, 350].tolist() == [255, 255, 255]  # inside the field: no highlight


def test_a_password_is_named():
    lock = f"<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>"
    with pytest.raises(ImageError, match="password"):
        read_image(pdf(trailer="/Encrypt 4 0 R/ID[<00><00>]", extra=lock))


def test_large_pages_get_fewer_dots_and_then_are_refused():
    assert render_scale(595, 842) == 200 / 72
    assert 4000 * 3000 * render_scale(4000, 3000) ** 2 == pytest.approx(40e6)
    assert render_scale(14_400, 14_400) == 1
    with pytest.raises(ImageError, match="megapixels"):
        read_image(pdf("/MediaBox[0 0 30000 30000]"))


def rewritten(content, change=None, **options):
    file = io.BytesIO()
    with pikepdf.open(io.BytesIO(content)) as opened:
        if change:
            change(opened)
        opened.save(file, **options)
    return file.getvalue()


def with_text(font, text="(Harbour)", page="", style=""):
    content = f"<<>> stream\nBT {style} /F 20 Tf 10 30 Td {text} Tj ET\nendstream"
    return pdf(f"/Resources<</Font<</F {font}>>>>/Contents 4 0 R {page}", extra=content)


def simple_font(name, entries=""):
    return f"<</Type/Font/Subtype/Type1/BaseFont/{name}{entries}>>"


def composite_font(name, encoding, ordering):
    system = f"/CIDSystemInfo<</Registry(Adobe)/Ordering({ordering})/Supplement 0>>"
    inner = f"<</Type/Font/Subtype/CIDFontType2/BaseFont/{name}{system}/FontDescriptor<</Flags 4>>>>"
    return f"<</Type/Font/Subtype/Type0/BaseFont/{name}/Encoding/{encoding}/DescendantFonts[{inner}]>>"


MINCHO = composite_font("HeiseiMin-W3", "UniJIS-UCS2-H", "Japan1")


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"object_stream_mode": pikepdf.ObjectStreamMode.generate},
        {"encryption": pikepdf.Encryption(owner="a", user="")},
    ],
)
def test_a_pages_unit_scales_it(options):
    drawn = read_image(rewritten(with_text(simple_font("Helvetica"), page="/UserUnit 2.5"), **options))
    plain = read_image(with_text(simple_font("Helvetica")))
    assert drawn.shape == (500, 1000, 3)
    assert (drawn < 128).sum() == pytest.approx(2.5**2 * (plain < 128).sum(), rel=0.15)


@pytest.mark.parametrize("unit", ["0", "-1", "(ten)"])
def test_a_senseless_unit_is_ignored(unit):
    assert read_image(pdf(f"/UserUnit {unit}")).shape == (200, 400, 3)


@pytest.mark.parametrize(("width", "height", "unit"), [(595.28, 84.19, 1), (40, 20, 10), (2000, 1, 10)])
def test_a_copy_has_the_pages_size(tmp_path, width, height, unit):
    with open_sheets(pdf(f"/MediaBox[0 0 {width} {height}]/UserUnit {unit}"), flatten=True) as (_, count, sheets):
        write_sheets(sheets, count, tmp_path / "a.pdf")
    with pikepdf.open(tmp_path / "a.pdf") as copy:
        sides, new_unit = np.array(copy.pages[0].MediaBox.as_list(), float)[2:], copy.pages[0].get("/UserUnit", 1)
    assert sides * new_unit == pytest.approx([width * unit, height * unit], abs=0.001)
    assert sides.max() <= 14_400


@pytest.fixture
def no_installed_fonts(tmp_path):
    """PDFium, started again with an empty folder in place of the system's fonts."""
    raw = pypdfium2.raw
    folders = (ctypes.c_char_p * 2)(bytes(tmp_path), None)
    config = raw.FPDF_LIBRARY_CONFIG(version=2)
    config.m_pUserFontPaths = ctypes.cast(folders, type(config.m_pUserFontPaths))
    raw.FPDF_DestroyLibrary()
    raw.FPDF_InitLibraryWithConfig(config)
    yield
    raw.FPDF_DestroyLibrary()
    raw.FPDF_InitLibraryWithConfig(raw.FPDF_LIBRARY_CONFIG(version=2))


@pytest.mark.parametrize(
    ("font", "text", "name"),
    [
        (MINCHO, "<00415C717530>", "HeiseiMin-W3"),
        (MINCHO, "<5C71>", "HeiseiMin-W3"),
        (composite_font("Batang", "UniKS-UCS2-H", "Korea1"), "<D55CAE00>", "Batang"),
        (composite_font("Corporate", "Identity-H", "Identity"), "<004400450046>", "Corporate"),
        (simple_font("Helvetica", "/Encoding<</Differences[66/afii10017]>>"), "(AB)", "Helvetica"),
    ],
)
@pytest.mark.parametrize("turn", ["", "0 1 -1 0 60 0 Tm", ".8 .6 -.6 .8 20 0 Tm"])
def test_a_font_that_would_lose_text_is_named(no_installed_fonts, font, text, name, turn):
    with pytest.raises(ImageError, match=f"the font {name} is not embedded"):
        read_image(with_text(font, text, style=turn))


def test_so_is_one_in_a_form_field(no_installed_fonts):
    field = "/Type/Annot/Subtype/Widget/FT/Tx/T(name)/Rect[10 20 130 50]/F 4/AP<</N 4 0 R>>"
    look = f"<</Subtype/Form/BBox[0 0 120 30]/Resources<</Font<</F {MINCHO}>>>>>>"
    with pytest.raises(ImageError, match="HeiseiMin-W3"):
        read_image(pdf(f"/Annots[<<{field}>>]", extra=f"{look} stream\nBT/F 20 Tf 5 5 Td <5C71> Tj ET\nendstream"))


@pytest.mark.parametrize(
    ("font", "text"),
    [
        *[(simple_font(name), "(Harbour 24)") for name in ("Times-Italic", "Symbol", "ZapfDingbats", "Corporate")],
        (simple_font("Helvetica", "/Encoding/WinAnsiEncoding"), r"(\200 5\240\351\225\t)"),
        (simple_font("Helvetica", "/Encoding<</Differences[66/fi/uni2023]>>"), "(ABC)"),
        (MINCHO, "<004130000042>"),
    ],
)
def test_a_harmless_stand_in_is_drawn(no_installed_fonts, font, text):
    assert (read_image(with_text(font, text)) < 128).sum() > 500


def test_invisible_text_needs_no_font(no_installed_fonts):
    assert read_image(with_text(MINCHO, "<5C717530>", style="3 Tr")).min() == 255


def with_picture(data, codec, colours="/DeviceRGB", bits=8):
    """Three pages, the second of which shows this."""

    def change(opened):
        picture = opened.pages[1].Resources.XObject["/image"]
        picture.write(data, filter=pikepdf.Name(codec))
        picture.ColorSpace, picture.BitsPerComponent = pikepdf.Object.parse(colours.encode()), bits

    return rewritten(saved_pages([RGB] * 3, "PDF", resolution=200), change, compress_streams=False)


JPEG, DEFLATED = saved(COLOURED, "JPEG"), zlib.compress(COLOURED.tobytes())


@pytest.mark.parametrize(
    ("data", "codec"),
    [
        (bytes(500), "/DCTDecode"),
        (JPEG[: len(JPEG) // 2], "/DCTDecode"),
        (bytes(500), "/FlateDecode"),
        (DEFLATED[: len(DEFLATED) // 2], "/FlateDecode"),
        (bytes(500), "/JPXDecode"),
        (b"\xff" * 500, "/JBIG2Decode"),
        (JPEG, "/NewDecode"),
    ],
    ids=lambda value: value if isinstance(value, str) else len(value),
)
def test_a_picture_that_cannot_be_decoded_names_its_page(data, codec):
    file = with_picture(data, codec)
    with pytest.raises(ImageError, match=r"page 2: .*picture"):
        list(read_pages(file))
    assert read_page(file, 3).shape == RGB.shape


@pytest.mark.parametrize(
    "picture",
    [
        (JPEG[:-2], "/DCTDecode"),
        (JPEG + b"trailing", "/DCTDecode"),
        (DEFLATED[:-4], "/FlateDecode"),
        (saved(COLOURED, "JPEG2000"), "/JPXDecode"),
        (zlib.compress(with_bits(GREY, 16).tobytes()), "/FlateDecode", "/DeviceGray", 16),
        (zlib.compress(np.packbits(GREY > 127)), "/FlateDecode", "[/Indexed/DeviceRGB 1<000080ffffff>]", 1),
    ],
    ids=["no end", "trailing bytes", "no checksum", "JPEG 2000", "16 bits", "palette"],
)
def test_a_whole_picture_is_drawn(picture):
    assert np.corrcoef(read_page(with_picture(*picture), 2)[..., 0].ravel(), GREY.ravel())[0, 1] > 0.9


def test_content_that_cannot_be_decoded_is_no_blank_page():
    with pytest.raises(ImageError, match="content"):
        read_image(pdf("/Contents 4 0 R", extra="<</Filter/FlateDecode/Length 8>> stream\nnonsense\nendstream"))


def test_an_xfa_form_is_not_taken_for_its_notice():
    with pytest.raises(ImageError, match="XFA"):
        read_image(pdf(catalog="/NeedsRendering true/AcroForm<</Fields[]/XFA 4 0 R>>"))
