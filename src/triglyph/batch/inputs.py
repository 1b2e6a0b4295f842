"""Turn the paths that a user gave into tasks, one folder at a time."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path, PurePath

from triglyph.batch.naming import unique_stems
from triglyph.batch.tasks import Outcome, Task
from triglyph.formats.images import IMAGE_SUFFIXES


class Inputs:
    """Files in the order given, and folders in the order of their names. A path that is given twice counts once.

    Iterating yields a `Task` for each file, or a failed `Outcome` for a folder that cannot be listed.
    """

    def __init__(self, paths: Iterable[str | os.PathLike[str]], skip: Collection[Path] = ()) -> None:
        self._skip = skip  # real paths of folders
        given: dict[Path, Path] = {}
        for path in map(Path, paths):
            given.setdefault(_absolute(path), path)
        folders = {path for path in given if os.path.isdir(path)}  # noqa: PTH112 (never raises)
        self.folders = frozenset(folders)

        # What lies inside a given folder is met by its search, which then may not pass over it.
        inside = {path for path in given if folders and not folders.isdisjoint(path.parents) and os.path.lexists(path)}
        self._wanted = {str(step) for path in inside for step in (path, *path.parents)}
        self._given = {path: name for path, name in given.items() if path not in inside}

        siblings = defaultdict(list)
        for path in self._given.keys() - folders:
            siblings[path.parent].append(path.name)
        self._stems = {
            parent / name: stem
            for parent, names in siblings.items()
            for name, stem in zip(sorted(names), unique_stems(sorted(names)), strict=True)
        }
        levels = zip(*(folder.parts for folder in (*folders, *siblings)), strict=False)
        self._shared_parts = [*(len(set(level)) == 1 for level in levels), False].index(False)

    def __repr__(self) -> str:
        return f"Inputs({self._given}, {sorted(self._wanted)})"

    def __iter__(self) -> Iterator[Task | Outcome]:
        for path, name in self._given.items():
            if path in self.folders:
                yield from self._search(path, name, self._mirrored(path), ())
            else:
                yield Task(path, str(name), self._mirrored(path.parent) / self._stems[path])

    def _mirrored(self, folder: Path) -> PurePath:
        """Outputs mirror the tree below the deepest folder that holds every input."""
        return PurePath(
            *(part.strip(":\\") if part == folder.anchor else part for part in folder.parts[self._shared_parts :])
        )

    def _search(
        self, folder: Path, name: Path, mirrored: PurePath, above: tuple[Path, ...]
    ) -> Iterator[Task | Outcome]:
        real = folder.resolve()
        if real in above or (above and real in self._skip and str(folder) not in self._wanted):
            return
        try:
            files, folders = self._list(folder)
        except OSError as error:
            yield Outcome(str(name), error=error.strerror)
            return
        stems = unique_stems(files)
        for entry in sorted([*files, *folders]):
            if entry in folders:
                yield from self._search(folder / entry, name / entry, mirrored / entry, (*above, real))
            else:
                yield Task(folder / entry, str(name / entry), mirrored / next(stems))

    def _list(self, folder: Path) -> tuple[list[str], set[str]]:
        files, folders = [], set()
        with os.scandir(folder) as entries:
            for entry in entries:
                is_wanted = entry.path in self._wanted
                if entry.name.startswith(".") and not is_wanted:
                    continue
                is_image = entry.name[entry.name.rfind(".") :].lower() in IMAGE_SUFFIXES
                if os.path.isdir(entry) if entry.is_symlink() else entry.is_dir():  # noqa: PTH112
                    folders.add(entry.name)
                elif is_wanted or (is_image and (entry.is_symlink() or entry.is_file())):  # a pipe would never end
                    files.append(entry.name)
        return sorted(files), folders


def _absolute(path: Path) -> Path:
    """Without `..`, but with the links that follow it kept, since outputs mirror the tree as the user sees it."""
    parts = path.absolute().parts
    if ".." not in parts:
        return Path(*parts)
    after = len(parts) - parts[::-1].index("..")
    return Path(os.path.realpath(Path(*parts[:after])), *parts[after:])
