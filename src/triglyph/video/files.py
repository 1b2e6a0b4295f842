"""Write cues as SubRip, WebVTT or JSON."""

import html
import math
import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from triglyph.errors import OptionError
from triglyph.formats.atomic import check_writable, replacing
from triglyph.formats.fields import rounded, to_json
from triglyph.formats.images.data_urls import png_data_url
from triglyph.video.cues import Cue
from triglyph.video.follow import DamagedVideoError

VERSION = 1
# SubRip has no escapes. An invisible word joiner keeps players from taking text for a tag, an override or a time line.
_SUBRIP_MARKUP = re.compile(r"<(?=.*>)|\{(?=.*\})|\\|--(?=>)", re.DOTALL)
_OPENING_BRACE = re.compile(r"\{(?=\u2060)")  # libass hides whatever is in braces, unless a backslash comes first


def _clock(seconds: float, point: str) -> str:
    """Rounded down, so that a player shows the cue on its first frame and not on the one after its last."""
    whole, milliseconds = divmod(math.floor(seconds * 1000 + 1e-3), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{point}{milliseconds:03}"


def _timed_texts(cues: Iterable[Cue]) -> list[tuple[float, float, str]]:
    texts = []
    for cue in cues:
        if cue.text is None:
            raise OptionError("subtitle files need the cues' text: pass a recognizer to find_cues")
        texts.append((cue.start, cue.end, cue.text))
    return sorted(texts, key=lambda item: item[0])


def _subrip(cues: Iterable[Cue]) -> Iterator[str]:
    for number, (start, end, text) in enumerate(_timed_texts(cues), 1):
        plain = _OPENING_BRACE.sub(r"\\{", _SUBRIP_MARKUP.sub("\\g<0>\u2060", text))
        yield f"{number}\n{_clock(start, ',')} --> {_clock(end, ',')}\n{plain}\n\n"


def _webvtt(cues: Iterable[Cue]) -> Iterator[str]:
    yield "WEBVTT\n\n"
    for start, end, text in _timed_texts(cues):
        plain = html.escape(text, quote=False).replace("\\", "\\\u2060")  # FFmpeg 5 would take \N for a break
        yield f"{_clock(start, '.')} --> {_clock(end, '.')}\n{plain}\n\n"


def _json(cues: Iterable[Cue]) -> Iterator[str]:
    yield f'{{"version":{VERSION},"cues":['
    for index, cue in enumerate(cues):
        lines = [
            {"polygon": rounded(line.polygon), "score": round(line.score, 4)}
            | ({} if line.confidence is None else {"text": line.text, "confidence": round(line.confidence, 4)})
            for line in cue.lines
        ]
        times = {"start": round(cue.start, 6), "end": round(cue.end, 6)}
        fields = times | {"is_subtitle": cue.is_subtitle, "text": cue.text, "lines": lines, "box": cue.box}
        yield (",\n" if index else "\n") + to_json(fields | {"crop": png_data_url(cue.crop)})
    yield "\n]}\n"


_WRITERS = {".srt": _subrip, ".vtt": _webvtt, ".json": _json}


def writer_for(path: Path) -> Callable[[Iterable[Cue]], Iterator[str]]:
    if path.suffix.lower() not in _WRITERS:
        raise OptionError(f"{path}: the name must end in one of {', '.join(_WRITERS)}, which chooses the format")
    return _WRITERS[path.suffix.lower()]


def write_cues(cues: Iterable[Cue], path: str | os.PathLike[str]) -> int:
    """Write a .srt, .vtt or .json file, and return the number of cues.

    If the video turns out to be damaged, the file is completed before the error is passed on.
    """
    writer, written, damage = writer_for(Path(path)), 0, None
    check_writable(path)

    def until_damage() -> Iterator[Cue]:
        nonlocal written, damage
        try:
            for cue in cues:
                written += 1
                yield cue
        except DamagedVideoError as error:
            damage = error

    with replacing(path) as partial, partial.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(writer(until_damage()))
    if damage:
        raise DamagedVideoError(f"{damage}; {path} has the cues of the rest ({written})")
    return written
