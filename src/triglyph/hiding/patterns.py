"""What to match: a regular expression, with its twin for folded text."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from triglyph.errors import OptionError
from triglyph.hiding.folding import fold, foldable

WRAP = "\n"  # stands for the space at which a line was wrapped: a pattern's spaces match it, but its dots do not
UNKNOWN = "\ue000"  # stands for a character that could not be read; it is for private use, so no reader gives it

_TOKENS = r"""
    (?P<members> \[ \^?+ \]?+ (?: \\. | [^]\\] )* \] )
  | (?P<repeat> [*+?] | \{ (?: \d+ | \d*,\d* ) \} )
  | (?P<escape> \\ (?: x\w{2} | u\w{4} | U\w{8} | N\{[^}]*\} | 0[0-7]{0,2} | [0-7]{3} | [tnrfv] ) )
  | (?P<syntax> \\ (?: \d\d? | [a-zA-Z] ) |
      \(\? (?: P<\w+> | P=\w+\) | \#[^)]*\) | \(\w+\) | <?[=!] | > | [-a-zA-Z]*[:)] ) | [().|^$] )
  | (?P<literal> \\?. )
"""
_IGNORED_IF_VERBOSE = r"(?P<ignored> [ \t-\r]+ | \#[^\n]* ) |"
_SHORTHANDS = re.compile(r"(\\[^dDsSwW])|\\.", re.DOTALL)
_LOOKAROUNDS, _ANCHORS = ("(?=", "(?!", "(?<=", "(?<!"), ("^", "$", r"\A", r"\Z", r"\z", r"\b", r"\B")
_REFERS_OR_COMMITS = re.compile(r"\\\d|\(\?(P=|\(|>)")  # back references, conditions and atomic groups


class Pattern(NamedTuple):
    name: str  # for a report, so never the expression: that may be the secret
    exact: re.Pattern[str]
    folded: re.Pattern[str]
    loose: re.Pattern[str]  # for folded text with `UNKNOWN` in it: it matches wherever `folded` might
    literals: tuple[str, ...]  # the stretches of folded text that it spells out


def compile_pattern(name: str, given: str | re.Pattern[str], *, cautious: bool) -> Pattern:
    """`cautious` folds character classes too, so that `[é]` matches every e."""
    if not isinstance(given.pattern if isinstance(given, re.Pattern) else given, str):
        raise OptionError(
            f"a pattern is a string or a regular expression compiled from one, not {type(given).__name__}"
        )
    try:
        exact = re.compile(given)
    except (re.error, OverflowError, RecursionError) as error:
        raise OptionError(f"the pattern is not a regular expression: {error}") from error
    if not exact.pattern:
        raise OptionError("the pattern to match is empty")
    tokens = list(_tokens(exact))
    sources = [_folded_source(kind, text, exact.flags, cautious) for kind, text in tokens]
    try:
        folded = re.compile("".join(sources), exact.flags)
    except re.error:  # a look-behind's branches are no longer of one length
        folded = exact
    return Pattern(name, exact, folded, re.compile(_loose_source(tokens, sources), exact.flags), _literals(tokens))


def _tokens(pattern: re.Pattern[str]) -> Iterator[tuple[str, str]]:
    """Each piece's kind and text. That of a literal is what it folds to."""
    is_verbose = bool(pattern.flags & re.VERBOSE or re.search(r"\(\?[a-z]*x[-a-z]*:", pattern.pattern))
    grammar = _IGNORED_IF_VERBOSE * is_verbose + _TOKENS
    source = unicodedata.normalize("NFC", pattern.pattern)
    if not is_verbose:
        source = re.sub(r"(\\?\s){2,}", " ", source)  # a line as read has single spaces
    for token in re.finditer(grammar, source, re.VERBOSE | re.DOTALL):
        kind, text = token.lastgroup or "", token[0]
        if kind == "escape":
            yield "literal", fold(text.encode().decode("unicode_escape"))
        elif kind != "ignored":
            yield kind, fold(text[-1]) if kind == "literal" else text


def _folded_source(kind: str, text: str, flags: int, cautious: bool) -> str:
    if kind == "literal":
        return r"\s" if text == " " else re.escape(text) if len(text) == 1 else f"(?:{re.escape(text)})"
    if kind != "members" or text.startswith("[^") or not cautious:
        return text
    named = re.compile(_SHORTHANDS.sub(lambda it: it[1] or r"\0", text), flags)
    more = fold("".join(named.findall(foldable()))) + WRAP * bool(named.match(" "))
    return f"(?:{text}|(?!{text})[{re.escape(''.join(sorted(set(more))))}])" if more else text


def _loose_source(tokens: list[tuple[str, str]], folded: list[str]) -> str:
    """An unknown character may be any, or none. What depends on a match's surroundings is taken to hold."""
    pieces, was_repeat = [], False
    for (kind, text), source in zip(tokens, folded, strict=True):
        if (kind == "syntax" and _REFERS_OR_COMMITS.match(text)) or (was_repeat and (kind, text) == ("repeat", "+")):
            return ""  # these cannot be loosened, so anything may match
        was_repeat = kind == "repeat"
        if kind == "syntax" and text in _LOOKAROUNDS + _ANCHORS:
            pieces.append("(?:|" if text in _LOOKAROUNDS else "(?:)")
        elif was_repeat or (kind == "syntax" and text[0] in "(|)"):
            pieces.append(source)
        else:
            pieces.append(f"(?:{UNKNOWN}*(?:(?!{UNKNOWN}){source}|{UNKNOWN}))")
    return "".join(pieces)


def _literals(tokens: list[tuple[str, str]]) -> tuple[str, ...]:
    def spelled(token: tuple[str, str], after: tuple[str, str]) -> str | None:
        if token[1] in (" ", r"\s"):
            return " "
        return token[1] if token[0] == "literal" and after[0] != "repeat" else None

    once = [it for before, it in pairwise([("", ""), *tokens]) if not (it[0] == "repeat" and before[1] in (" ", r"\s"))]
    characters = [spelled(*pair) for pair in pairwise([*once, ("", "")])]
    runs = ("".join(filter(None, run)) for _, run in groupby(characters, lambda it: it is None))
    return tuple(dict.fromkeys(filter(None, (" ".join(run.split()) for run in runs))))
