"""Keep outputs off the files that a run reads."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from triglyph.errors import OutputError

_MOST_LINKS = 64  # in a row; systems give up sooner


def check_not_read(output: Path, reads: Iterable[Path]) -> None:
    """However either is spelled: through links, a second mount, or in another case."""
    if os.path.exists(output):  # noqa: PTH110 (never raises)
        for path in reads:
            with suppress(OSError):
                if output.samefile(path):
                    raise OutputError(f"the output {output} would replace {path}, which this run reads")


def link_chain(path: Path) -> Iterator[Path]:
    """A path, and each that it leads to. Replacing any of them changes what is read."""
    for _ in range(_MOST_LINKS):
        yield path
        try:
            target = path.readlink()
        except OSError:
            return
        path = Path(os.path.realpath((path.parent / target).parent), target.name)
