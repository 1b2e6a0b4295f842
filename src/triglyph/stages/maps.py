"""What the locator network's output channels mean.

It answers on a grid of 4 px cells. The core and ink maps have four channels each, one for each quarter of a cell.
A line's core is the middle half of its band, so the cores of close rows stay apart.
"""

COARSE_STRIDE, FINE_STRIDE = 4, 2
CORE_HALF_HEIGHT = 0.25  # in text heights
CORE_TRIM = 0.25  # how far the core stops short of a line's end, in text heights
REFERENCE_HEIGHT = 24.0  # px

CORE, INK = 0, 4  # first channels; logits
LOG_HEIGHT, COS_DOUBLE, SIN_DOUBLE = 8, 9, 10  # twice the angle, because a line has no front
CHANNELS = 11
GEOMETRY_GAIN = 3.0  # spreads the geometry over the 8-bit range that it shares with the logits
