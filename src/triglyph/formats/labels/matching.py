"""Find the file that a label means, though the path was written on another machine or from another folder."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from triglyph.formats.images import IMAGE_SUFFIXES

_DEEPEST_MATCH = 6  # folders
ICDAR_PREFIX = re.compile("^(gt|res)_")


def _key(name: str) -> tuple[list[str], str, str]:
    """Folders from the innermost out, stem and image suffix, without what differs between systems."""
    *folders, last = re.split(r"[\\/]+", unicodedata.normalize("NFC", name).casefold())
    stem, dot, suffix = last.rpartition(".")
    return (folders[::-1], stem, suffix) if dot + suffix in IMAGE_SUFFIXES else (folders[::-1], last, "")


def _endings(stem: str, folders: list[str]) -> list[tuple[str, ...]]:
    """The longest first."""
    return [(stem, *folders[:depth]) for depth in range(min(len(folders), _DEEPEST_MATCH), -1, -1)]


class NameIndex[Value]:
    """Values by the path of an image. Names match on their stem; the folders and the suffix choose among equals."""

    def __init__(self, named: Iterable[tuple[str | Path, Value]]) -> None:
        self._by_ending: dict[tuple[str, ...], list[tuple[list[str], str, Value]]] = defaultdict(list)
        for name, value in named:
            folders, stem, suffix = _key(str(name))
            for ending in _endings(stem, folders):
                self._by_ending[ending].append((folders, suffix, value))

    def closest(self, name: str | Path) -> list[Value]:
        """Nothing, the match, or the several that match equally well."""
        folders, stem, suffix = _key(str(name))
        endings = _endings(stem if (stem,) in self._by_ending else ICDAR_PREFIX.sub("", stem), folders)
        options = next((self._by_ending[ending] for ending in endings if ending in self._by_ending), [])
        ranks = [(suffix == their_suffix, len(set(folders) & set(theirs))) for theirs, their_suffix, _ in options]
        best = max(ranks, default=None)
        return [value for rank, (_, _, value) in zip(ranks, options, strict=True) if rank == best]
