"""Which files are videos, and the kind of file that a video's copy goes into."""

from pathlib import Path

# FFmpeg's name for each kind of file that is written.
CONTAINERS = {
    ".mp4": "mp4",
    ".m4v": "mp4",
    ".mov": "mov",
    ".mkv": "matroska",
    ".webm": "webm",
    ".ts": "mpegts",
    ".mts": "mpegts",
    ".m2ts": "mpegts",
}
_ONLY_READ = {".3gp", ".avi", ".flv", ".mpeg", ".mpg", ".mxf", ".ogv", ".vob", ".wmv"}
VIDEO_SUFFIXES = frozenset(CONTAINERS.keys() | _ONLY_READ)
_ALSO_TYPESCRIPT = (".ts", ".mts")
_SNIFFED_BYTES = 1024


def is_video(path: Path) -> bool:
    """By its name. Source code has no zero bytes, and the first packets of a transport stream do."""
    if path.suffix.lower() not in _ALSO_TYPESCRIPT or not path.is_file():
        return path.suffix.lower() in VIDEO_SUFFIXES
    try:
        with path.open("rb") as file:
            return b"\0" in file.read(_SNIFFED_BYTES)
    except OSError:
        return True  # so that the failure is reported


def video_suffix_for(path: Path) -> str:
    """The suffix for a video's copy: its own if that kind is written, or Matroska's, which holds almost any sound."""
    return path.suffix if path.suffix.lower() in CONTAINERS else ".mkv"
