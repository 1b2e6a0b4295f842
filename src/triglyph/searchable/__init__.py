"""Searchable PDFs: each page as it was, with the words that were read on it as invisible text."""

from triglyph.searchable.files import write_searchable_pdf

__all__ = ["write_searchable_pdf"]
