"""The default model's two networks before training: their layers, channels and scales."""

from triglyph.runtime.layers import INPUT, Layer, halving, pointwise
from triglyph.stages.neural.networks import Inspector, Locator, Verdicts

LOCATOR = Locator(
    layers=(
        Layer("stem", INPUT, 3, 32, (6, 6), (4, 4)),
        halving("into8", "stem", 32, 48),
        Layer("down8", "into8", 48, 48),
        halving("into16", "down8", 48, 80),
        Layer("down16", "into16", 80, 80),
        halving("into32", "down16", 80, 112),
        Layer("down32", "into32", 112, 112),
        Layer("up32", "down32", 112, 112),
        pointwise("join16", "up32", 112, 80, skip="down16"),
        Layer("up16", "join16", 80, 80),
        pointwise("join8", "up16", 80, 48, skip="down8"),
        Layer("up8", "join8", 48, 48),
        pointwise("join4", "up8", 48, 32, skip="stem"),
        Layer("up4", "join4", 32, 32),
        pointwise("head", "up4", 32, 7),
    ),
    channels=(*("core",) * 4, "log_height", "cos_double", "sin_double"),
    graph=b"",
    usual_pixels=640 * 480,
    smallest_scale=0.625,  # 12 px text stays legible
    smallest_text=7.0,
    tallest_text=128,
    shortest_coarse_text=15,
    reference_height=24.0,
    geometry_gain=3.0,
    longest_gap=0.6,
    widest_join=0.0,
)

_STRIP_ROWS, _CELL = 24, 4
_CELL_ROWS = _STRIP_ROWS // _CELL
INSPECTOR = Inspector(
    layers=(
        Layer("stem", INPUT, 3, 16, (4, 4), (2, 2)),
        halving("shapes", "stem", 16, 48),
        Layer("columns", "shapes", 48, 64, (_CELL_ROWS, 3), padding=(0, 1)),
        Layer("letters", "columns", 64, 96, (1, 4), (1, 2), (0, 1)),
        Layer("words", "letters", 96, 96, (1, 5), padding=(0, 2)),
        Layer("join", "words", 96, 64, (1, 3), padding=(0, 1), skip="columns", enlargement=(1, 2)),
        Layer("rows", "join", 64, 48, (1, 3), padding=(0, 1), skip="shapes", enlargement=(_CELL_ROWS, 1)),
        Layer("detail", "rows", 48, 32),
        pointwise("head", "detail", 32, 32),
    ),
    channels=("ink",) * _CELL**2 + Verdicts._fields * _CELL,
    graph=b"",
    strip_rows=_STRIP_ROWS,
    band_rows=16,
    verdict_row=3,
)
