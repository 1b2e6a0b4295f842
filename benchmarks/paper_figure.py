"""The paper's figures 1 and 2 in one: what each trainer accepts, side by side. `paper_table` draws it."""

from collections.abc import Mapping, Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from training.paper import Picture
from triglyph.adaptation.strip_targets import NO, YES
from triglyph.geometry.groups import group_bounds

PANEL, TITLE_HEIGHT, ROWS = (480, 360), 32, 5
COLOURS = {(YES, True): "lime", (NO, True): "red", (YES, False): "deepskyblue"}  # by label, and whether accepted
KEY = "green right, red false, blue missed"


def _panel(picture: Picture, accepted: np.ndarray) -> Image.Image:
    panel = ImageOps.contain(Image.fromarray(picture.trace.image // 3 * 2), PANEL)
    row, start, stop, owner = picture.trace.candidates.components.runs
    boxes = group_bounds(owner, np.column_stack([start, row, stop, row + 1]), len(accepted))
    pen, zoom = ImageDraw.Draw(panel), panel.width / picture.truth.shape[1]
    for box, label, is_accepted in zip(boxes, picture.blob_labels, accepted, strict=True):
        if colour := COLOURS.get((label, is_accepted)):
            pen.rectangle((box * zoom).tolist(), outline=colour, width=2)
    return panel


def draw_comparison(pictures: Sequence[Picture], accepted: Mapping[str, Sequence[np.ndarray]]) -> Image.Image:
    """A column for each trainer's accepted blobs, and a row for each of the pictures that they differ on most."""
    disputes = [
        np.sum(np.any(flags, axis=0) != np.all(flags, axis=0)) for flags in zip(*accepted.values(), strict=True)
    ]
    shown, (width, height) = np.argsort(disputes, kind="stable")[::-1][:ROWS], PANEL
    sheet = Image.new("RGB", (len(accepted) * width, TITLE_HEIGHT + len(shown) * height), "white")
    for column, (trainer, flags) in enumerate(accepted.items()):
        ImageDraw.Draw(sheet).text((column * width + 6, 6), f"{trainer} ({KEY})", "black", ImageFont.load_default(18))
        for row, index in enumerate(shown):
            sheet.paste(_panel(pictures[index], flags[index]), (column * width, TITLE_HEIGHT + row * height))
    return sheet
