"""The ways in which the letters that were read on a page may spell its text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise, product
from typing import NamedTuple

from triglyph.hiding.flow import Flow, chains
from triglyph.hiding.folding import fold
from triglyph.hiding.patterns import WRAP
from triglyph.hiding.seams import is_one_key, is_one_word
from triglyph.reading.letters import CLEAR_SPACE, DOUBTFUL, LIKELY_SPACE, Letter, is_wide, spell

NO_LETTER = -1
_SPACE_CHANCES = (0.003, CLEAR_SPACE, 0.98)  # from every possible space to only the certain ones
_SHORT = 3  # characters; a cell in which numbers wrap holds more
# In line heights:
_WIDEST_LEADING = 2.7  # between the middles of a paragraph's lines, at double spacing
_RAGGED = 1.0  # by which a full line may fall short of the margin: a wide letter


class Spelling(NamedTuple):
    text: str
    owners: tuple[int, ...]  # each character's letter, counted through the page

    def part(self, start: int, stop: int | None = None) -> Spelling:
        return Spelling(self.text[start:stop], self.owners[start:stop])


def joined(parts: Iterable[Spelling | str]) -> Spelling:
    pieces = [Spelling(it, (NO_LETTER,) * len(it)) if isinstance(it, str) else it for it in parts]
    return Spelling("".join(it.text for it in pieces), tuple(owner for it in pieces for owner in it.owners))


def _spelling(first: int, letters: Sequence[Letter], space: float = LIKELY_SPACE, folded: bool = True) -> Spelling:
    text, owners = spell(letters, space)
    pieces = list(map(fold, text)) if folded else list(text)
    places = (NO_LETTER if it == " " else first + at for piece, at in zip(pieces, owners, strict=True) for it in piece)
    return Spelling("".join(pieces), tuple(places))


def line_spellings(lines: Sequence[Sequence[Letter]], *, folded: bool) -> list[Spelling]:
    return [_spelling(first, line, folded=folded) for first, line in _numbered(lines)]


def _numbered(lines: Sequence[Sequence[Letter]]) -> Iterator[tuple[int, Sequence[Letter]]]:
    return zip(accumulate(map(len, lines), initial=0), lines, strict=False)


def spacings(letters: Sequence[Letter]) -> list[str]:
    """A line's folded text, with each choice of spaces."""
    return list({_spelling(0, letters, chance).text for chance in (LIKELY_SPACE, *_SPACE_CHANCES)})


def with_keys_whole(line: Sequence[Letter]) -> Sequence[Letter]:
    """The line without the uncertain spaces in its keys and codes, which would cut a match short."""
    starts = [0, *(at for at, letter in enumerate(line) if at and letter.space > LIKELY_SPACE), len(line)]
    words = ["".join(letter.character for letter in line[first:after]) for first, after in pairwise(starts)]
    gaps = zip(starts[1:], pairwise(words), strict=False)
    false = {at for at, pair in gaps if line[at].space < _SPACE_CHANCES[-1] and is_one_key(*pair)}
    return [it._replace(space=0.0) if at in false else it for at, it in enumerate(line)] if false else line


def second_guesses(lines: Sequence[Sequence[Letter]]) -> Iterator[Spelling]:
    """Each line with other spacings; with each doubtful letter changed in turn; and with all of them changed."""
    yield from (_spelling(first, line, chance) for chance in _SPACE_CHANCES for first, line in _numbered(lines))
    for first, line in _numbered(lines):
        doubtful = [place for place, letter in enumerate(line) if letter.confidence < DOUBTFUL]
        for changed in [{place} for place in doubtful] + [set(doubtful)] * (len(doubtful) > 1):
            other = [it._replace(character=it.runner_up) if at in changed else it for at, it in enumerate(line)]
            yield _spelling(first, other)


def _word_length(characters: Iterable[str]) -> int:
    """How many of them come before a space, or a character that is a word by itself."""
    return next(at for at, it in enumerate([*characters, " "]) if it == " " or is_wide(it))


def _unhyphenated(spelling: Spelling) -> Spelling:
    return spelling.part(0, -1) if re.search(r"\w-$", spelling.text) else spelling


def _rest(index: int, links: dict[int, int], pieces: dict[int, tuple[Spelling, bool]]) -> list[Spelling]:
    """The pieces of a line's broken word on the lines that it leads to."""
    found: dict[int, Spelling] = {}
    goes_on = True
    while goes_on and index in links and links[index] not in found:
        index = links[index]
        found[index], goes_on = pieces[index]
    return list(found.values())


class Wraps:
    """Spellings that run from line to line. `rows` are the folded lines, in the order of `flow`'s."""

    def __init__(self, rows: Sequence[Spelling], flow: Flow) -> None:
        self._rows, self._flow = rows, flow
        is_figure = [len(row.text.replace(" ", "")) <= _SHORT and any(map(str.isdigit, row.text)) for row in rows]

        def linked(successors: dict[int, int]) -> dict[int, int]:
            """A table's column of short figures is not one number, wrapped."""
            pairs = successors.items()
            return {a: b for a, b in pairs if not (is_figure[a] and is_figure[b] and flow.are_stacked(a, b))}

        self._columns = [linked(flow.below), linked(flow.near | flow.wrapped)]
        as_found = dict(pairwise(range(len(rows))))
        orders = (*self._columns, *map(linked, (flow.next_column | flow.below, flow.onward, as_found)))
        self._orders = list(dict.fromkeys(tuple(chain) for successors in orders for chain in chains(successors)))
        self._broken: set[tuple[int, int]] = set()  # pairs of lines that seem to share a word
        self._wrapped: set[tuple[int, int]] = set(flow.near.items())  # or a sentence
        for successors in (flow.below, flow.wrapped):
            above = {after: index for index, after in successors.items()}
            for index, after in successors.items():
                self._judge(index, after, above.get(index, index))

    def _judge(self, index: int, after: int, before: int) -> None:
        start, end, down, _ = self._flow.view(index)
        text, next_text = self._rows[index].text, self._rows[after].text
        if down[after] > _WIDEST_LEADING or not (text and next_text):
            return
        last, first = text[len(text) - _word_length(text[::-1]) :], next_text[: _word_length(next_text)]
        room = end[after] - end[index]
        if room < _RAGGED + (end[after] - start[after]) * (len(first) + 1) / len(next_text):
            self._wrapped.add((index, after))
        # A heading may be wider than the text below it, but a line of one word is more often an entry in a table.
        is_full = room < _RAGGED and (last != text or end[before] - end[index] < _RAGGED)
        if last and first and is_one_word(last, first, is_full=is_full):
            self._broken.add((index, after))

    def likely(self) -> Iterator[Spelling]:
        """Each line with its broken words made whole, and each paragraph. Here a match may grow past its line."""
        for successors in self._columns:
            broken = dict(self._broken & successors.items())
            above = {after: index for index, after in broken.items()}
            starts, ends = self._pieces(above, -1), self._pieces(broken, 1)
            lines = (
                (*_rest(index, above, starts)[::-1], self._rows[index], *_rest(index, broken, ends))
                for index in sorted(broken.keys() | above.keys())
            )
            for parts in dict.fromkeys(lines):  # in a column of figures, every line gives the same
                yield joined(parts)
                yield joined([*map(_unhyphenated, parts[:-1]), parts[-1]])
            for chain in chains(dict(self._wrapped & successors.items())):
                yield self._join(chain, [self._seam(*pair, WRAP, False) for pair in pairwise(chain)])

    def possible(self) -> Iterator[Spelling]:
        """Every order that the lines may be read in, with and without spaces and hyphens at their ends."""
        for chain in self._orders:
            guessed = [self._seam(*pair, " ", True) for pair in pairwise(chain)]
            yield self._join(chain, [" "] * len(guessed))
            for seams, has_hyphens in product((guessed, [""] * len(guessed)), (True, False)):
                yield self._join(chain, seams, has_hyphens)

    def spaced(self) -> Iterator[Spelling]:
        """Every order, once."""
        return (self._join(chain, [WRAP] * (len(chain) - 1)) for chain in self._orders)

    def _pieces(self, links: dict[int, int], way: int) -> dict[int, tuple[Spelling, bool]]:
        """The first word of each line that is linked to, or if `way` is -1 its last; and whether it may go on."""
        pieces = {}
        for index in links.values():
            row = self._rows[index]
            length = _word_length(row.text[::way])
            piece = row.part(0, length) if way > 0 else row.part(len(row.text) - length)
            pieces[index] = piece, length == len(row.text) and self._fills_its_line(index, links)
        return pieces

    def _fills_its_line(self, index: int, links: dict[int, int]) -> bool:
        """A word that goes on to a third line fills the second."""
        end = self._flow.view(index).end
        neighbours = [other for other, after in links.items() if after == index] + [links.get(index, index)]
        return bool(end[neighbours].max() - end[index] < 2 * _RAGGED)

    def _seam(self, index: int, after: int, space: str, mends_words: bool) -> str:
        ends = self._rows[index].text[-1:] + self._rows[after].text[:1]
        return "" if all(map(is_wide, ends)) or (mends_words and (index, after) in self._broken) else space

    def _join(self, chain: Sequence[int], seams: Sequence[str], has_hyphens: bool = True) -> Spelling:
        rows = [self._rows[index] if has_hyphens else _unhyphenated(self._rows[index]) for index in chain]
        return joined(part for pair in zip(rows, [*seams, ""], strict=True) for part in pair)
