"""Time `find_cues` against decoding alone, score it on rendered clips, and watch its memory over a long one.

python -m benchmarks.video --data DIR [--minutes 60]
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import av
import cv2
import numpy as np

from benchmarks.report import parser_for
from tests.video.clips import RATE, Caption, render
from triglyph import Detector, find_cues
from triglyph.formats.images import read_image

SIZE, FRAMES, SHOT = (1280, 720), 300, 45
SCRIPT = (
    *("Where are you going?", "Platform 6, at noon", "Platform 8, at noon", "No", "7", "Wait", "Wait for me"),
    *("I never said that.\nYou only think I did", "I never said that.\nBut you might have", "It is over.", "A"),
)
STYLES = {
    "White, outlined": {"height": 0.055},
    "White, plain": {"height": 0.05, "outline": 0},
    "Small, yellow, top left": {"height": 0.04, "outline": 1, "colour": "yellow", "place": (0.3, 0.15)},
}


def least_cpu(work: Callable[[], object], repeats: int = 5) -> float:
    def once() -> float:
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once() for _ in range(repeats))


def decode(path: Path) -> int:
    with av.open(path) as file:
        return sum(1 for _ in file.decode(video=0))


def time_clips(paths: list[Path], detector: Detector) -> None:
    print(
        "| Clip | Frames | Cues | Decoding, ms a frame | `find_cues`, ms a frame | Ratio |\n|---|---|---|---|---|---|"
    )
    for path in paths:
        frames, cues = decode(path), len(list(find_cues(path, detector=detector)))
        plain = least_cpu(lambda path=path: decode(path)) * 1000 / frames
        ours = least_cpu(lambda path=path: list(find_cues(path, detector=detector))) * 1000 / frames
        print(f"| {path.stem} | {frames} | {cues} | {plain:.2f} | {ours:.2f} | {ours / plain:.2f} |")


def render_over_photos(path: Path, photos: list[Path], style: dict, seed: int) -> list[Caption]:
    """Cues of a quarter of a second to a second, half of them with no gap, over shots that pan at several speeds."""
    rng, captions, stop = np.random.default_rng(seed), [], 5
    for text in SCRIPT:
        first = stop + int(rng.choice([0, 0, 2, 5]))
        captions.append(Caption(text, first, stop := first + int(rng.choice([6, 14, 20, 24])), **style))
    shots = [cv2.resize(read_image(photo), (1700, 800), interpolation=cv2.INTER_CUBIC) for photo in photos]

    def background(number: int) -> np.ndarray:
        travelled = number % SHOT * (0, 0.4, 3, 8)[number // SHOT % 4]
        return cv2.warpAffine(shots[number // SHOT], np.float32([[1, 0, -travelled], [0, 1, -travelled / 8]]), SIZE)

    render(path, captions, min(stop + 10, FRAMES), background)
    return captions


def score_rendered(folder: Path, photos: list[Path], detector: Detector) -> list[Path]:
    print("| Rendered subtitles | Cues | Exact to the frame | Other cues given |\n|---|---|---|---|")
    paths = [folder / f"rendered-{number}.mp4" for number in range(1, len(STYLES) + 1)]
    for seed, (path, (name, style)) in enumerate(zip(paths, STYLES.items(), strict=True)):
        captions = render_over_photos(path, photos[seed :: len(STYLES)][: FRAMES // SHOT + 1], style, seed)
        found = [(round(cue.start * RATE), round(cue.end * RATE)) for cue in find_cues(path, detector=detector)]
        exact = sum((caption.first, caption.stop) in found for caption in captions)
        print(f"| {name} | {len(captions)} | {exact} | {len(found) - exact} |")
    return paths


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
    parser.add_argument("--minutes", type=float, default=10, help="of the long clip; an hour takes about two minutes")
    parser.add_argument("--watch", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.watch:
        watch_memory(arguments.watch)
        return
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})  # so that FFmpeg has one thread on both sides
    cv2.setNumThreads(1)
    videos, detector = arguments.data / "videos", Detector()
    with tempfile.TemporaryDirectory() as folder:
        long_clip = Path(folder) / "long.mp4"
        repeat_clip(videos / "english-720p.mp4", long_clip, arguments.minutes)
        subprocess.run([sys.executable, "-m", "benchmarks.video", "--data", ".", "--watch", long_clip], check=True)
        print()
        rendered = score_rendered(Path(folder), sorted(arguments.data.glob("dev/textless/images/*")), detector)
        print()
        time_clips([*sorted(videos.iterdir()), *rendered], detector)


if __name__ == "__main__":
    main()
