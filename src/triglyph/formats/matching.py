"""Find the file that a label means, though the path was written on another machine or from another folder."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Generic, TypeVar

from triglyph.formats.images import IMAGE_SUFFIXES

Value = TypeVar("Value")
_ICDAR_PREFIX = re.compile("^(gt|res)_")


def _key(name: str) -> tuple[list[str], str, str]:
    """Folders from the innermost out, stem and image suffix, without what differs between systems."""
    *folders, last = re.split(r"[\\/]+", unicodedata.normalize("NFC", name).casefold())
    stem, dot, suffix = last.rpartition(".")
    return (folders[::-1], stem, suffix) if dot + suffix in IMAGE_SUFFIXES else (folders[::-1], last, "")


class NameIndex(Generic[Value]):
    """Values by the path of an image. Names match on their stem; the suffix and the folders choose among equals."""

    def __init__(self, named: Iterable[tuple[str | Path, Value]]) -> None:
        self._by_stem: dict[str, list[tuple[list[str], str, Value]]] = defaultdict(list)
        for name, value in named:
            folders, stem, suffix = _key(str(name))
            self._by_stem[stem].append((folders, suffix, value))

    def closest(self, name: str | Path) -> list[Value]:
        """Nothing, the match, or the several that match equally well."""
        folders, stem, suffix = _key(str(name))
        options = self._by_stem.get(stem) or self._by_stem.get(_ICDAR_PREFIX.sub("", stem), [])

        def closeness(their_folders: list[str], their_suffix: str) -> tuple[int, bool, int]:
            same = [ours == theirs for ours, theirs in zip(folders, their_folders, strict=False)]
            return [*same, False].index(False), suffix == their_suffix, len(set(folders) & set(their_folders))

        ranks = [closeness(their_folders, their_suffix) for their_folders, their_suffix, _ in options]
        best = max(ranks, default=None)
        return [value for rank, (_, _, value) in zip(ranks, options, strict=True) if rank == best]
