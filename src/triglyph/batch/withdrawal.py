"""Take away the copies of an earlier run before redacting again, so that no failure leaves a less redacted one."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from triglyph.batch.tasks import Stamp, Task, stamp
from triglyph.formats import written
from triglyph.formats.images.kinds import KINDS, suffix_for
from triglyph.formats.videos import is_video, video_suffix_for


def _usual_suffixes(original: Path) -> list[str]:
    """Of its copy, if the original is of the kind that its name says."""
    if is_video(original):
        return [video_suffix_for(original)]
    if any(original.suffix.lower() in suffixes for suffixes in KINDS.values()):
        return [original.suffix]
    return [suffix_for(original, "", pages) for pages in (1, 2)]


@dataclass
class Withdrawal:
    folder: Path  # of the copies
    removed: int = 0
    _kept: list[Stamp] = field(default_factory=list)

    def withdraw(self, tasks: Iterable[Task]) -> None:
        for task in tasks:
            if not (self.folder / task.stem.parent).is_dir():
                continue
            has_original = os.path.exists(task.path)  # noqa: PTH110 (without one, the copy may be all that is left)
            for path in self._possible_copies(task):
                with suppress(OSError):  # one that cannot be deleted is named among the kept
                    self.removed += has_original and written.withdraw_copy(path, task.path.name)
            for suffix in _usual_suffixes(task.path):
                with suppress(OSError):
                    self._kept.append(stamp(task.place(self.folder, suffix)))

    def kept(self) -> Iterator[str]:
        """Files that could not be taken away, and still lie where a new copy is expected."""
        for before in self._kept:
            with suppress(OSError):
                if stamp(before[0]) == before:
                    yield before[0]

    def _possible_copies(self, task: Task) -> set[Path]:
        """A copy's suffix depends on the original's content, and its stem on the other inputs of its run."""
        stems = {task.stem.name, task.path.stem, task.path.name}
        suffixes = {task.path.suffix, *_usual_suffixes(task.path), *(suffixes[0] for suffixes in KINDS.values())}
        return {self.folder / task.stem.parent / (stem + suffix) for stem in stems for suffix in suffixes}
