"""Put a searchable PDF together."""

import os
import shutil
import tempfile
import warnings
from collections.abc import Iterable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

from triglyph.detector import Detector, detect
from triglyph.errors import check_threshold, import_extra
from triglyph.formats.atomic import check_writable, replacing
from triglyph.formats.images import ImageSource
from triglyph.formats.images.documents import open_document
from triglyph.formats.images.pdf import PdfDecoder
from triglyph.formats.reads import check_not_read
from triglyph.reading import Recognizer
from triglyph.searchable.font import embed_glyphs
from triglyph.searchable.layer import TextLayer
from triglyph.searchable.pages import PagePart, page_parts

default_recognizer = cache(Recognizer)

# pikepdf takes a source's own stray form fields for a mistake in copying its pages, which are not copied.
warnings.filterwarnings("ignore", "This document has .* form widget", module=__name__)


def write_searchable_pdf(
    source: ImageSource,
    target: str | os.PathLike[str],
    *,
    threshold: float = 0.5,
    detector: Detector | None = None,
    recognizer: Recognizer | None = None,
) -> int:
    """Write a PDF that looks like the source and can be searched, and return how many words it gained."""
    find = partial(detector.detect if detector else detect, threshold=check_threshold(threshold))
    check_writable(target)
    check_not_read(Path(target), [Path(source)] if isinstance(source, str | os.PathLike) else [])
    parts = page_parts(source, find, (recognizer or default_recognizer()).read)
    with replacing(target) as staged:
        return assemble(source, parts, staged)


def assemble(source: ImageSource, parts: Iterable[PagePart], path: Path) -> int:
    """Write the PDF from the parts of all its pages, in order, and return how many words it gained."""
    pikepdf = import_extra("pikepdf", "pdf")
    layers, pictures = [], []
    with tempfile.TemporaryDirectory(prefix="triglyph-") as scratch:
        for number, (layer, picture) in enumerate(parts):
            layers.append(layer)
            if picture:
                pictures.append(Path(scratch, f"{number}.pdf"))
                pictures[-1].write_bytes(picture)
        if pictures:
            # Unlike pikepdf's own way to copy pages, a job leaves their pictures on the disk until they are written.
            job = pikepdf.Job(["qpdf", "--empty", "--pages", *map(str, pictures), "--", "-"])
            with job.create_pdf() as pdf:
                _save(pdf, layers, path, min_version="1.6")
        elif any(layers):
            with open_document(source) as document:
                assert isinstance(document.decoder, PdfDecoder)
                _save(document.decoder.objects, layers, path, min_version="1.2")
        else:
            _copy(source, path)
    return sum(layer.words for layer in layers if layer)


def _save(pdf: Any, layers: Sequence[TextLayer | None], path: Path, min_version: str) -> None:
    glyphs = embed_glyphs(pdf)
    for page, layer in zip(list(pdf.pages), layers, strict=True):
        if layer:
            layer.add_to(pdf, page.obj, glyphs)
    settings = {"encryption": True} if pdf.is_encrypted else {"deterministic_id": True}  # its permissions stay
    with path.open("wb") as file:
        pdf.save(file, min_version=min_version, fix_metadata_version=False, **settings)


def _copy(source: ImageSource, path: Path) -> None:
    """A PDF that gains nothing keeps its bytes, and so its signatures."""
    if isinstance(source, str | os.PathLike):
        shutil.copyfile(source, path)
    else:
        assert isinstance(source, bytes | bytearray | memoryview)
        path.write_bytes(source)
