"""In how many frames of `dev/subtitles` one line holds the whole subtitle.

The set has transcripts but no boxes, so the boxes are model-labelled: PP-OCRv6 small's, along the lowest row.
"""

import numpy as np
import shapely

from benchmarks.report import parser_for, print_table
from benchmarks.rival import Rival
from training.teacher import find_boxes, open_teacher
from triglyph import Detector
from triglyph.formats.images import read_image


def character_places(boxes: list[dict], shape: tuple[int, ...], count: int) -> np.ndarray:
    """Points along the subtitle, from the middle of its first character to that of its last."""
    bounds = np.array([[*np.min(box["points"], axis=0), *np.max(box["points"], axis=0)] for box in boxes])
    low = bounds[bounds[:, 1] > 0.75 * shape[0]]
    _, top, _, bottom = low[np.argmin(np.abs(low[:, 0] + low[:, 2] - shape[1]))]
    row = low[(np.abs(low[:, 1] - top) < 0.3 * (bottom - top)) & (np.abs(low[:, 3] - bottom) < 0.3 * (bottom - top))]
    inset = (bottom - top) / 2
    return shapely.points(np.linspace(row[:, 0].min() + inset, row[:, 2].max() - inset, count), (top + bottom) / 2)


def main() -> None:
    options = parser_for(__doc__, rival=True).parse_args()
    folder, teacher, detector, rival = options.data / "dev/subtitles", open_teacher(), Detector(), Rival(options.rival)
    rows = [row.split("\t") for row in (folder / "transcripts.tsv").read_text("utf-8").splitlines()]
    whole = np.zeros(2, int)
    for name, transcript in rows:
        image = read_image(folder / name)
        places = character_places(find_boxes(teacher, image[..., ::-1]), image.shape, len(transcript))
        for index, polygons in enumerate(
            ([line.polygon for line in detector.detect(image).lines], rival.detect(image))
        ):
            whole[index] += any(shapely.intersects(shapely.Polygon(polygon), places).all() for polygon in polygons)
    print_table(["", "Triglyph", "Rival"], [[f"Whole subtitles, of {len(rows)}", *whole]])


if __name__ == "__main__":
    main()
