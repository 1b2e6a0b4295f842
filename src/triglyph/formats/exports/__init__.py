"""What `--format` writes."""

from triglyph.formats.exports.table import FORMATS, Format

__all__ = ["FORMATS", "Format"]
