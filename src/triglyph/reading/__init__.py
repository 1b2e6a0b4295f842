"""Read the lines that were found, with a PP-OCR recogniser."""

from triglyph.reading.recognizer import Reading, Recognizer

__all__ = ["Reading", "Recognizer"]
