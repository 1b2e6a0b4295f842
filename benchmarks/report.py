"""The command line and the tables that the benchmarks share."""

import argparse
from collections.abc import Iterable, Sequence
from pathlib import Path


def _folder(name: str) -> Path:
    if not Path(name).is_dir():
        raise argparse.ArgumentTypeError(f"{name} is not a folder")
    return Path(name)


def _file(name: str) -> Path:
    if not Path(name).is_file():
        raise argparse.ArgumentTypeError(f"{name} is not a file")
    return Path(name)


def parser_for(description: str, *, rival: bool = False, needs_data: bool = True) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=_folder, required=needs_data, metavar="DIR", help="laid out as in docs/data.md")
    if rival:
        parser.add_argument("--rival", type=_file, required=True, metavar="FILE", help="a PP-OCR detector, as ONNX")
    return parser


def _cell(value: object) -> str:
    return "" if value is None else f"{value:.1f}" if isinstance(value, float) else str(value)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, with floats to one decimal and None left blank."""
    print("|", " | ".join(header), "|")
    print("|---" * len(header) + "|")
    for row in rows:
        print("|", " | ".join(map(_cell, row)), "|", flush=True)
    print()
