"""Check that every sample file opens, and that the eight EXIF orientations show one picture. Exits with 1 if not.

Also measures the memory that copying a long animation takes.

python -m benchmarks.formats --data DIR
"""

import multiprocessing
import resource
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.report import parser_for
from triglyph.errors import TriglyphError
from triglyph.formats.images import read_image, read_pages
from triglyph.formats.images.copies import open_sheets, write_sheets
from triglyph.formats.images.sheets import Sheet

SAME_PICTURE = 3  # mean grey levels: each orientation's sample is compressed anew and shows its own number
FRAMES, FRAME_SHAPE = 160, (720, 1280, 3)


def copy_animation(suffix: str) -> tuple[float, float]:
    """Write an animation and copy it. Returns this process's peak in megabytes, and the copy's CPU seconds."""
    frames = (np.full(FRAME_SHAPE, level, np.uint8) for level in range(FRAMES))
    with tempfile.TemporaryDirectory() as folder:
        original = Path(folder, f"original{suffix}")
        write_sheets((Sheet(frame, frame) for frame in frames), FRAMES, original)
        start = time.process_time()
        with open_sheets(original, flatten=False) as (_, count, sheets):
            write_sheets(sheets, count, original.with_stem("copy"))
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, time.process_time() - start


def main() -> None:
    parser = parser_for(__doc__)
    samples = parser.parse_args().data / "formats"
    print(f"| {FRAMES} plain frames of 720p | Peak MB | CPU seconds to copy |\n|---|---|---|")
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for suffix in (".gif", ".png", ".webp"):
            print("| {} | {:.0f} | {:.1f} |".format(suffix, *pool.apply(copy_animation, (suffix,))))

    failures = []
    print("\n| Collection | Files | Opened | Pages | CPU seconds |\n|---|---|---|---|---|")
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
