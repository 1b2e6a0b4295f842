import io

import numpy as np
import pypdfium2
import pytest
from PIL import Image, ImageCms, PngImagePlugin

import triglyph
from tests.lettering import ink, ink_of, written
from triglyph.errors import ImageError, TriglyphError
from triglyph.formats.images import read_image, read_pages

ROWS = ("Write to ann.lee@example.org soon", "Nothing private here")
PAGE, INK = written(*ROWS), ink(*ROWS)
SECRET = "ann.lee@example.org"


def saved(pages, kind, **settings):
    file, (first, *rest) = (
        io.BytesIO(),
        [page if isinstance(page, Image.Image) else Image.fromarray(page) for page in pages],
    )
    first.save(file, kind, **settings, **({"save_all": True, "append_images": rest} if rest else {}))
    return file.getvalue()


def is_covered(pixels, where):
    return where.any() and pixels[where].max() <= 12


@pytest.mark.parametrize("size", [9, 14, 40])
def test_all_ink_is_covered_and_little_else(size):
    rows = ("Quarterly figures, (draft)", "7 of 12")
    image = written(*rows, size=size, fill="navy")
    before, redacted = image.copy(), triglyph.redact(image)
    assert (redacted[ink(*rows, size=size)] == 0).all() and np.array_equal(image, before)
    assert set(np.unique(redacted)) == {0, 255} and (redacted == 0).mean() < (size + 3) ** 2 / 3500


def test_nothing_changes_outside_the_regions():
    redacted = triglyph.redact(PAGE, region=[(100, 0, 200, 70), (0, 70, 60, 900)])
    inside = np.zeros_like(INK)
    inside[:70, 100:200] = inside[70:, :60] = True
    assert is_covered(redacted, INK & inside) and np.array_equal(redacted[~inside], PAGE[~inside])


@pytest.mark.parametrize(
    "options",
    [{"region": (600, 0, 700, 50)}, {"region": (50, 50, 20, 90)}, {"region": []}, {"match": ""}, {"match": []}],
)
def test_a_choice_that_could_hide_nothing_is_refused(options):
    with pytest.raises(ValueError, match=r"region|pattern"):
        triglyph.redact(PAGE, **options)


def test_a_match_covers_its_whole_word_and_no_other():
    redacted = triglyph.redact(PAGE, match="lee@ex")
    assert is_covered(redacted, ink_of(SECRET, ROWS[0]))
    kept = ink_of("Write", ROWS[0]) | ink("", ROWS[1]) | (ink_of("oon", ROWS[0]))
    assert np.array_equal(redacted[kept], PAGE[kept])


def test_a_line_that_cannot_be_read_is_covered(tmp_path):
    class Illiterate(triglyph.Recognizer):
        def read_crop(self, crop):
            return triglyph.reading.Reading(None, 0.1)

    report = triglyph.redact_file(saved([PAGE], "PNG"), tmp_path / "a.png", match="@", recognizer=Illiterate())
    assert report.unread == report.hidden >= 2 and is_covered(read_image(tmp_path / "a.png"), INK)


@pytest.mark.parametrize(("kind", "suffix"), [("JPEG", "jpg"), ("PNG", "png"), ("WEBP", "webp"), ("TIFF", "tif")])
def test_no_metadata_crosses_over(tmp_path, kind, suffix):
    exif, text, secret = Image.Exif(), PngImagePlugin.PngInfo(), SECRET.encode()
    exif[0x010E], exif[0x0112] = SECRET, 6
    text.add_text("Comment", SECRET)
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes() + secret
    settings = {"exif": exif, "xmp": secret, "comment": secret, "pnginfo": text, "icc_profile": profile, "quality": 95}
    if kind == "TIFF":
        del settings["quality"]
    target = tmp_path / f"a.{suffix}"
    triglyph.redact_file(saved([np.rot90(PAGE)], kind, **settings) + secret, target)
    with Image.open(target) as image:
        assert not {"exif", "xmp", "comment", "Comment", "icc_profile"} & image.info.keys()
    assert secret not in target.read_bytes() and is_covered(read_image(target), INK)


def test_a_cameras_second_frame_is_dropped(tmp_path):
    triglyph.redact_file(saved([PAGE, PAGE[::2, ::2]], "MPO"), tmp_path / "a.jpg")
    assert (tmp_path / "a.jpg").read_bytes().count(b"\xff\xd8\xff") == 1


def under_alpha():
    alpha = np.zeros(INK.shape, np.uint8)
    alpha[-20:] = 255
    return np.dstack([PAGE, alpha])


def in_the_palette():
    image = Image.fromarray(INK.view(np.uint8)).convert("P")
    image.putpalette([255] * 6)
    return image


@pytest.mark.parametrize("hidden", [under_alpha(), in_the_palette(), np.uint16(60_000) + INK])
def test_what_does_not_show_is_not_written(tmp_path, hidden):
    triglyph.redact_file(saved([hidden], "PNG"), tmp_path / "a.png")
    with Image.open(tmp_path / "a.png") as image:
        assert image.mode == "RGB" and np.ptp(np.asarray(image)[:-20]) == 0


def test_text_too_faint_to_see_is_covered():
    faint = written(*ROWS, fill=(253, 253, 253), size=20)
    assert is_covered(triglyph.redact(faint), faint.min(axis=2) < 255)


def test_a_tall_page_is_searched_to_its_end():
    page = np.pad(written(*ROWS, fill=(253, 253, 253), size=20), ((3790, 0), (0, 0), (0, 0)), constant_values=255)
    assert is_covered(triglyph.redact(page), page.min(axis=2) < 255)


def test_text_drawn_in_alpha_is_covered():
    redacted = triglyph.redact(np.dstack([0 * PAGE + 20, 255 - PAGE[..., 0]]))
    assert redacted.shape == PAGE.shape and is_covered(redacted, INK)


def test_jpeg_ripples_are_wiped():
    source = saved([written(*ROWS, size=9, ground="silver")], "JPEG", quality=40)
    plain, wiped = triglyph.redact(read_image(source)), triglyph.redact(source)
    outside = wiped.any(axis=2)
    assert np.ptp(plain[outside]) > 10 and np.ptp(wiped[outside]) <= 2


@pytest.mark.parametrize(("kind", "suffix"), [("TIFF", "tif"), ("GIF", "gif"), ("PNG", "png"), ("WEBP", "webp")])
def test_every_page_is_covered(tmp_path, kind, suffix):
    rows, target = [("", ""), ROWS, ("", "", "The last page")], tmp_path / f"a.{suffix}"
    source = saved([written(*it) for it in rows], kind, duration=[50, 200, 70], loop=3, lossless=True)
    triglyph.redact_file(source, target)
    blank, *pages = read_pages(target)
    assert blank.min() == 255 and all(is_covered(page, ink(*it)) for page, it in zip(pages, rows[1:], strict=True))
    if kind != "TIFF":
        with Image.open(target) as image:
            image.seek(1), image.load()
            assert (image.info["duration"], image.info["loop"]) == (200, 3)
    with pytest.raises(ImageError, match="redact_file"):
        triglyph.redact(source)


def pdf_with_secrets():
    content = f"BT /F 14 Tf 20 60 Td ({SECRET}) Tj 3 Tr 0 -30 Td (invisible) Tj ET"
    page = "/Type/Page/Parent 2 0 R/MediaBox[0 0 216 108]/Contents 5 0 R/Resources<</Font<</F 6 0 R>>>>"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R 4 0 R]/Count 2>>",
        f"<<{page}/Annots[<</Subtype/Text/Rect[190 5 205 20]/Contents({SECRET})>>]>>",
        f"<<{page}/CropBox[0 0 216 90]>>",
        f"<</Length {len(content)}>>stream\n{content}\nendstream",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        f"<</Title({SECRET})>>",
    ]
    body = "".join(f"{number} 0 obj{text}endobj\n" for number, text in enumerate(objects, 1))
    pdf, file = pypdfium2.PdfDocument(f"%PDF-1.4\n{body}trailer<</Root 1 0 R/Info 7 0 R>>".encode()), io.BytesIO()
    pdf.new_attachment("notes.txt").set_data(SECRET.encode())
    pdf.save(file)
    return file.getvalue()


def test_a_pdf_keeps_only_pictures_of_its_pages(tmp_path):
    source, target = pdf_with_secrets(), tmp_path / "a.pdf"
    assert SECRET in pypdfium2.PdfDocument(source)[1].get_textpage().get_text_range()
    triglyph.redact_file(source, target)
    pdf = pypdfium2.PdfDocument(target)
    assert [page.get_size() for page in pdf] == [(216, 108), (216, 90)]
    assert pdf.count_attachments() == 0 and SECRET.encode() not in target.read_bytes()
    for page, original in zip(pdf, read_pages(source), strict=True):
        (picture,) = page.get_objects()
        assert pypdfium2.raw.FPDFPage_GetAnnotCount(page) == 0 and not page.get_textpage().get_text_range()
        text = original.min(axis=2) < 255
        text[-70:] = False  # the note's icon
        assert is_covered(np.asarray(picture.get_bitmap().to_pil()), text)


def test_a_failure_leaves_no_output_and_the_input_whole(tmp_path):
    source = tmp_path / "a.tif"
    source.write_bytes(content := saved([PAGE, PAGE[:50]], "TIFF"))
    (tmp_path / "link.tif").symlink_to(source)
    cases = [("link.tif", None, "is the input"), ("b.jpg", None, "2 pages"), ("b.txt", None, "cannot write")]
    cases += [("b.gif", None, "different sizes"), ("b.tif", (0, 80, 99, 99), "outside the image")]
    for name, region, cause in cases:
        with pytest.raises(TriglyphError, match=cause):
            triglyph.redact_file(source, tmp_path / name, region=region)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.tif", "link.tif"] and source.read_bytes() == content
