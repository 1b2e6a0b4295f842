"""Tallies that add up over images, so that a set's score is that of their sum."""

from dataclasses import dataclass, fields
from typing import Self

from triglyph.errors import OptionError


@dataclass(frozen=True)
class Tally:
    def __add__(self, other: Self) -> Self:
        if type(other) is not type(self):
            raise OptionError(f"{type(self).__name__} cannot be added to {type(other).__name__}")
        return type(self)(*(getattr(self, field.name) + getattr(other, field.name) for field in fields(self)))


@dataclass(frozen=True)
class Counts(Tally):
    """Credit earned by what was labelled and by what was detected. Rates run from 0 to 1, and are 0 over nothing."""

    found: float = 0
    labelled: int = 0
    correct: float = 0
    detected: int = 0

    @property
    def precision(self) -> float:
        return self.correct / max(self.detected, 1)

    @property
    def recall(self) -> float:
        return self.found / max(self.labelled, 1)

    @property
    def f(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall or 1)

    @property
    def errors(self) -> float:
        return self.labelled - self.found + self.detected - self.correct


@dataclass(frozen=True)
class Mean(Tally):
    total: float = 0
    count: int = 0

    @property
    def value(self) -> float | None:
        return self.total / self.count if self.count else None
