import re

import numpy as np
import pytest

from triglyph.geometry.bands import Band
from triglyph.hiding.spans import matching_spans
from triglyph.reading.letters import Letter

SPACES = {" ": 1.0, "^": 0.7, "_": 0.01}  # certain, read but doubtful, and not read but possible


def letters(row):
    """`[O0]` is an O that might be a 0."""
    found = re.findall(r"([ ^_]?)(?:\[(.)(.)\]|(.))", row)
    return [
        Letter(sure or first, 1 if sure else 0.7, at / len(found), (at + 1) / len(found), SPACES.get(gap, 0), second)
        for at, (gap, first, second, sure) in enumerate(found)
    ]


def hidden(pattern, rows, cautious):
    lines = list(map(letters, rows))
    bands = [Band(np.array([[0, 0], [9, 0], [9, 1], [0, 1]])) for _ in rows]
    return [
        "".join(it.character for it in lines[bands.index(band)] if start <= it.start and it.stop <= stop)
        for band, start, stop in matching_spans(bands, lines, [re.compile(pattern)], cautious=cautious)
    ]


@pytest.mark.parametrize(
    ("pattern", "rows", "surely", "cautiously"),
    [
        (r"\S+@\S+", ["to a@b.c or d@e.f", "and so on"], ["a@b.c", "d@e.f"], None),
        ("b", ["abc d"], ["abc"], None),
        ("x*", ["abc"], [], None),
        ("Name:.*", ["Name: Ann", "Town"], ["Name:Ann"], None),
        ("欢迎", ["北京欢迎你"], ["欢迎"], None),
        ("a@b", ["a＠b c"], ["a＠b"], None),
        ("：", ["名：李"], ["："], None),
        (r"\S+@\S+\.org", ["to a@b.^org"], [], ["a@b.org"]),
        ("Ann Lee", ["Dr Ann_Lee"], [], ["AnnLee"]),
        (r"\d{4}", ["pin 1[O0]2[l1] [cC]at"], [], ["1O2l"]),
        (r"(\d{4} ){2}\d{4}", ["card 1111", "2222", "3333 end"], [], ["1111", "2222", "3333"]),
        (r"a@example\.org", ["to a@exam", "", "ple.org now"], [], ["a@exam", "ple.org"]),
    ],
)
def test_what_a_pattern_hides(pattern, rows, surely, cautiously):
    assert hidden(pattern, rows, False) == surely
    assert hidden(pattern, rows, True) == (cautiously or surely)
