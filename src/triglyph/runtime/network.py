"""A stored network, with the description that lets it be run, understood and trained."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cached_property, partial

import numpy as np

from triglyph.runtime.layers import Layer, strides


@dataclass(frozen=True, eq=False)
class Network:
    """It answers on a grid of square cells. `channels` names each channel of a cell; a name that is repeated has a
    value for each part of the cell, row by row."""

    layers: tuple[Layer, ...]
    channels: tuple[str, ...]
    graph: bytes = field(repr=False)  # 8-bit ONNX; empty until a recipe has trained it

    def __post_init__(self) -> None:
        if not self.layers or len(self.channels) != self.layers[-1].outputs:
            raise ValueError("a network's channels do not fit its last layer")
        if strides(self.layers)[-1] != (self.cell, self.cell):
            raise ValueError("a network's cells are not square")

    def __getstate__(self) -> dict[str, object]:
        """Without the session, which cannot be pickled."""
        return {it.name: getattr(self, it.name) for it in fields(self)}

    @cached_property
    def cell(self) -> int:
        """The side of a cell, in pixels."""
        return strides(self.layers)[-1][0]

    @cached_property
    def multiple(self) -> int:
        """The sides of its input must be multiples of this."""
        return max(max(pair) for pair in strides(self.layers))

    @cached_property
    def run(self) -> Callable[[np.ndarray], np.ndarray]:
        """From (height, width, 3) uint8 pixels to (rows, columns, channels) bytes, as `answers` describes."""
        from triglyph.runtime import sessions  # slow to import, and a batch's main process only checks the model

        return partial(sessions.run, sessions.open_session(self.graph))

    def find(self, name: str, count: int = 1, *, together: bool = False) -> slice:
        """The `count` channels of a name, which must be evenly spaced, or lie `together`."""
        places = [index for index, it in enumerate(self.channels) if it == name]
        if len(places) == count:
            found = slice(places[0], places[-1] + 1, 1 if together or count == 1 else places[1] - places[0])
            if list(range(len(self.channels))[found]) == places:
                return found
        raise ValueError(f"a network needs {count} channels named {name}, in order")
