import pytest

from triglyph.formats.fields import box_corners
from triglyph.geometry.bands import Band
from triglyph.hiding.patterns import compile_pattern
from triglyph.hiding.transcript import Transcript
from triglyph.reading.letters import Letter


def covered_width(rows, doubt):
    """Of each row, in characters of 10 px. A `|` stands for a space that has this chance."""
    bands, lines = [], []
    for index, row in enumerate(rows):
        spaces = [{" ": 1.0, "|": doubt}.get(before, 0.0) for before in "x" + row]
        places = ((at, it) for at, it in enumerate(row) if it not in " |")
        lines.append([Letter(it, 1.0, at / len(row), (at + 1) / len(row), spaces[at]) for at, it in places])
        bands.append(Band(box_corners(0, 26 * index, 10 * len(row), 26 * index + 18)))
    spans = Transcript(bands, lines, cautious=True).matches(compile_pattern("", r"tk-\w+", cautious=True))
    corners = [span.polygon(0, 0, 0) for span in spans]
    return [round((it[:, 0].max() - it[:, 0].min()) / 10) for it in corners]


@pytest.mark.parametrize("doubt", [0.1, 0.6, 0.9])
def test_an_uncertain_space_does_not_cut_a_key_short(doubt):
    assert covered_width(["token tk-77ab01c9e2|40fd", "31c8aa07d5"], doubt) == [18, 10]


def test_a_certain_space_or_a_word_still_ends_it():
    assert covered_width(["token tk-77ab01c9e2 40fd"], 0) == [13]
    assert covered_width(["token tk-77ab01c9e2|today"], 0.6) == [13]
