"""One self-contained page that shows why text in an image was found or missed."""

from triglyph.explain.page import write_explanation

__all__ = ["write_explanation"]
