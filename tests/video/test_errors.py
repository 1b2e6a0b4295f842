import math

import numpy as np
import pytest

from triglyph.errors import ImageError, OptionError, OutputError
from triglyph.result import Line
from triglyph.video import Cue, find_cues, write_cues


@pytest.mark.parametrize(
    "options",
    [
        *({"threshold": value} for value in (2, math.nan, "high")),
        *({"shortest": value} for value in (0, math.inf, None)),
        *(
            {"region": value}
            for value in ((), (1, 2, 3), (9, 0, 3, 5), (0, 0, math.nan, 5), "top", 7, [(0, 0, 5, 5)] * 4)
        ),
    ],
)
def test_a_bad_option_is_named_before_the_file_is_opened(options):
    with pytest.raises(OptionError, match=next(iter(options))):
        next(find_cues("missing.mp4", **options))


@pytest.mark.parametrize("source", ["missing.mp4", None, b"video"])
def test_a_bad_source(source):
    with pytest.raises(ImageError):
        next(find_cues(source))


def test_a_bad_output(tmp_path):
    square = np.zeros((4, 2))
    unread = Cue(0, 1, (Line(square, 1.0, square[None], (square,), (0,)),), (0, 0, 1, 1), np.zeros((1, 1, 3)))
    (tmp_path / "folder.srt").mkdir()
    (tmp_path / "file").touch()
    for name, kind in {
        "a.txt": OptionError,
        "a.srt": OptionError,
        "folder.srt": OutputError,
        "file/a.srt": OutputError,
    }.items():
        with pytest.raises(kind):
            write_cues([unread], tmp_path / name)
