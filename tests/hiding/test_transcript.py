import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from triglyph.geometry.bands import Band
from triglyph.hiding.patterns import compile_pattern
from triglyph.hiding.ready import READY_PATTERNS
from triglyph.hiding.transcript import Transcript
from triglyph.reading.letters import Letter

SPACES = {" ": 1.0, "^": 0.7, "~": 0.01}  # certain, read but doubtful, and not read but possible
ADDRESS, KEY = r"\S+@\S+", r"sk-\w+"


def letters(cell):
    """`[O0]` is an O that might be a 0."""
    found = re.findall(r"([ ^~]?)(?:\[(.)(.)\]|(.))", cell)
    return [
        Letter(sure or first, 1 if sure else 0.7, at / len(found), (at + 1) / len(found), SPACES.get(gap, 0), second)
        for at, (gap, first, second, sure) in enumerate(found)
    ]


def hidden(pattern, rows, cautious=True, angle=0.0):
    """Rows are set in a monospaced font, and two spaces part their lines. The page is then turned."""
    bands, lines, turn = [], [], np.exp(1j * np.radians(angle))
    for number, row in enumerate(rows):
        for cell in re.finditer(r"\S+( \S+)*", row):
            left, right, top = 10 * cell.start(), 10 * cell.end(), 26j * number
            corners, line = turn * (np.array([left, right, right + 18j, left + 18j]) + top), letters(cell[0])
            if turn.real < 0:  # the detector's polygons never run leftwards
                corners, line = np.roll(corners, 2), [it._replace(start=1 - it.start, stop=1 - it.stop) for it in line]
            bands.append(Band(np.stack([corners.real, corners.imag], axis=1)))
            lines.append(line)
    spans = Transcript(bands, lines, cautious=cautious).matches(compile_pattern("", pattern, cautious=cautious))
    return [
        "".join(it.character for it in lines[bands.index(band)] if start < (it.start + it.stop) / 2 < stop)
        for band, start, stop, _ in spans
    ]


@pytest.mark.parametrize(
    ("pattern", "rows", "surely", "cautiously"),
    [
        (r"\S+@\S+", ["to a@b.c or d@e.fr", "and so on"], ["a@b.c", "d@e.fr"], None),
        ("b", ["abc d"], ["abc"], None),
        ("x*", ["abc"], [], None),
        ("Name:.*", ["Name: Ann", "Town"], ["Name:Ann"], None),
        ("欢迎", ["北京欢迎你"], ["欢迎"], None),
        ("a@b", ["a＠b c"], ["a＠b"], None),
        ("：", ["名：李"], ["："], None),
        (r"\S+@\S+\.org", ["to a@b.^org"], [], ["a@b.org"]),
        ("Office", ["State Ofice Tower"], [], ["Ofice"]),
        ("BCKX", ["ref ВСКХ or"], [], ["ВСКХ"]),
        ("Martin", ["Mr Martm said"], [], ["Martm"]),
        ("44711", ["room 4471 or"], [], []),
        ("Ann Lee", ["Dr Ann~Lee"], [], ["AnnLee"]),
        (r"\d{4}", ["pin 1[O0]2[l1] [cC]at"], [], ["1O2l"]),
        (r"(\d{4} ){2}\d{4}", ["card 1111", "2222", "3333 end"], [], ["1111", "2222", "3333"]),
        (r"a@example\.org", ["to a@exam", "", "ple.org now"], [], ["a@exam", "ple.org"]),
    ],
)
def test_what_a_pattern_hides(pattern, rows, surely, cautiously):
    assert hidden(pattern, rows, False) == surely
    assert hidden(pattern, rows, True) == (cautiously or surely)


WRAPS = [
    (ADDRESS, ["Send it to jo.doe@example-", "clinic.org by Friday"], ["jo.doe@example-", "clinic.org"]),
    (ADDRESS, ["to jo@exam", "ple.org by next Friday"], ["jo@exam", "ple.org"]),
    (ADDRESS, ["Send it to jo@example.co", "m now"], ["jo@example.co", "m"]),
    (ADDRESS, ["Send it to jo@example.", "org now"], ["jo@example.", "org"]),
    (ADDRESS, ["to jo.", "doe@example.org now"], ["jo.", "doe@example.org"]),
    (ADDRESS, ["Please send it all to jo", "anne@example.org now"], ["jo", "anne@example.org"]),
    (ADDRESS, ["to jo", "@example.org now"], ["jo", "@example.org"]),
    (
        KEY,
        ["KEY sk-4f9a8b7", "9d8e7f6a5b4c3d", "77aa01bc99ef21", "beef in it", "and so"],
        ["sk-4f9a8b7", "9d8e7f6a5b4c3d", "77aa01bc99ef21", "beef"],
    ),
    (KEY, ["KEY sk-4f9a8b7    Ward 7", "9d8e7f            Bed 12", "and so on"], ["sk-4f9a8b7", "9d8e7f"]),
    ("John Smith", ["It is John    Ward 7", "Smith of X    Bed 12"], ["John", "Smith"]),
    ("John Smith", ["Ward 7    It is John    3", "Bed 12    Smith of X    4"], ["John", "Smith"]),
    ("John Smith", ["Ward 7  is John  3", "Bed 12  Smith X  4"], ["John", "Smith"]),
    ("John Smith", ["Name        John", "Smith"], ["John", "Smith"]),
    ("John Smith", ["We saw      Smith at", "a man,      the door", "one John    of it"], ["Smith", "John"]),
    ("Richardson", ["Dear Mr Rich-   one", "ardson, we      two"], ["Rich-", "ardson,"]),
    ("Ann Smith-Jones", ["to Ann", "Smith-", "Jones at"], ["Ann", "Smith-", "Jones"]),
    (r"\d{4}( \d{4})+", ["card 1111 2222 3333", "4444 is mine"], ["111122223333", "4444"]),
    ("山田太郎", ["患者は山田    七号", "太郎です      三番"], ["山田", "太郎"]),
    ("דוד לוי", ["7 רדח    דוד אוה", "2 הטמ      הפ יול"], ["דוד", "יול"]),
]


@pytest.mark.parametrize(("pattern", "rows", "expected"), WRAPS)
@pytest.mark.parametrize("angle", [0, 90, 180, 270, 4, 173])
def test_a_match_that_wraps_is_hidden_whole_however_the_page_lies(pattern, rows, expected, angle):
    assert hidden(pattern, rows, angle=angle) == expected


@pytest.mark.parametrize(
    ("pattern", "rows", "expected"),
    [
        (ADDRESS, ["Please write to jo@example.org", "and we answer"], ["jo@example.org"]),
        (ADDRESS, ["Please write to jo@example.org.", "We answer"], ["jo@example.org."]),
        (ADDRESS, ["Mail: jo@example.org", "555-0134"], ["jo@example.org"]),
        (ADDRESS, ["Please write to us here:", "jo@example.org"], ["jo@example.org"]),
        (ADDRESS, ["Jo Doe", "jo@example.org", "Leeds"], ["jo@example.org"]),
        (KEY, ["Your key is sk-4f9a8b7", "Keep it safe"], ["sk-4f9a8b7"]),
        (KEY, ["Use sk-4f9a8b7", "and then keep it very safe"], ["sk-4f9a8b7"]),
        (KEY, ["Use sk-4f9a8b7", "", "", "9d8e7f"], ["sk-4f9a8b7"]),
        (KEY, ["Use sk-4f9a8b7", "                  9d8e7f"], ["sk-4f9a8b7"]),
        ("Smith", ["We saw one Mr Smith", "at the door"], ["Smith"]),
    ],
)
@given(angle=st.floats(0, 360))
def test_the_line_beside_a_whole_match_stays(pattern, rows, expected, angle):
    assert hidden(pattern, rows, angle=angle) == expected


@pytest.mark.parametrize(
    ("pattern", "word"),
    [
        ("Jose\u0301", "José"),
        ("José", "Jose\u0301"),
        ("Zoë", "Zoe"),
        ("Zoe", "Zoë"),
        ("Łøß", "Loss"),
        ("1–2", "1-2"),
        ("1-2", "1−2"),
        ("O’N", "O'N"),
        ('"a"', "“a”"),
        ("a\u00a0b", "a b"),
        ("a  b", "a b"),
        (re.escape("é  b"), "e b"),
        ("ﬁ\u200bn", "fin"),
        (r"\xe9\u2013\N{EM DASH}e\u0301", "e--e"),
        ("Z[éè]+[–—][’]", "Zee-'"),
        ("Z[à-ÿ]{2}$", "Zoe"),
        (re.compile("ZÉ [–] (?P<é> É ) (?P=é)  # it's [so", re.IGNORECASE | re.VERBOSE), "ze-ee"),
        ("(?<=é)ß", "ess"),
    ],
)
def test_forms_accents_dashes_quotes_and_spaces_do_not_matter(pattern, word):
    assert hidden(pattern, [f"to {word}"]) == [word.replace(" ", "")]


@pytest.mark.parametrize(
    ("pattern", "row", "is_hidden"),
    [
        ("Olson", "0ls0n", True),
        ("83641919", "8364 19l9", True),
        (r"(?i)\bann\s+miller\b", "Ann Mller", True),
        ("Roberts", "Ro[ha]er[fr]s", True),
        ("Roberts", "Robents [cC]", True),
        ("Roberts", "oberts", True),
        ("Turner", "Tumcr", True),
        ("Adams", "Aclarns", True),
        ("Roberts", "Robents    [cC]", True),
        ("Roberts", "Robents", False),
        ("83641919", "83641918 [cC]", False),
        ("ann.lee@example.org", "bob.lee@example.org [cC]", False),
        ("there", "bathe relic", False),
        ("secret", "SECRET", False),
    ],
)
def test_a_misreading_is_hidden_and_another_word_is_not(pattern, row, is_hidden):
    assert bool(hidden(pattern, [row])) == is_hidden and not hidden(pattern, [row], cautious=False)


@pytest.mark.parametrize(
    ("name", "secrets"),
    [
        ("email", ["jo.doe+x@mail.example.org", "jo @example. org", "jo©example.org"]),
        ("phone", ["+44 20 7946 0958", "(212) 555-O134", "555.0134", "06 12 34 56 78"]),
        ("card", ["4111 1111 1111 1111", "4111-11l1-1111-1111", "378282246310005"]),
        ("iban", ["GB82 WEST 1234 5698 7654 32", "DE89370400440532013OOO"]),
        ("url", ["https://example.org/a?b=c", "www.example.de", "example.com/x", "http: //example.de"]),
    ],
)
def test_ready_patterns(name, secrets):
    for secret in secrets:
        assert hidden(READY_PATTERNS[name], [f"see {secret} now"]) == [secret.replace(" ", "")]
        for cut in range(2, len(secret) - 1):
            rows = [f"Here is the one that you asked for, {secret[:cut]}".strip(), f"{secret[cut:]} now".strip()]
            assert secret.replace(" ", "") in "".join(hidden(READY_PATTERNS[name], rows)), rows
    assert not hidden(READY_PATTERNS[name], ["On 2024-03-15 or 15/03/2024, BOSS sold 1,250.00 kg.", "See notes.txt"])


@given(st.lists(st.sampled_from([*"ab-. |()*+?^$[]", r"\w", r"\b", r"\-", "(?:", "(?=", "{1,2}", "[^a]", "[a-]"])))
def test_folding_leaves_a_plain_pattern_as_it_was(pieces):
    source = re.sub(r"([\[| -])\1+", r"\1", "a" + "".join(pieces))
    try:
        pattern = compile_pattern("", source, cautious=True)
    except ValueError:
        return
    text = "a ab-b.a aab a-a]b"
    assert [it.span() for it in pattern.folded.finditer(text)] == [it.span() for it in re.finditer(source, text)]


@pytest.mark.parametrize("angle", [0, 90, 180])
def test_a_column_of_short_figures_is_no_number_but_a_row_of_them_may_be(angle):
    contents = [
        "Contents of the book",
        "3.1  Tides     12",
        "3.2  Winds     104",
        "3.3  Shoals    117",
        "3.4  Ports     120",
    ]
    assert hidden(READY_PATTERNS["phone"], contents, angle=angle) == []
    boxes = ["Telephone number", "5  5  5  0  1  3  4"]
    assert "".join(hidden(READY_PATTERNS["phone"], boxes, angle=angle)) == "5550134"
