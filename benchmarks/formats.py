"""Check that every sample file opens, and that the eight EXIF orientations show one picture. Exits with 1 if not.

python -m benchmarks.formats --data ../shared/data
"""

import time

import numpy as np

from benchmarks.report import parser_for
from triglyph.errors import TriglyphError
from triglyph.formats.images import read_image, read_pages

SAME_PICTURE = 3  # mean grey levels: each orientation's sample is compressed anew and shows its own number


def main() -> None:
    parser = parser_for(__doc__)
    samples = parser.parse_args().data / "formats"
    failures = []
    print("| Collection | Files | Opened | Pages | CPU seconds |\n|---|---|---|---|---|")
    for folder in sorted(path for path in samples.iterdir() if path.is_dir()):
        files = [path for path in sorted(folder.iterdir()) if path.stem != "LICENSE"]
        pages, start = [], time.process_time()
        for path in files:
            try:
                pages.append(sum(1 for _ in read_pages(path)))
            except TriglyphError as error:
                failures.append(str(error))
        print(f"| {folder.name} | {len(files)} | {len(pages)} | {sum(pages)} | {time.process_time() - start:.2f} |")

    upright, *turned = (read_image(samples / "exif" / f"Portrait_{number}.jpg") for number in range(1, 9))
    worst = max(np.abs(image.astype(int) - upright).mean() for image in turned)
    print(f"\nThe eight EXIF orientations differ by at most {worst:.1f} grey levels a pixel.")
    if worst > SAME_PICTURE:
        failures.append("an EXIF orientation is applied wrongly")
    if failures:
        raise SystemExit("\n".join(failures))


if __name__ == "__main__":
    main()
