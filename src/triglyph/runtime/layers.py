"""The networks as plain lists of convolutions, which training, export and adaptation all read."""

from typing import NamedTuple

from triglyph.stages.neural import maps

INPUT = "pixels"
PIXEL_CENTRE, PIXEL_SPREAD = 128, 64  # a network sees (pixel - centre) / spread


class Layer(NamedTuple):
    """A convolution and a ReLU, which the last layer lacks. With `skip`, the answer is enlarged and added to it."""

    name: str
    source: str
    inputs: int
    outputs: int
    kernel: tuple[int, int] = (3, 3)
    stride: tuple[int, int] = (1, 1)
    padding: tuple[int, int] = (1, 1)
    skip: str | None = None
    enlargement: tuple[int, int] = (2, 2)


def _halving(name: str, source: str, inputs: int, outputs: int) -> Layer:
    return Layer(name, source, inputs, outputs, stride=(2, 2))


def _pointwise(name: str, source: str, inputs: int, outputs: int, skip: str | None = None) -> Layer:
    return Layer(name, source, inputs, outputs, (1, 1), padding=(0, 0), skip=skip)


LOCATOR = (
    Layer("stem", INPUT, 3, 32, (6, 6), (4, 4)),
    _halving("into8", "stem", 32, 48),
    Layer("down8", "into8", 48, 48),
    _halving("into16", "down8", 48, 80),
    Layer("down16", "into16", 80, 80),
    _halving("into32", "down16", 80, 112),
    Layer("down32", "into32", 112, 112),
    Layer("up32", "down32", 112, 112),
    _pointwise("join16", "up32", 112, 80, skip="down16"),
    Layer("up16", "join16", 80, 80),
    _pointwise("join8", "up16", 80, 48, skip="down8"),
    Layer("up8", "join8", 48, 48),
    _pointwise("join4", "up8", 48, 32, skip="stem"),
    Layer("up4", "join4", 32, 32),
    _pointwise("head", "up4", 32, maps.CHANNELS),
)

_CELL_ROWS = maps.STRIP_ROWS // maps.INSPECTOR_STRIDE
INSPECTOR = (
    Layer("stem", INPUT, 3, 16, (4, 4), (2, 2)),
    _halving("shapes", "stem", 16, 48),
    Layer("columns", "shapes", 48, 64, (_CELL_ROWS, 3), padding=(0, 1)),
    Layer("letters", "columns", 64, 96, (1, 4), (1, 2), (0, 1)),
    Layer("words", "letters", 96, 96, (1, 5), padding=(0, 2)),
    Layer("join", "words", 96, 64, (1, 3), padding=(0, 1), skip="columns", enlargement=(1, 2)),
    Layer("spread", "join", 64, 48, (1, 3), padding=(0, 1), skip="shapes", enlargement=(_CELL_ROWS, 1)),
    Layer("detail", "spread", 48, 32),
    _pointwise("head", "detail", 32, maps.INSPECTOR_CHANNELS),
)
