"""Time `triglyph detect` with one worker and with two, and watch its memory over a long run. It needs two free cores.

python -m benchmarks.batch --data DIR
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

import psutil

from benchmarks.report import parser_for

COMMAND = (sys.executable, "-c", "from triglyph.cli.app import main; main()", "detect")
FILES_PER_FOLDER = 500


def link_tree(folder: Path, images: list[Path], count: int) -> Path:
    for number, image in zip(range(count), cycle(images)):
        link = folder / f"{number // FILES_PER_FOLDER:03}" / f"{number:06}{image.suffix}"
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(image.resolve())
    return folder


def results(*arguments: object) -> Iterator[psutil.Process]:
    """Run the command, and yield its process as each result arrives."""
    with psutil.Popen([*COMMAND, *map(str, arguments)], stdout=subprocess.PIPE) as process:
        for _ in process.stdout:
            yield process
    if process.returncode:
        raise SystemExit(f"the command exited with {process.returncode}")


def print_speed(tree: Path) -> None:
    print("| Workers | Images | Seconds, start-up included | Images a second | × one worker |\n|---|---|---|---|---|")
    seconds = {}
    for workers in (1, 2):
        start = time.perf_counter()
        count = sum(1 for _ in results(tree, "--workers", workers))
        seconds[workers] = time.perf_counter() - start
        rate, gain = count / seconds[workers], seconds[1] / seconds[workers]
        print(f"| {workers} | {count:,} | {seconds[workers]:.1f} | {rate:.0f} | {gain:.2f} |")


def print_memory(tree: Path, count: int) -> None:
    print("\n| Images done, with masks | Main process, MiB | Largest worker, MiB |\n|---|---|---|")
    marks = {count * percent // 100 for percent in (10, 25, 50, 75, 99)}  # the workers are gone at 100
    for done, process in enumerate(results(tree, "--workers", 2, "--masks", tree.with_name("masks")), 1):
        if done in marks:
            worker = max((child.memory_info().rss for child in process.children()), default=0)
            print(f"| {done:,} | {process.memory_info().rss / 2**20:.0f} | {worker / 2**20:.0f} |")


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--timed", type=int, default=3000, help="photos for the timing")
    parser.add_argument("--watched", type=int, default=10_000, help="web images for the memory")
    options = parser.parse_args()
    photos, small = (sorted((options.data / "dev" / name / "images").iterdir()) for name in ("scene", "web"))
    list(results(photos[0]))  # compiles the kernels, if this is the first run
    with tempfile.TemporaryDirectory() as scratch:
        print_speed(link_tree(Path(scratch, "photos"), photos, options.timed))
        print_memory(link_tree(Path(scratch, "small"), small, options.watched), options.watched)


if __name__ == "__main__":
    main()
