"""RapidOCR on the sets of `benchmarks.reading`, scored in the same way."""

from pathlib import Path

import numpy as np

from benchmarks.reading import SETS, words_read
from benchmarks.reading_speed import rapidocr_with
from benchmarks.report import parser_for, print_table
from triglyph.formats.labels import read_set


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("detector", type=Path, help="a PP-OCR detector, as ONNX")
    parser.add_argument("recogniser", type=Path, help="its recogniser, with the dictionary beside it as .txt")
    options = parser.parse_args()
    engine = rapidocr_with(options.detector, options.recogniser)

    def share_read(name: str) -> float:
        verdicts = []
        for image in read_set(options.data / "dev" / name):
            found = engine(image.path)
            verdicts += words_read(image.regions, list(zip(found.boxes, found.txts, strict=True)) if len(found) else [])
        return 100 * float(np.mean(verdicts))

    print_table(("Set", "Read, %"), ([name, share_read(name)] for name in SETS))


if __name__ == "__main__":
    main()
