"""Gaussian mixtures' trainers: EM, MCE and MMS."""

from typing import TYPE_CHECKING

from triglyph.errors import import_extra

if TYPE_CHECKING:
    from triglyph.learning.classifier import MMSClassifier

__all__ = ["MMSClassifier"]


def __getattr__(name: str) -> type:
    """Import the classifier when it is asked for, because scikit-learn is optional and slow to load."""
    if name != "MMSClassifier":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_extra("triglyph.learning.classifier", "train").MMSClassifier
