"""CPU time from a page's file to its text, on one thread, beside RapidOCR with PP-OCRv6 tiny."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
from rapidocr import RapidOCR

import triglyph
from benchmarks.report import print_table


def rapidocr_with(detector: Path, recogniser: Path) -> RapidOCR:
    cv2.setNumThreads(1)
    files = {
        "Det.model_path": detector,
        "Rec.model_path": recogniser,
        "Rec.rec_keys_path": recogniser.with_suffix(".txt"),
    }
    settings = {"Global.log_level": "error", "EngineConfig.onnxruntime.intra_op_num_threads": 1}
    return RapidOCR(params=settings | {name: str(path) for name, path in files.items()})


def milliseconds(read: Callable[[Path], object], page: Path) -> float:
    started = time.process_time()
    read(page)
    return 1000 * (time.process_time() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("detector", type=Path, help="PP-OCRv6 tiny's detector, as ONNX")
    parser.add_argument("recogniser", type=Path, help="its recogniser, with the dictionary beside it as .txt")
    parser.add_argument("pages", type=Path, nargs="+")
    options, detector = parser.parse_args(), triglyph.Detector(threads=1)
    alone, with_ocr = triglyph.Recognizer(second_opinion=False), triglyph.Recognizer()
    engines = {
        "RapidOCR": rapidocr_with(options.detector, options.recogniser),
        "Alone": lambda page: alone.read(detector.detect(page)),
        "With `ocr`": lambda page: with_ocr.read(detector.detect(page)),
    }
    for read in engines.values():  # each loads some of its parts on first use
        read(options.pages[0])
    times = np.array([[milliseconds(read, page) for read in engines.values()] for page in options.pages])
    rows = [[page.name, *row] for page, row in zip(options.pages, times.tolist(), strict=True)]
    print_table(("ms", *engines), [*rows, ["Ratio", *(f"{it:.3f}" for it in times.sum(axis=0) / times[:, 0].sum())]])


if __name__ == "__main__":
    main()
