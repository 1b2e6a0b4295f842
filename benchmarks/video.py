"""Time `find_cues` against decoding alone, and watch its memory over a long clip.

python -m benchmarks.video --data DIR [--minutes 60] [MORE_CLIPS...]
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import av
import cv2

from benchmarks.report import parser_for, print_table
from triglyph import Detector, Recognizer, find_cues

REPEATS = 2


def decode(path: Path) -> Iterator[object]:
    with av.open(path) as file:
        yield from file.decode(video=0)


def time_clip(path: Path, detector: Detector, recognizers: list[Recognizer | None]) -> list[object]:
    """The runs take turns, so that they meet the same load."""
    least, counts = [float("inf")] * (1 + len(recognizers)), []
    for _ in range(REPEATS):
        runs = decode(path), *(find_cues(path, detector=detector, recognizer=it) for it in recognizers)
        for index, run in enumerate(runs):
            start = time.process_time()
            counts.append(sum(1 for _ in run))
            least[index] = min(least[index], time.process_time() - start)
    return [path.stem, *counts[:2], f"{1000 * least[0] / counts[0]:.2f}", *(it / least[0] for it in least[1:])]


def repeat_clip(source: Path, path: Path, minutes: float) -> None:
    """Copy the packets over and over, which needs no encoding."""
    with av.open(path, "w") as output:
        stream, offset = None, 0
        while stream is None or offset * stream.time_base < 60 * minutes:
            with av.open(source) as file:
                original = file.streams.video[0]
                stream = stream or output.add_stream_from_template(original)
                for packet in filter(lambda packet: packet.size, file.demux(original)):
                    packet.pts, packet.dts, packet.stream = packet.pts + offset, packet.dts + offset, stream
                    output.mux(packet)
                offset += original.duration


def watch_memory(path: Path) -> None:
    print("| Minutes done | Cues | Peak memory, MiB |\n|---|---|---|")
    cues, quarters = 0, 1

    def report(done: float, total: float | None) -> None:
        nonlocal quarters
        if total and done > quarters * total / 4 - 2:
            print(f"| {done / 60:.1f} | {cues} | {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} |")
            quarters += 1

    for _ in find_cues(path, progress=report):
        cues += 1


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("clips", type=Path, nargs="*", help="more videos to time")
    parser.add_argument("--minutes", type=float, default=10, help="of the long clip; an hour takes about two minutes")
    parser.add_argument("--watch", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.watch:
        watch_memory(arguments.watch)
        return
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})  # so that FFmpeg has one thread on both sides
    cv2.setNumThreads(1)
    videos, detector = arguments.data / "videos", Detector()
    recognizers = [None, Recognizer(second_opinion=False), Recognizer()]
    rows = (time_clip(path, detector, recognizers) for path in [*sorted(videos.iterdir()), *arguments.clips])
    print_table(["Clip", "Frames", "Cues", "Decoding, ms a frame", "Not reading", "Own reader", "With `ocr`"], rows)
    with tempfile.TemporaryDirectory() as folder:
        long_clip = Path(folder) / "long.mp4"
        repeat_clip(videos / "english-720p.mp4", long_clip, arguments.minutes)
        subprocess.run([sys.executable, "-m", "benchmarks.video", "--data", ".", "--watch", long_clip], check=True)


if __name__ == "__main__":
    main()
