"""Triglyph as the engine of OCRmyPDF: `ocrmypdf --plugin triglyph.ocrmypdf scan.pdf out.pdf`."""

from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pikepdf
from ocrmypdf import OcrEngine, OrientationConfidence, hookimpl
from ocrmypdf.builtin_plugins import tesseract_ocr

from triglyph.detector import detect
from triglyph.formats.exports import hocr
from triglyph.formats.images.documents import open_document
from triglyph.formats.images.pdf import DPI, POINTS_IN_AN_INCH
from triglyph.geometry.bands import Band
from triglyph.layout.orientation import orientation_of
from triglyph.result import Result
from triglyph.searchable.files import default_recognizer
from triglyph.searchable.font import embed_glyphs
from triglyph.searchable.layer import TextLayer
from triglyph.searchable.pages import page_runs

_FONT_NAME = "/F1"  # OCRmyPDF takes a page's font over only by this name or by Tesseract's
_LINES_FOR_ORIENTATION = 12  # the longest; a page's others would only cost time
_LEAST_LINE_FOR_SKEW = 5  # its length over its height; shorter ones do not know their slope


@hookimpl
def initialize(plugin_manager: Any) -> None:
    """The built-in engine would insist that Tesseract is installed. Its options stay, since OCRmyPDF reads them."""
    plugin_manager.set_blocked(tesseract_ocr.__name__)


register_options, add_options = tesseract_ocr.register_options, tesseract_ocr.add_options


@hookimpl
def check_options(options: Any) -> None:
    if options.pdf_renderer == "auto":  # our own text layer needs no installed font for any script
        options.pdf_renderer = "sandwich"


@hookimpl
def get_ocr_engine(options: Any) -> OcrEngine | None:
    return Engine() if options is None or options.ocr_engine != "none" else None


class Engine(OcrEngine):
    @staticmethod
    def version() -> str:
        return version("triglyph")

    @staticmethod
    def creator_tag(options: Any) -> str:
        return str(Engine())

    def __str__(self) -> str:
        return f"Triglyph {self.version()}"

    @staticmethod
    def languages(options: Any) -> set[str]:
        """The reader is told no language, so any may be named."""
        return set(options.languages)

    @staticmethod
    def get_orientation(input_file: Path, options: Any) -> OrientationConfidence:
        """The confidence is the number of letters that stand that way, less that of the others."""
        found = detect(input_file)
        longest = sorted(found.lines, key=lambda line: -len(line.character_polygons))[:_LINES_FOR_ORIENTATION]
        result = default_recognizer().read(replace(found, lines=tuple(longest)))
        if result.orientation is None:
            return OrientationConfidence(0, 0.0)
        votes = [
            len(it.text) * (1 if orientation_of([it]) == result.orientation else -1) for it in result.lines if it.text
        ]
        return OrientationConfidence(result.orientation, float(max(sum(votes), 0)))

    @staticmethod
    def get_deskew(input_file: Path, options: Any) -> float:
        """Degrees anticlockwise that make the lines level."""
        slopes = []
        for band in (Band(line.polygon) for line in detect(input_file).lines):
            if band.length >= _LEAST_LINE_FOR_SKEW * band.height:
                slopes.append(np.angle(band.alone.middles[-1] - band.alone.middles[0], deg=True))
        return float(np.median((np.array(slopes) + 45) % 90 - 45)) if slopes else 0.0

    @staticmethod
    def generate_hocr(input_file: Path, output_hocr: Path, output_text: Path, options: Any) -> None:
        result, _ = _read(input_file, output_text)
        output_hocr.write_text(hocr.record(result, input_file.name), "utf-8")

    @staticmethod
    def generate_pdf(input_file: Path, output_pdf: Path, output_text: Path, options: Any) -> None:
        result, (across, down) = _read(input_file, output_text)
        width, height = POINTS_IN_AN_INCH * result.width / across, POINTS_IN_AN_INCH * result.height / down
        layer = TextLayer.of(page_runs(result), (result.width, result.height), (width, 0, 0, height, 0, 0), _FONT_NAME)
        with pikepdf.new() as pdf:
            page = pdf.add_blank_page()
            page.MediaBox = [0, 0, width, height]
            layer.add_to(pdf, page.obj, embed_glyphs(pdf))
            page.contents_coalesce()
            pdf.save(output_pdf)


def _read(image: Path, text_file: Path) -> tuple[Result, tuple[float, float]]:
    """The page's result and its dots per inch. Its text is written for `--sidecar`."""
    with open_document(image) as document:
        sheet = document.sheet(0)
    result = default_recognizer().read(detect(sheet.pixels))
    text_file.write_text(result.text and result.text + "\n", "utf-8")
    return result, sheet.dpi or (DPI, DPI)
