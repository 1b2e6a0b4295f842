"""What noise, halftones and checkerboards cost, against photos of the same size."""

import cv2
import numpy as np

from benchmarks.large import best_time
from benchmarks.report import parser_for, print_table
from triglyph import Detector
from triglyph.formats.images import read_image

WIDTH, HEIGHT = 1024, 768


def patterns() -> dict[str, np.ndarray]:
    rng, (y, x) = np.random.default_rng(0), np.indices((HEIGHT, WIDTH))
    shapes = {f"Checkerboard, {side} px": (x // side + y // side) % 2 for side in (1, 4, 12, 40)}
    shapes |= {
        f"Halftone, {size} px": np.sin((x + y) * 4.4 / size) + np.sin((x - y) * 4.4 / size) > 4 * x / WIDTH - 2
        for size in (5, 12)
    }
    shapes |= {
        f"Blotches, {size} px": cv2.GaussianBlur(rng.normal(size=x.shape), (0, 0), size) > 0 for size in (1, 2, 4)
    }
    pictures = {name: np.dstack([shape.astype(np.uint8) * 255] * 3) for name, shape in shapes.items()}
    return pictures | {"Colour noise": rng.integers(0, 256, (HEIGHT, WIDTH, 3), np.uint8)}


def main() -> None:
    data, detector, rows = parser_for(__doc__).parse_args().data, Detector(), []
    photos = [read_image(path) for path in sorted((data / "dev/bilingual/images").iterdir())[:20]]
    usual = np.mean([best_time(detector.detect, cv2.resize(photo, (WIDTH, HEIGHT)))[0] for photo in photos])
    for name, image in patterns().items():
        milliseconds, result = best_time(detector.detect, image)
        rows.append([name, milliseconds / usual, len(result.lines)])
    print_table(["", "Time, in photos", "Lines"], rows)


if __name__ == "__main__":
    main()
