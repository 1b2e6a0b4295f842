"""Keep a long document's records on disk until their turn comes."""

import json
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from itertools import chain

_MOST_IN_MEMORY = 1_000_000  # characters


class Spool:
    """Records in a nameless temporary file."""

    def __init__(self, records: Iterable[str]) -> None:
        self._file = tempfile.TemporaryFile("w+", encoding="ascii")  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._file.writelines(json.dumps(record) + "\n" for record in records)

    def __iter__(self) -> Iterator[str]:
        self._file.seek(0)
        for row in self._file:
            yield json.loads(row)

    def __reduce__(self) -> tuple[type[list], tuple[list[str]]]:
        return list, (list(self),)  # from a worker that did the whole file


def spooled(records: Iterable[str]) -> list[str] | Spool:
    """A list, unless they are long."""
    held, length, records = [], 0, iter(records)
    for record in records:
        held.append(record)
        length += len(record)
        if length > _MOST_IN_MEMORY:
            return Spool(chain(held, records))
    return held
