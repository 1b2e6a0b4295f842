"""Name the outputs of the files in one folder so that no two share a name, even on a disk that ignores case."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence

_PAGE_ENDING = re.compile(r"-p\d{4,}$")


def page_stem(stem: str, page: int) -> str:
    return f"{stem}-p{page:04}"


def unique_stems(names: Sequence[str]) -> Iterator[str]:
    """Each name without its suffix, or with it where that is needed: `a.jpg` and `a.png` keep theirs."""
    claims = Counter(_folded(form) for name in names for form in {name, _stem(name)})
    taken: set[str] = set()

    def could_be_a_page(stem: str) -> bool:
        document, endings = _PAGE_ENDING.subn("", _folded(stem))
        return bool(endings) and document in claims

    for name in names:
        stem = _stem(name)
        if claims[_folded(stem)] > 1 or could_be_a_page(stem):
            stem, copies = name, 1
            while _folded(stem) in taken or could_be_a_page(stem) or (copies > 1 and _folded(stem) in claims):
                copies += 1
                stem = f"{name}~{copies}"
            taken.add(_folded(stem))
            claims[_folded(stem)] += 1
        yield stem


def _stem(name: str) -> str:
    return name.rpartition(".")[0] or name


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name.casefold())
