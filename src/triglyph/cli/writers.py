"""Write a run's one shared output, to a file or to standard output."""

import io
import sys
from collections.abc import Callable, Iterable
from pathlib import Path


def file_named(path: Path | None) -> Path | None:
    """None for standard output."""
    return None if str(path) in ("-", "/dev/stdout") else path


def writer_to(path: Path | None, *, overwrite: bool, may_be_corrected: bool = False) -> Callable[[Iterable[str]], None]:
    """People correct labels and text in place, so naming such a file again is no licence to replace it.

    A file that may not be replaced is refused now, before any time is spent.
    """
    if path is None:
        return _print
    from triglyph.formats import written
    from triglyph.formats.atomic import is_stream, replacing

    is_protected = (may_be_corrected or path.name.lower() == "label.txt") and not is_stream(path)
    if path.is_symlink() and not is_stream(path):
        path = path.resolve()
    target = replacing(path)
    if is_protected:
        target = written.recording(path, overwrite=overwrite, or_empty=True)
        if not overwrite:
            written.check_replaceable(path, or_empty=True)

    def write(pieces: Iterable[str]) -> None:
        with target as partial, partial.open("w", encoding="utf-8", errors="surrogateescape", newline="") as file:
            file.writelines(pieces)

    return write


def _print(pieces: Iterable[str]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")
    for piece in pieces:
        print(piece, end="", flush=True)
