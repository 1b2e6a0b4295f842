import pytest

from triglyph.errors import ImageError
from triglyph.formats.images import read_image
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
