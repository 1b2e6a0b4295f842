"""Time `triglyph detect --format pdf` on a long scan, against OCRmyPDF on Tesseract. Both use every core.

python -m benchmarks.searchable --data DIR --pages 100

The scan repeats the images of dev/pages, as JPEG, 11 inches long. OCRmyPDF writes a plain PDF without optimising,
which is its fastest. Words found is the share of the labelled words that `pdftotext` gives on their page.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path

import psutil
from PIL import Image

from benchmarks.batch import COMMAND
from benchmarks.report import parser_for, print_table
from triglyph.formats.images import read_image
from triglyph.formats.images.copies import write_sheets
from triglyph.formats.images.sheets import Sheet
from triglyph.formats.labels import read_set
from triglyph.labelled import LabelledImage

PAGE_INCHES = 11
POLL_SECONDS = 0.2


def write_scan(pages: list[LabelledImage], path: Path) -> Path:
    def sheet(page: LabelledImage) -> Sheet:
        pixels = read_image(page.path)
        return Sheet(pixels, pixels, dpi=(max(pixels.shape) / PAGE_INCHES,) * 2)

    write_sheets(map(sheet, pages), len(pages), path)
    return path


def measure(command: list) -> tuple[float, float, float]:
    """Seconds on the clock, seconds of CPU, and the most MiB that the command and its children held at once."""
    start, cpu, peak = time.perf_counter(), children_cpu(), 0
    with psutil.Popen(list(map(str, command))) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(it.memory_info().rss for it in (process, *process.children(recursive=True))))
            time.sleep(POLL_SECONDS)
    if process.returncode:
        raise SystemExit(f"{command} exited with {process.returncode}")
    return time.perf_counter() - start, children_cpu() - cpu, peak / 2**20


def children_cpu() -> float:
    times = os.times()
    return times.children_user + times.children_system


def words_found(pages: list[LabelledImage], pdf: Path) -> float:
    def words(text: str) -> Counter[str]:
        return Counter(re.findall(r"\w+", text.lower()))

    texts = subprocess.run(["pdftotext", pdf, "-"], capture_output=True, encoding="utf-8", check=True).stdout
    truths = [words(" ".join(region.text for region in page.regions if not region.ignore)) for page in pages]
    found = sum((truth & words(text)).total() for truth, text in zip(truths, texts.split("\f"), strict=False))
    return 100 * found / sum(truth.total() for truth in truths)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--pages", type=int, default=100)
    options = parser.parse_args()
    pages = list(islice(cycle(read_set(options.data / "dev/pages")), options.pages))
    with tempfile.TemporaryDirectory() as scratch:
        scan, ours, theirs = (Path(scratch, f"{name}.pdf") for name in ("scan", "ours", "theirs"))
        write_scan(pages, scan)
        Image.new("L", (64, 64)).save(blank := Path(scratch, "blank.png"))
        subprocess.run([*COMMAND, blank], capture_output=True, check=True)  # compiles the kernels on a first run
        ocrmypdf = [sys.executable, "-m", "ocrmypdf", "--quiet", "--output-type", "pdf", "--optimize", "0"]
        runs = {
            "Triglyph": (measure([*COMMAND, scan, "--format", "pdf", "-o", ours]), ours),
            "OCRmyPDF on Tesseract": (measure([*ocrmypdf, scan, theirs]), theirs),
        }
        rows = [
            (name, *costs, words_found(pages, pdf), pdf.stat().st_size / 1e6) for name, (costs, pdf) in runs.items()
        ]
    print_table([f"{len(pages)} pages", "Seconds", "CPU seconds", "Peak MiB", "Words found, %", "MB"], rows)
    print(f"Time ratio: {rows[0][1] / rows[1][1]:.2f} on the clock, {rows[0][2] / rows[1][2]:.2f} of CPU")


if __name__ == "__main__":
    main()
