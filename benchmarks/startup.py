"""The whole process on one photo, beside RapidOCR with detection only; and the first run, which compiles."""

import os
import subprocess
import sys
import tempfile
import time

import numpy as np

from benchmarks.report import parser_for, print_table

TRIGLYPH = "from triglyph.cli.app import main; main()"
RAPIDOCR = "import sys; from rapidocr import RapidOCR; RapidOCR()(sys.argv[1], use_cls=False, use_rec=False)"
ROUNDS = 5


def run(arguments: list[object], cache: str) -> tuple[float, float, float]:
    """Seconds on the clock, seconds of CPU, and peak MiB."""
    started, quiet = time.perf_counter(), subprocess.DEVNULL
    environment = os.environ | {"NUMBA_CACHE_DIR": cache, "XDG_CACHE_HOME": cache}
    process = subprocess.Popen([sys.executable, "-c", *arguments], stdout=quiet, stderr=quiet, env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{arguments} failed")
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    photo = min((parser_for(__doc__).parse_args().data / "dev/scene/images").iterdir())
    commands = [TRIGLYPH, "detect", photo], [RAPIDOCR, photo]
    with tempfile.TemporaryDirectory() as cache:
        first = np.array(run(commands[0], cache))
        ours, theirs = np.median([[run(command, cache) for command in commands] for _ in range(ROUNDS)], axis=0)
    figures = {"Triglyph, first run": first, "Triglyph": ours, "RapidOCR, detection only": theirs}
    rows = (
        [name, *(f"{value:.2f}" for axis in (0, 1) for value in (it[axis], it[axis] / theirs[axis])), round(it[2])]
        for name, it in figures.items()
    )
    print_table(["", "Seconds", "Ratio", "CPU seconds", "Ratio", "MiB"], rows)


if __name__ == "__main__":
    main()
