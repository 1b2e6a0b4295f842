"""Plain text."""

from triglyph.result import Result

PAGE_END = "\f"  # as pdftotext ends a page


def record(result: Result, source: str) -> str:
    """The page's text and a form feed, so that records laid end to end can be told apart, even empty ones."""
    text = result.text
    return (text + "\n" if text else "") + PAGE_END
