"""Check, before anything is written, that no output can replace an input or another output."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from triglyph.batch.inputs import Inputs
from triglyph.batch.tasks import Task
from triglyph.errors import OutputError
from triglyph.formats.atomic import check_writable
from triglyph.formats.images import IMAGE_SUFFIXES
from triglyph.formats.reads import link_chain

_MARKER = ".triglyph-output"

Identity = tuple[int, int] | str


@dataclass(frozen=True)
class OutputFolder:
    path: Path
    suffixes: frozenset[str] = IMAGE_SUFFIXES  # of the files that the job writes there


def marked_folders(folders: Iterable[OutputFolder]) -> set[Path]:
    """Those that an earlier run made inside its inputs. What they hold is not input."""
    return {folder.path.resolve() for folder in folders if os.path.lexists(folder.path / _MARKER)}


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except FileExistsError:
        raise OutputError(f"{path} is a file, but these outputs need a folder") from None
    except OSError as error:
        raise OutputError(f"cannot make the folder {path}: {error.strerror}") from error


def make_folders(inputs: Inputs, folders: Iterable[OutputFolder]) -> None:
    searched = {folder.resolve() for folder in inputs.folders}
    for folder in folders:
        make_folder(folder.path)
        if folder.suffixes & IMAGE_SUFFIXES and not searched.isdisjoint(folder.path.resolve().parents):
            (folder.path / _MARKER).touch()


def survey(inputs: Inputs, folders: Sequence[OutputFolder], file: Path | None, *, file_is_text: bool = True) -> int:
    """Count the inputs, and refuse outputs that would land among files of their own kind."""
    if file:
        check_writable(file)
    if file and file_is_text and file.suffix.lower() in IMAGE_SUFFIXES:
        raise OutputError(f"{file} is named like an image, but the output is text; choose another name")
    file_identity = _identity(file) if file and file.exists() else None
    count = 0
    held: dict[Path, set[str]] = defaultdict(set)  # suffixes of the inputs in each folder
    mirrored = set()
    for task in inputs:
        count += 1
        if not isinstance(task, Task):
            continue
        if file_identity and _identity(task.path) == file_identity:
            raise OutputError(f"{file} is an input, and would be replaced")
        if folders:
            mirrored.add(task.stem.parent)
            for path in link_chain(task.path):
                held[path.parent].add(path.suffix.lower())
    _check_folders(inputs, folders, held, mirrored)
    return count


def _check_folders(inputs: Inputs, folders: Sequence[OutputFolder], held: dict[Path, set[str]], mirrored: set) -> None:
    pictures = {folder.path.resolve(): folder.path for folder in folders if folder.suffixes & IMAGE_SUFFIXES}
    claimed: dict[Identity, set[str]] = defaultdict(set)
    for parent, suffixes in held.items():
        claimed[_identity(parent)] |= suffixes
        # A folder that is searched would take any picture written there for an input of the next run.
        for searched in inputs.folders.intersection([parent, *parent.parents]):
            claimed[_identity(parent)] |= IMAGE_SUFFIXES
            for real in pictures.keys() & {parent.resolve(), *parent.resolve().parents}:
                if real.is_relative_to(searched.resolve()):
                    raise OutputError(
                        f"{pictures[real]} holds inputs, which outputs could replace; choose another folder"
                    )

    written: dict[Identity, set[str]] = defaultdict(set)
    for folder in folders:
        for below in sorted(mirrored):
            target = folder.path / below
            identity = _identity(target)
            if claimed[identity] & folder.suffixes:
                raise OutputError(f"{target} holds inputs, which outputs could replace; choose another folder")
            if written[identity] & folder.suffixes:
                raise OutputError(f"two outputs would replace each other in {target}; give each its own folder")
            written[identity] |= folder.suffixes


def _identity(path: Path) -> Identity:
    """The same for two spellings of one file or folder: through a link, a second mount, or in another case."""
    try:
        status = path.stat()
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino
