import io
import os
import subprocess

import numpy as np
import pikepdf
import pypdfium2 as pdfium
import pytest
from PIL import Image

import triglyph
from tests.formats.images.pictures import STORED, exif, saved
from tests.lettering import written
from tests.searchable.viewers import (
    line_of,
    needs_poppler,
    pdfium_box,
    pdfium_text,
    poppler_boxes,
    poppler_text,
    write_with,
)
from triglyph.formats.images import read_image

pytestmark = needs_poppler
PHOTO = np.array(Image.fromarray(np.random.default_rng(0).integers(0, 256, (3, 5, 3), np.uint8)).resize((400, 200)))
LINE = line_of("Harbour station")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.pdf"


def typed_pdf(content=b"", **entries):
    """Two pages of 200 by 100 points, which inherit the font /F."""
    with pikepdf.new() as pdf:
        for _ in range(2):
            page = pdf.add_blank_page(page_size=(200, 100))
            page.Contents = pdf.make_stream(content)
            del page.Resources
            for name, value in entries.items():
                page[f"/{name}"] = value
        font = pikepdf.Dictionary(Type=pikepdf.Name.Font, Subtype=pikepdf.Name.Type1, BaseFont=pikepdf.Name.Helvetica)
        pdf.Root.Pages.Resources = pikepdf.Dictionary(Font=pikepdf.Dictionary(F=font))
        pdf.docinfo["/Title"] = "Kept"
        pdf.save(file := io.BytesIO())
    return file.getvalue()


def drawn(source):
    """The first page by PDFium, and every page by Poppler."""
    content = source if isinstance(source, bytes) else source.read_bytes()
    by_poppler = subprocess.run(["pdftoppm", "-r", "40"], input=content, capture_output=True, check=True)
    assert by_poppler.stdout and not by_poppler.stderr
    with pdfium.PdfDocument(content) as pdf:
        return pdf[0].render().to_numpy().tobytes(), by_poppler.stdout


def picture_in(pdf):
    return pdf.pages[0].Resources.XObject.Picture


@pytest.mark.parametrize("turn", range(1, 9))
def test_a_jpeg_keeps_its_bytes_and_shows_upright(out, turn):
    jpeg = saved(STORED[turn](PHOTO), "JPEG", exif=exif(turn), quality=95, dpi=(200, 200))
    write_with(jpeg, out, LINE)
    with pikepdf.open(out) as pdf:
        assert picture_in(pdf).read_raw_bytes() == jpeg
    assert np.abs(read_image(out) - PHOTO.astype(int)).mean() < 2
    assert pdfium_box(out, "station", (400, 200)) == pytest.approx(LINE.words[1].box, abs=1)


@pytest.mark.parametrize("mode", ["L", "CMYK"])
def test_other_colours_of_jpeg(out, mode):
    Image.fromarray(written("Ink", shape=(90, 120))).convert(mode).save(file := io.BytesIO(), "JPEG", progressive=True)
    write_with(file.getvalue(), out)
    assert file.getvalue() in out.read_bytes() and np.median(read_image(out)) > 240 and read_image(out).min() < 90


@pytest.mark.parametrize(
    ("pixels", "bits"),
    [(PHOTO, 8), (PHOTO[..., 0], 8), (PHOTO[:, :397, 0] > 128, 1), (PHOTO[..., 0] * np.uint16(251), 16)],
)
def test_other_images_lose_nothing(out, pixels, bits):
    Image.fromarray(pixels).save(file := io.BytesIO(), "PNG", dpi=(100, 50))
    write_with(file.getvalue(), out, LINE)
    with pikepdf.open(out) as pdf:
        samples = np.packbits(pixels, axis=1) if bits == 1 else pixels.astype(f">u{bits // 8}")
        assert picture_in(pdf).read_bytes() == samples.tobytes()
        assert float(pdf.pages[0].MediaBox[3]) == pytest.approx(288, abs=0.2)
    assert pdfium_box(out, "station", pixels.shape[1::-1]) == pytest.approx(LINE.words[1].box, abs=1)


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize(
    "entries", [{}, {"CropBox": [30, 15, 170, 95], "MediaBox": [10, -20, 200, 100], "UserUnit": 2}]
)
def test_a_pdf_looks_the_same_however_its_pages_lie(out, rotation, entries):
    source = typed_pdf(b"1 0 0 rg 40 40 30 20 re f 3 0 0 3 9 9 cm q", Rotate=rotation, **entries)  # left unbalanced
    line = line_of("Harbour lane", height=20)
    assert write_with(source, out, line) == 4
    assert drawn(out) == drawn(source)
    size = next(triglyph.formats.images.read_pages(source)).shape[1::-1]
    assert pdfium_box(out, "lane", size) == pytest.approx(line.words[1].box, abs=1.5)
    assert poppler_boxes(out)["lane"] * entries.get("UserUnit", 1) * 200 / 72 == pytest.approx(
        line.words[1].box, abs=1.5
    )


def test_only_missing_words_are_added_and_only_once(out, tmp_path):
    source = typed_pdf(b"BT /F 11 Tf 15 74.5 Td (Harbour) Tj ET")
    assert write_with(source, out, LINE) == 2
    assert poppler_text(out, "-l", "1") == "Harbour station" and sorted(pdfium_text(out).split()) == [
        "Harbour",
        "station",
    ]
    with pikepdf.open(out) as pdf:
        assert pdf.docinfo.Title == "Kept" and drawn(out) == drawn(source)
        for page in pdf.pages:
            page.contents_coalesce()
        pdf.save(rewritten := tmp_path / "rewritten.pdf")
    for earlier, line in ((out, line_of("elsewhere", (40, 200))), (rewritten, LINE)):
        assert write_with(earlier, again := tmp_path / "again.pdf", line) == 0
        assert again.read_bytes() == earlier.read_bytes()


def test_a_watermark_is_not_the_words_beneath_it(out):
    assert write_with(typed_pdf(b"BT /F 70 Tf 5 45 Td (DRAFT) Tj ET"), out, LINE) == 4


@pytest.mark.filterwarnings("ignore:This document has .* form widget")
def test_a_form_field_is_not_copied_into_the_page(out):
    field = pikepdf.Dictionary(Subtype=pikepdf.Name.Widget, FT=pikepdf.Name.Tx, T="name", Rect=[5, 60, 60, 95])
    write_with(typed_pdf(Annots=pikepdf.Array([field])), out, LINE)
    assert pdfium_text(out) == "station"


def test_permissions_are_kept(out):
    with pikepdf.open(io.BytesIO(typed_pdf())) as pdf:
        pdf.save(
            file := io.BytesIO(), encryption=pikepdf.Encryption(owner="x", allow=pikepdf.Permissions(modify_form=False))
        )
    write_with(file.getvalue(), out, LINE)
    with pikepdf.open(out) as pdf:
        assert pdf.is_encrypted and not pdf.allow.modify_form and pdfium_text(out) == LINE.text


def test_a_failure_leaves_the_source_and_the_target(out, tmp_path):
    out.write_bytes(content := typed_pdf())
    (tmp_path / "bad.png").write_text("no image")
    for source, options in ((out, {}), (tmp_path / "bad.png", {}), (PHOTO, {"threshold": 3})):
        with pytest.raises(triglyph.TriglyphError):
            triglyph.write_searchable_pdf(source, out, **options)
    assert out.read_bytes() == content and len(list(tmp_path.iterdir())) == 2


def test_a_pdf_from_a_pipe_is_refused(out):
    reader, writer = os.pipe()
    with os.fdopen(writer, "wb") as pipe:
        pipe.write(typed_pdf())
    with os.fdopen(reader), pytest.raises(triglyph.ImageError, match="through a pipe"):
        write_with(f"/dev/fd/{reader}", out)
