"""What Poppler and PDFium make of a PDF, and lines with known words to put into one."""

import re
import shutil
import subprocess
from dataclasses import replace
from html import unescape

import numpy as np
import pypdfium2 as pdfium
import pytest

from triglyph.geometry.bands import Band
from triglyph.result import Line, Result
from triglyph.searchable.files import assemble
from triglyph.searchable.pages import page_parts

needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler's programs")


def line_of(text, start=(40, 60), degrees=0, height=30, bend=0, places=None):
    """Its top turns clockwise by `degrees`, and by `bend` more along it. `places` orders the words on the page."""
    words = text.split()
    places = places or range(len(words))
    lengths = [0.6 * height * len(words[places.index(place)]) for place in range(len(words))]
    stops = np.cumsum(lengths) + 0.3 * height * np.arange(len(words))
    steps = 12 if bend else 1
    headings = np.exp(1j * np.radians(degrees + bend * np.arange(steps + 1) / steps))
    middles = complex(*start) + np.append(0, np.cumsum((headings[1:] + headings[:-1]) / 2)) * stops[-1] / steps
    outline = np.concatenate([middles - 0.5j * height * headings, (middles + 0.5j * height * headings)[::-1]])
    polygon = np.column_stack([outline.real, outline.imag])
    parts = tuple(Band(polygon).part(stops[place] - lengths[place], stops[place]) for place in places)
    return Line(polygon, 1.0, np.zeros((0, 4, 2)), parts, (0,) * len(words), text, 1.0, tuple(words))


def write_with(source, path, *lines):
    """The searchable PDF, if these were the lines on each page."""

    def detect(pixels):
        return Result(lines, np.zeros(pixels.shape[:2], bool))

    return assemble(source, page_parts(source, detect, replace), path)


def poppler_text(path, *options):
    done = subprocess.run(["pdftotext", *options, path, "-"], capture_output=True, encoding="utf-8", check=True)
    assert not done.stderr
    return " ".join(re.sub("[\u202a-\u202e]", "", done.stdout).split())


def poppler_boxes(path):
    """Each word's left, top, right and bottom on the page as displayed, in the page's units."""
    words = re.findall(r"<word ([^>]*)>(.*?)</word>", poppler_text(path, "-bbox", "-cropbox"))
    return {unescape(text): np.array(place.split('"')[1::2], float) for place, text in words}


def pdfium_text(path, page=0):
    with pdfium.PdfDocument(path) as pdf:
        return " ".join(pdf[page].get_textpage().get_text_range().split())


def pdfium_box(path, word, size):
    """What a search highlights, on the page as displayed at a width and height."""
    with pdfium.PdfDocument(path) as pdf:
        page = pdf[0]
        text = page.get_textpage()
        found = text.search(word).get_next()
        assert found, word
        boxes = [text.get_rect(index) for index in range(text.count_rects(*found))]
        to_pixels = pdfium.PdfPosConv(page, (0, 0, *size, 0)).to_bitmap
        corners = np.array([to_pixels(*corner) for box in boxes for corner in (box[:2], box[2:])])
    return np.concatenate([corners.min(axis=0), corners.max(axis=0)])
