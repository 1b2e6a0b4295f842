import io
import struct

import numpy as np
import pytest
import tifffile
from PIL import Image

from tests.formats.images.pictures import COLOURED, GREY, RGB, STORED, exif, saved, saved_pages, with_bits
from triglyph.errors import ImageError
from triglyph.formats.images import read_image, read_page, read_pages
from triglyph.formats.images.copies import open_sheets

DEPTHS = {
    "8 bits": lambda pixels: pixels,
    "12 bits in 16": lambda pixels: with_bits(pixels, 12),
    "16 bits": lambda pixels: with_bits(pixels, 16),
    "floats": lambda pixels: pixels / np.float32(255),
}
LAYOUTS = {
    "strips": {},
    "tiles": {"tile": (64, 64), "compression": "lzw", "predictor": True},
    "big-endian": {"byteorder": ">", "compression": "zlib"},
    "big-endian BigTIFF": {"byteorder": ">", "bigtiff": True},
}


def tiff(samples, **options):
    file = io.BytesIO()
    tifffile.imwrite(file, samples, **options)
    return file.getvalue()


def retagged(content, **tags):
    file = io.BytesIO(content)
    with tifffile.TiffFile(file, mode="r+") as opened:
        for name, value in tags.items():
            opened.pages[0].tags[name].overwrite(value)
    return file.getvalue()


def only_sheet(source):
    with open_sheets(source, flatten=False) as (_, _, sheets):
        (sheet,) = sheets
    return sheet


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("depth", DEPTHS)
def test_planes_give_the_same_pixels(depth, layout):
    planes = np.moveaxis(DEPTHS[depth](COLOURED), -1, 0)
    file = tiff(planes, photometric="rgb", planarconfig="separate", **LAYOUTS[layout])
    assert np.array_equal(read_image(file), COLOURED)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("depth", DEPTHS)
def test_white_is_zero_is_read_and_kept_as_displayed(depth, layout):
    sheet = only_sheet(tiff(DEPTHS[depth](255 - GREY), photometric="miniswhite", **LAYOUTS[layout]))
    assert np.array_equal(sheet.pixels, RGB)
    assert np.array_equal(sheet.samples >> 8, GREY) if "16" in depth else np.array_equal(sheet.samples, RGB)


def test_a_blank_white_is_zero_page_stays_white():
    assert only_sheet(tiff(np.zeros((8, 8), np.uint16), photometric="miniswhite")).samples.min() == 65_535


@pytest.mark.parametrize("compression", ["raw", "group3", "group4", "tiff_ccitt", "packbits"])
@pytest.mark.parametrize("white", [0, 1])
def test_faxes(compression, white):
    file = retagged(saved((GREY > 127) == white, "TIFF", compression=compression), PhotometricInterpretation=white)
    assert np.array_equal(read_image(file), 255 * (RGB > 127))


@pytest.mark.parametrize("orientation", STORED)
@pytest.mark.parametrize(
    ("mode", "compression"),
    [("P", "tiff_lzw"), ("PA", "raw"), ("LAB", "raw"), ("CMYK", "jpeg"), ("YCbCr", "jpeg"), ("YCbCr", "tiff_lzw")],
)
def test_colour_models_agree_with_pillow(mode, compression, orientation):
    picture = Image.fromarray(STORED[orientation](COLOURED[24:72, 20:100])).convert(mode)
    file = saved(picture, "TIFF", compression=compression, exif=exif(orientation))
    assert np.array_equal(read_image(file), Image.open(io.BytesIO(file)).convert("RGB"))


def test_light_inks_in_16_bits_stay_light():
    inks = np.full((8, 8, 4), 10 * 257, np.uint16)
    assert read_image(tiff(inks, photometric="separated")).min() > 230


def test_four_bits_fill_the_range():
    file = retagged(tiff(np.uint8([[0x05, 0xAF]])), BitsPerSample=4, ImageWidth=4)
    assert read_image(file)[0, :, 0].tolist() == [0, 85, 170, 255]


def test_premultiplied_alpha_is_undone_and_other_samples_are_dropped():
    samples = np.full((8, 8, 5), (64, 0, 128, 7, 128), np.uint8)
    sheet = only_sheet(tiff(samples, photometric="rgb", extrasamples=["unspecified", "assocalpha"]))
    assert sheet.samples[0, 0] == pytest.approx([128, 0, 255, 128], abs=1)


def test_pages_of_different_kinds():
    file = io.BytesIO()
    with tifffile.TiffWriter(file) as pages:
        pages.write(COLOURED / np.float32(255), photometric="rgb")
        pages.write(GREY[::4, ::4], subfiletype=1)
        pages.write(GREY)
    first, second = read_pages(file.getvalue())
    assert np.array_equal(first, COLOURED) and np.array_equal(second, RGB)
    assert np.array_equal(read_page(file.getvalue(), 2), RGB)


def test_a_turned_pages_resolution_turns_with_it():
    assert only_sheet(saved(GREY, "TIFF", dpi=(204, 98), exif=exif(6))).dpi == (98, 204)


def test_a_lost_page_is_not_passed_over():
    file = saved_pages([RGB] * 3, "TIFF")
    with pytest.raises(ImageError, match="follows page 2"):
        list(read_pages(file[: tifffile.TiffFile(io.BytesIO(file)).pages[2].offset]))


def test_pages_that_link_in_a_circle_are_read_once():
    file = bytearray(saved_pages([RGB] * 3, "TIFF"))
    pages = tifffile.TiffFile(io.BytesIO(file)).pages
    struct.pack_into("<I", file, pages.next_page_offset, pages[0].offset)
    assert len(list(read_pages(file))) == 3


@pytest.mark.parametrize(
    ("tags", "cause"),
    [
        ({"Compression": 34661}, r"compression \(JBIG\)"),
        ({"PhotometricInterpretation": 32803}, r"colour model \(CFA\)"),
        ({"ImageWidth": 30_000, "ImageLength": 30_000}, "megapixels"),
        ({"ImageLength": 1000}, "damaged"),
        ({"ImageWidth": 1001}, "damaged"),
    ],
)
def test_what_cannot_be_read_is_named(tags, cause):
    with pytest.raises(ImageError, match=cause):
        read_image(retagged(tiff(GREY, compression="zlib", rowsperstrip=16), **tags))


@pytest.mark.parametrize("compression", [None, "lzw", "zlib", "packbits", "jpeg", "zstd"])
@pytest.mark.parametrize("rows", [16, 1000])
def test_pixels_cut_short_are_refused(compression, rows):
    file = tiff(COLOURED, compression=compression, rowsperstrip=rows)
    with pytest.raises(ImageError, match="cut short"):
        read_image(file[: len(file) * 2 // 3])


def test_a_length_that_is_too_great_does_no_harm():
    assert np.array_equal(read_image(retagged(tiff(GREY), StripByteCounts=10**6)), RGB)


def test_a_maps_gaps_do_not_flatten_its_contrast():
    samples = GREY / np.float32(255)
    samples[0] = -9999
    assert np.array_equal(read_image(tiff(samples, extratags=[(42113, "s", 0, "-9999", True)]))[1:], RGB[1:])


def test_bytes_that_are_called_signed_look_as_in_a_viewer():
    assert np.array_equal(read_image(tiff(GREY.view(np.int8))), RGB)
