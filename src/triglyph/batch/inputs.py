"""Turn the paths that a user gave into tasks, one folder at a time."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path, PurePath

from triglyph.batch.naming import unique_stems
from triglyph.batch.tasks import Outcome, Task
from triglyph.formats.images import IMAGE_SUFFIXES
from triglyph.formats.videos import is_video


class Inputs:
    """Files in the order given, and folders in the order of their names. A path that is given twice counts once,
    and so does a folder that links lead to.

    Iterating yields a `Task` for each file, or a failed `Outcome` for a folder that cannot be listed.
    """

    def __init__(
        self, paths: Iterable[str | os.PathLike[str]], skip: Collection[Path] = (), *, with_videos: bool = False
    ) -> None:
        self._skip = skip  # real paths of folders
        self._with_videos = with_videos  # whether a folder's videos are inputs too
        given: dict[Path, Path] = {}
        for path in map(Path, paths):
            given.setdefault(_absolute(path), path)
        folders = {path for path in given if os.path.isdir(path)}  # noqa: PTH112 (never raises)
        self.folders = frozenset(folders)
        self._real_folders = {folder.resolve() for folder in folders}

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
        seen: set[Path] = set()
        for path, name in self._given.items():
            if path in self.folders:
                yield from self._search(path, name, self._mirrored(path), seen)
            else:
                yield Task(path, str(name), self._mirrored(path.parent) / self._stems[path])

    def _mirrored(self, folder: Path) -> PurePath:
        """Outputs mirror the tree below the deepest folder that holds every input."""
        return PurePath(
            *(part.strip(":\\") if part == folder.anchor else part for part in folder.parts[self._shared_parts :])
        )

    def _is_met_without_links(self, real: Path) -> bool:
        """Then its files keep their own names, and not those of a link that happens to sort first."""
        for step in (real, *real.parents):
            if step in self._real_folders:
                return True
            if step.name.startswith(".") or step in self._skip:
                break
        return False

    def _search(self, folder: Path, name: Path, mirrored: PurePath, seen: set[Path]) -> Iterator[Task | Outcome]:
        real, is_wanted = folder.resolve(), folder in self._given or str(folder) in self._wanted
        if not is_wanted and (real in seen or real in self._skip):
            return
        if not is_wanted and folder.is_symlink() and self._is_met_without_links(real):
            return
        is_repeat = real in seen
        seen.add(real)
        try:
            files, folders = self._list(folder, only_wanted=is_repeat)
        except OSError as error:
            yield Outcome(str(name), error=error.strerror)
            return
        stems = unique_stems(files)
        for entry in sorted([*files, *folders]):
            if entry in folders:
                yield from self._search(folder / entry, name / entry, mirrored / entry, seen)
            else:
                yield Task(folder / entry, str(name / entry), mirrored / next(stems))

    def _list(self, folder: Path, *, only_wanted: bool) -> tuple[list[str], set[str]]:
        files, folders = [], set()
        with os.scandir(folder) as entries:
            for entry in entries:
                is_wanted = entry.path in self._wanted
                if (only_wanted or entry.name.startswith(".")) and not is_wanted:
                    continue
                suffix = entry.name[entry.name.rfind(".") :].lower()
                is_input = suffix in IMAGE_SUFFIXES or (self._with_videos and is_video(Path(entry)))
                if os.path.isdir(entry) if entry.is_symlink() else entry.is_dir():  # noqa: PTH112
                    folders.add(entry.name)
                elif is_wanted or (is_input and (entry.is_symlink() or entry.is_file())):  # a pipe would never end
                    files.append(entry.name)
        return sorted(files), folders


def _absolute(path: Path) -> Path:
    """Without `..`, but with the links that follow it kept, since outputs mirror the tree as the user sees it."""
    parts = path.absolute().parts
    if ".." not in parts:
        return Path(*parts)
    after = len(parts) - parts[::-1].index("..")
    return Path(os.path.realpath(Path(*parts[:after])), *parts[after:])
