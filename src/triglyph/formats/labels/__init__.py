"""Labelled sets, in four dialects."""

from triglyph.formats.labels.sets import read_set

__all__ = ["read_set"]
