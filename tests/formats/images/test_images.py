import io
import struct
import sys
import zlib

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from PIL import Image, PngImagePlugin

from tests.formats.images.pictures import (
    COLOURED,
    EXACT_FORMS,
    GREY,
    LOSSY_FORMS,
    RGB,
    STORED,
    TRANSPARENT_FORMS,
    exif,
    ink,
    on_clear_ground,
    saved,
    saved_by_opencv,
    saved_pages,
    with_bits,
)
from triglyph.errors import ImageError, MissingExtraError
from triglyph.formats.images import limits, numbered_pages, rasters, read_image, read_page, read_pages
from triglyph.formats.images.documents import open_document
from triglyph.formats.images.failures import decoding

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:PIL")

PAGES = [np.full((24, 32, 3), level, np.uint8) for level in (20, 120, 220)]


def difference(a, b):
    assert a.shape == b.shape
    return np.abs(a.astype(int) - b).mean()


@pytest.mark.parametrize("form", EXACT_FORMS)
def test_lossless_forms_give_the_same_pixels(form):
    pixels = read_image(EXACT_FORMS[form]())
    assert pixels.dtype == np.uint8 and pixels.flags.c_contiguous
    assert np.array_equal(pixels, RGB)


@pytest.mark.parametrize("form", LOSSY_FORMS)
def test_lossy_forms_give_nearly_the_same_pixels(form):
    assert difference(read_image(LOSSY_FORMS[form]()), RGB) < 3


def test_a_clean_array_is_not_copied():
    assert read_image(RGB) is RGB


def test_deep_colour_keeps_its_channel_order():
    assert np.array_equal(read_image(saved_by_opencv(with_bits(COLOURED, 12), ".png")), COLOURED)


@pytest.mark.parametrize("orientation", STORED)
@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "WEBP", "AVIF"])
def test_orientation_is_applied_once(kind, orientation):
    shown = np.ascontiguousarray(RGB[24:72, 20:100])
    options = {} if kind == "TIFF" else {"quality": 95, "speed": 10}
    file = saved(STORED[orientation](shown), kind, exif=exif(orientation), **options)
    assert difference(read_image(file), shown) < 3
    assert difference(read_image(Image.open(io.BytesIO(file))), shown) < 3
    with open_document(file) as document:
        assert difference(document.sheet(0, flatten=False).samples[..., :3], shown) < 3


def test_a_turned_12_bit_colour_tiff_is_turned_once():
    samples = np.ascontiguousarray(STORED[6](with_bits(COLOURED, 12)))
    height, width, _ = samples.shape
    tags = {256: width, 257: height, 258: 16, 259: 1, 262: 2, 273: 8, 274: 6, 277: 3, 278: height, 279: samples.nbytes}
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    directory = struct.pack("<H", len(tags)) + entries + bytes(4)
    file = b"II*\0" + struct.pack("<I", 8 + samples.nbytes) + samples.tobytes() + directory
    assert np.array_equal(read_image(file), COLOURED)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_damaged_metadata_does_not_cost_the_image(kind):
    assert difference(read_image(saved(RGB, kind, exif=b"Exif\0\0nonsense")), RGB) < 3


@pytest.mark.parametrize("orientation", [1, 3, 6])
@pytest.mark.parametrize(("kind", "mode"), [("PNG", "RGBA"), ("PNG", "RGB"), ("JPEG", "RGB"), ("JPEG", "CMYK")])
def test_a_large_image_is_decoded_as_a_small_one(monkeypatch, kind, mode, orientation):
    picture = Image.fromarray(np.tile(np.dstack([COLOURED, GREY]), (3, 3, 1))).convert(mode)
    file = saved(picture, kind, exif=exif(orientation) if orientation > 1 else b"")
    expected = read_image(file)
    monkeypatch.setattr(rasters, "LARGE_PIXELS", 1)
    assert np.array_equal(read_image(file), expected)
    with pytest.raises(ImageError, match="cut short"):
        read_image(file[: len(file) // 2])


@pytest.mark.parametrize("form", TRANSPARENT_FORMS)
def test_transparency_leaves_contrast(form):
    grey = np.asarray(Image.fromarray(read_image(TRANSPARENT_FORMS[form]())).convert("L"))
    for row in (0, 1):
        assert abs(grey[ink([row]) == 255].mean() - grey[ink() == 0].mean()) > 90


def test_black_text_on_a_clear_ground_is_black_on_white():
    assert np.array_equal(read_image(on_clear_ground((0, 0, 0), (0, 0, 0))), RGB)


def test_one_white_word_shows_among_a_page_of_black_ones():
    page = np.tile(on_clear_ground((0, 0, 0), (0, 0, 0)), (10, 4, 1))
    page[20:80, :120, :3] = 255
    assert 60 < read_image(page)[0, 0, 0] < 195


@pytest.mark.parametrize("kind", ["TIFF", "GIF", "PNG", "WEBP", "AVIF", "PDF"])
def test_every_page_is_read_and_numbered(kind):
    file = saved_pages(PAGES, kind, resolution=200)
    pages = list(numbered_pages(file))
    assert [(page.number, page.total) for page in pages] == [(1, 3), (2, 3), (3, 3)]
    assert [page.pixels.mean() for page in pages] == pytest.approx([20, 120, 220], abs=8)
    with pytest.raises(ImageError, match="3 pages"):
        read_image(file)
    assert np.array_equal(read_page(file, 2), pages[1].pixels)
    for number in (0, 4):
        with pytest.raises(ImageError, match=f"no page {number}"):
            read_page(file, number)


def test_a_pil_image_keeps_its_frame():
    image = Image.open(io.BytesIO(saved_pages(PAGES, "GIF")))
    image.seek(1)
    assert [page.mean() for page in read_pages(image)] == [20, 120, 220]
    assert read_image(image).mean() == 120


def test_previews_are_not_pages():
    assert read_image(saved_pages(PAGES, "MPO")).mean() == 20
    preview = Image.fromarray(PAGES[1])
    preview.encoderinfo = {"tiffinfo": {254: 1}}
    assert read_image(saved(PAGES[0], "TIFF", save_all=True, append_images=[preview])).mean() == 20


@pytest.mark.parametrize("name", ["招牌 照片.JPG", "no suffix", "really a png.pdf"])
def test_any_name_will_do(tmp_path, name):
    (tmp_path / name).write_bytes(saved(RGB, "PNG"))
    assert np.array_equal(read_image(str(tmp_path / name)), RGB)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (b"<html>", "not an image"), (b"%!PS-Adobe-3.0 EPSF-3.0", "not an image"), (None, "No such file")],
)
def test_errors_name_the_file_and_the_cause(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "a.jpg").write_bytes(content)
    with pytest.raises(ImageError, match=f"a.jpg: .*{cause}"):
        read_image(tmp_path / "a.jpg")


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "GIF", "BMP", "WEBP", "AVIF", "TIFF", "PDF"])
@pytest.mark.parametrize("share", [0.01, 0.3, 0.6, 0.9])
def test_a_file_cut_short_is_refused(kind, share, capfd):
    several = kind not in ("JPEG", "BMP")
    file = saved_pages([RGB, COLOURED, 255 - RGB], kind, speed=10) if several else saved(RGB, kind)
    with pytest.raises(ImageError):
        list(read_pages(file[: int(share * len(file))]))
    assert not capfd.readouterr().err


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [23_000, 40_000])
def test_the_pixel_limit_is_applied_to_the_header(side):
    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
    file = bytearray(saved(RGB, "PNG"))
    file[12:33] = header + struct.pack(">I", zlib.crc32(header))
    with pytest.raises(ImageError, match="limit of 500 megapixels"):
        read_image(file)


def test_pillows_own_limit_is_lifted_and_put_back(monkeypatch):
    file = saved(RGB, "PNG")
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 100)
    assert np.array_equal(read_image(file), RGB)
    assert Image.MAX_IMAGE_PIXELS == 100


@pytest.mark.parametrize(("form", "module"), [("pdf", "pypdfium2"), ("pdf", "pikepdf"), ("heic", "pillow_heif")])
def test_a_missing_extra_is_named(monkeypatch, form, module):
    file = LOSSY_FORMS[form]()
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(MissingExtraError, match=f"`{form}` extra"):
        read_image(file)


@pytest.mark.parametrize(
    "source", [np.zeros(5), np.zeros((0, 5, 3)), np.zeros((3, 40, 50)), np.zeros((4, 4), complex), None, [[0]]]
)
def test_what_is_no_image_is_refused(source):
    with pytest.raises(ImageError):
        read_image(source)


def test_stray_floats_do_not_set_the_scale():
    samples = GREY / 255
    samples[0, :4] = np.nan, np.inf, -np.inf, 1.1
    assert np.array_equal(read_image(samples)[1:], RGB[1:])


@pytest.mark.filterwarnings("error")
@given(
    arrays.arrays(
        st.one_of(arrays.integer_dtypes(), arrays.unsigned_integer_dtypes(), arrays.floating_dtypes()), (3, 5)
    )
)
def test_brighter_samples_are_never_darker(samples):
    levels = read_image(samples)[..., 0]
    known = ~np.isnan(samples)
    assert (np.diff(levels[known][np.argsort(samples[known])].astype(int)) >= 0).all()


@pytest.mark.parametrize("kind", [np.int8, np.int16, np.float16])
def test_narrow_types_do_not_overflow(kind):
    assert read_image(np.array([[-1, 49, 127]], kind))[0, :, 0].tolist() == [0, 49, 127]


def with_large_xmp():
    text = PngImagePlugin.PngInfo()
    text.add_itxt("XML:com.adobe.xmp", '<x tiff:Orientation="3">' + "<li/>" * 10**6, zip=True)
    return saved(STORED[3](RGB), "PNG", pnginfo=text)


def test_a_png_with_large_metadata_opens_and_pillows_limit_is_put_back():
    before = PngImagePlugin.MAX_TEXT_CHUNK
    assert np.array_equal(read_image(with_large_xmp()), RGB)
    assert before == PngImagePlugin.MAX_TEXT_CHUNK < 10**7


def test_metadata_past_the_limit_is_not_called_damage(monkeypatch):
    monkeypatch.setitem(limits._SETTINGS, (PngImagePlugin, "MAX_TEXT_CHUNK"), 1000)
    with pytest.raises(ImageError, match="metadata is past the limit"):
        read_image(with_large_xmp())


@pytest.mark.parametrize(
    "run_out",
    [lambda: np.empty(2**60, np.uint8), lambda: cv2.copyMakeBorder(RGB, 0, 2**29, 0, 2**29, cv2.BORDER_CONSTANT)],
)
def test_running_out_of_memory_is_not_called_damage(run_out):
    with pytest.raises(MemoryError), decoding():
        run_out()


@pytest.mark.parametrize("options", [{}, {"lossless": True}, {"exif": exif(1)}])
def test_a_webp_decoder_that_does_not_start_may_lack_memory(monkeypatch, options):
    file, asked = saved(RGB, "WEBP", **options), []
    monkeypatch.setattr(rasters, "rule_out_memory", lambda *size: asked.append(size))
    with pytest.raises(ImageError):
        read_image(file[:100])
    assert asked[0] == pytest.approx(RGB.shape[1::-1], abs=1)
