import io
import re
from dataclasses import replace

import numpy as np
import pypdfium2
import pytest
from PIL import Image, ImageCms, PngImagePlugin

import triglyph
from tests.lettering import ink, ink_of, write, written
from triglyph.errors import ImageError, TriglyphError
from triglyph.formats.images import read_image, read_pages
from triglyph.geometry.bands import Band
from triglyph.geometry.polygons import window_of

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


@pytest.mark.parametrize("job", [triglyph.redact, triglyph.erase, triglyph.erase_mask])
@pytest.mark.parametrize(
    ("option", "values"),
    [
        ("region", [(600, 0, 700, 50), (50, 50, 20, 90), [], "top", [(0, 0, 9, 9), (1, 2)], np.ones((2, 4, 4)), {}]),
        ("match", ["", [], "(", "a{99999999999}", 7, b"a", re.compile(b"a"), ["a", None]]),
        ("threshold", [-0.1, 5, np.nan, "high", None]),
        ("find", ["names", [], [[]]]),
    ],
)
def test_a_bad_option_is_named_in_one_line(job, option, values):
    for value in values:
        with pytest.raises(TriglyphError, match=rf"\A.*({option}|pattern).*\Z"):
            job(PAGE, **{option: value})


@pytest.mark.parametrize("job", [triglyph.redact_file, triglyph.erase_file])
def test_a_missing_source_is_an_error_that_spares_the_target(tmp_path, job):
    (target := tmp_path / "b.png").write_bytes(b"mine")
    with pytest.raises(ImageError, match="No such file"):
        job(tmp_path / "a.png", target)
    assert target.read_bytes() == b"mine"


def test_each_cover_is_reported_without_its_text(tmp_path):
    source = saved([written("Nothing here"), written(ROWS[0], "Call 555-0134 about Smith")], "TIFF")
    report = triglyph.redact_file(source, tmp_path / "a.tif", match="Smith", find=["email", "phone"])
    assert report == (3, 0) and {it.page for it in report.covers} == {2}
    assert [it.reason for it in report.covers] == ["match 1", "email", "phone"]
    boxed = np.zeros_like(INK)
    for left, top, right, bottom in np.array([it.box for it in report.covers], int):
        boxed[top:bottom, left:right] = True
    black = list(read_pages(tmp_path / "a.tif"))[1].max(axis=2) == 0
    assert black[boxed].mean() > 0.9 and boxed[ink_of(SECRET, ROWS[0])].all()


@pytest.mark.parametrize("angle", [0, 90, 180, 270, 5])
def test_a_wrapped_match_is_covered_on_a_turned_page(angle):
    def turned(pixels, ground):
        return np.asarray(Image.fromarray(pixels).rotate(angle, expand=True, fillcolor=ground))

    rows, size = ("Send it to ann@example-", "clinic.org for John", "Smith of Leeds"), {"size": 20}
    cells = [np.roll(written("Ward 7", "Bed 12", "Floor 3", **size), 340, axis=1), written(*rows, **size)]
    words = [("ann@example-", 0), ("clinic.org", 1), ("John", 1), ("Smith", 2)]
    secret = np.any([ink_of(word, rows[index], index, **size) for word, index in words], axis=0)
    kept = turned((cells[0].min(axis=2) < 255) | ink_of("Leeds", rows[2], 2, **size), 0)
    page = turned(np.minimum(*cells), "white")
    redacted = triglyph.redact(page, match=[r"\S+@\S+", "John Smith"])
    assert is_covered(redacted, turned(secret, 0)) and np.array_equal(redacted[kept], page[kept])


def test_a_number_that_reads_either_way_up_is_read_as_its_page_is():
    rows = ("The number of the safe is", "6891")
    assert is_covered(triglyph.redact(written(*rows)[::-1, ::-1], match="6891")[::-1, ::-1], ink("", rows[1]))


def test_a_number_found_in_overlapping_fragments_is_covered():
    class Shredder(triglyph.Detector):
        def detect(self, image, threshold=0.5):
            result = super().detect(image, threshold)
            halves = [
                replace(line, polygon=(band := Band(line.polygon)).part(*band.length * np.array(shares)))
                for line in result.lines
                for shares in ((0, 0.7), (0.3, 1))
            ]
            return replace(result, lines=tuple(halves))

    assert is_covered(triglyph.redact(written("52730486"), match=r"\b\d{8}\b", detector=Shredder()), ink("52730486"))


@pytest.mark.parametrize("turns", [0, 2])
def test_a_match_wraps_in_a_cell_that_was_found_with_its_neighbour(turns):
    class Joiner(triglyph.Detector):
        def detect(self, image, threshold=0.5):
            result = super().detect(image, threshold)
            rows = [np.array([(25, y), (500, y), (500, y + 34), (25, y + 34)], float) for y in (24, 80)]
            rows = [np.roll((520, 200) - row, 2, axis=0) for row in rows] if turns else rows
            lines = [replace(result.lines[0], polygon=row) for row in rows if np.array_equal(image, page)]
            return replace(result, lines=tuple(lines))

    rows = ("Seen by John          Ward 7 of the east", "Smith today            Bed 12 by the door")
    page = np.rot90(written(*rows), turns)
    redacted = np.rot90(triglyph.redact(page, match="John Smith", detector=Joiner()), turns)
    assert is_covered(redacted, ink_of("John", rows[0]) | ink_of("Smith", rows[1], 1))
    assert redacted[ink_of("Ward", rows[0])].max() > 200


def test_a_match_that_starts_outside_a_region_is_covered_within_it():
    rows = ("The patient is John", "Smith of Leeds")
    redacted = triglyph.redact(written(*rows), match="John Smith", region=(0, 70, 520, 200))
    assert is_covered(redacted, ink_of("Smith", rows[1], 1)) and np.array_equal(redacted[:70], written(*rows)[:70])


def test_a_match_covers_its_whole_word_and_no_other():
    redacted = triglyph.redact(PAGE, match="lee@ex")
    assert is_covered(redacted, ink_of(SECRET, ROWS[0]))
    kept = ink_of("Write", ROWS[0]) | ink("", ROWS[1]) | (ink_of("oon", ROWS[0]))
    assert np.array_equal(redacted[kept], PAGE[kept])


def test_a_line_that_cannot_be_read_is_covered(tmp_path):
    class Illiterate(triglyph.Recognizer):
        def read_line(self, image, line):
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


@pytest.mark.parametrize("size", [8, 20, 60, 130, 300])
@pytest.mark.parametrize(
    ("ground", "step", "marker", "kind"),
    [
        ((255, 255, 255), -1, False, "PNG"),
        ((255, 255, 255), (0, 0, -2), False, "PNG"),
        ((20, 24, 30), 2, False, "PNG"),
        ((240, 240, 240), -8, False, "JPEG"),
        ((2, 2, 2), -2, True, "PNG"),
        ((230, 40, 40), -4, True, "PNG"),
        ((20, 60, 200), -10, True, "JPEG"),
    ],
)
def test_faint_text_is_covered_at_any_size(size, ground, step, marker, kind):
    coverage = 1 - written("PIN 4471", size=size, shape=(2 * size + 60, 5 * size + 80)) / 255
    image, text = np.rint(ground + coverage * step).astype(np.uint8), coverage[..., 0] > 0.5
    if marker:
        rows, columns = window_of(np.argwhere(text)[:, ::-1], 0.15 * size + 2, text.shape)
        image, marked = np.full_like(image, 255), image
        image[rows, columns] = marked[rows, columns]
    assert is_covered(triglyph.redact(saved([image], kind, quality=92)), text)


def test_large_rough_type_is_covered():
    rows, size = ("De soep is koud, de", "linzen en de melk"), {"size": 110, "shape": (520, 1200)}
    text = ink(*rows, **size) & (np.random.default_rng(0).random((130, 300)) < 0.7).repeat(4, 0).repeat(4, 1)
    assert is_covered(triglyph.redact(np.where(text, 40, 255).astype(np.uint8)), text)


def test_faint_text_is_read_for_a_match():
    faint = written(*ROWS, fill=(253, 253, 253))
    redacted, kept = triglyph.redact(faint, match="@"), ink("", ROWS[1])
    assert is_covered(redacted, ink_of(SECRET, ROWS[0])) and np.array_equal(redacted[kept], faint[kept])


def test_a_tall_page_is_searched_to_its_end():
    page = np.pad(written(*ROWS, fill=(253, 253, 253), size=20), ((3790, 0), (0, 0), (0, 0)), constant_values=255)
    assert is_covered(triglyph.redact(page), page.min(axis=2) < 255)


def test_text_drawn_in_alpha_is_covered():
    redacted = triglyph.redact(np.dstack([0 * PAGE + 20, 255 - PAGE[..., 0]]))
    assert redacted.shape == PAGE.shape and is_covered(redacted, INK)


@pytest.mark.parametrize("quality", [65, 85])
@pytest.mark.parametrize("is_saved_again", [False, True])
def test_jpeg_ripples_are_wiped(quality, is_saved_again):
    ripples = []
    for shift in range(0, 8, 2):  # at some, the cover itself takes in all the blocks that hold text
        source = saved([np.roll(written(*ROWS, size=9, ground="silver"), shift, axis=0)], "JPEG", quality=quality)
        wiped = triglyph.redact(saved([read_image(source)], "PNG") if is_saved_again else source)
        outside = wiped.any(axis=2)
        assert np.ptp(wiped[outside]) <= 2
        ripples.append(np.ptp(read_image(source)[outside]))
    assert max(ripples) > 6


def test_a_faint_rule_beside_a_cover_is_no_ripple():
    page = written(ROWS[0])
    below = np.flatnonzero((triglyph.redact(page) == 0).any(axis=(1, 2)))[-1] + 3
    page[below], page[:, 12] = 235, 235
    assert np.array_equal(triglyph.redact(page)[below], page[below])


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


@pytest.mark.parametrize(("confidence", "is_hidden"), [(0.7, True), (0.95, False)])
def test_a_line_read_with_many_errors_is_covered_though_nothing_matches(confidence, is_hidden):
    class Hesitant(triglyph.Recognizer):
        def read_line(self, image, line):
            return replace(super().read_line(image, line), confidence=confidence)

    assert is_covered(triglyph.redact(PAGE, match="no such text", recognizer=Hesitant()), INK) == is_hidden


@pytest.mark.parametrize("width", [360, 297])
def test_a_banner_in_condensed_capitals_is_covered(width):
    banner = Image.new("RGB", (900, 170), (70, 110, 50))
    for row, words in enumerate(("SUMMER SALE IS", "NOW ON IN ALL", "DEPARTMENTS")):
        write(banner, (30, 5 + 50 * row), words, 58, "white", stroke_width=2)
    assert not (triglyph.redact(banner.resize((width, 170))).min(axis=2) > 200).any()
