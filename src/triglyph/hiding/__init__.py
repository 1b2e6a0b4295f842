"""Hide the text that was found: erase it, or cover it."""

from triglyph.hiding.erasing import erase, erase_file, erase_mask
from triglyph.hiding.hider import Report
from triglyph.hiding.redacting import redact, redact_file

__all__ = ["Report", "erase", "erase_file", "erase_mask", "redact", "redact_file"]
