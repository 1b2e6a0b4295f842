"""Decode whatever a user has into the pixels that the detector takes, and encode copies of it."""

from triglyph.formats.images.pages import Page, numbered_pages, read_image, read_page, read_pages
from triglyph.formats.images.sources import IMAGE_SUFFIXES, FileSource, ImageSource

__all__ = [
    "IMAGE_SUFFIXES",
    "FileSource",
    "ImageSource",
    "Page",
    "numbered_pages",
    "read_image",
    "read_page",
    "read_pages",
]
