"""One self-contained page that shows what each stage made of an image."""

from triglyph.explain.page import write_explanation

__all__ = ["write_explanation"]
