"""The whole process on one photo, beside RapidOCR with detection only; and the first run, which compiles."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.report import parser_for, print_table

RAPIDOCR = "import sys; from rapidocr import RapidOCR; RapidOCR()(sys.argv[1], use_cls=False, use_rec=False)"


def run(command: list[object], cache: str) -> tuple[float, float]:
    """Seconds, and peak MiB."""
    started, quiet = time.perf_counter(), subprocess.DEVNULL
    process = subprocess.Popen(command, stdout=quiet, stderr=quiet, env=os.environ | {"NUMBA_CACHE_DIR": cache})
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def main() -> None:
    photo = min((parser_for(__doc__).parse_args().data / "dev/scene/images").iterdir())
    commands = {
        "Triglyph": [Path(sys.executable).with_name("triglyph"), "detect", photo],
        "RapidOCR, detection only": [sys.executable, "-c", RAPIDOCR, photo],
    }
    with tempfile.TemporaryDirectory() as cache:
        figures = {"Triglyph, first run": run(commands["Triglyph"], cache)}
        for name, command in commands.items():
            figures[name] = tuple(map(statistics.median, zip(*(run(command, cache) for _ in range(5)), strict=True)))
    print_table(["", "Seconds", "MiB"], ([name, f"{it[0]:.2f}", round(it[1])] for name, it in figures.items()))


if __name__ == "__main__":
    main()
