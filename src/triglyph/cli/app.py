"""The `triglyph` command. Each subcommand is the function `command` of the module named here, which may bring its
own `Parser`.
"""

import importlib
import sys

import typer

from triglyph.errors import TriglyphError, is_out_of_memory

COMMANDS = {
    "detect": "detect",
    "eval": "evaluate",
    "train": "train",
    "explain": "explain",
    "erase": "erase",
    "redact": "redact",
    "video": "video",
}


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="Find, read, erase or redact text in images, PDFs and video.", no_args_is_help=True, add_completion=False
    )
    app.callback()(lambda: None)
    for name, module in COMMANDS.items():
        source = importlib.import_module(f"triglyph.cli.{module}")
        app.command(name, cls=getattr(source, "Parser", None))(source.command)
    return app


def main() -> None:
    try:
        build_app()()
    except Exception as error:
        if not (is_out_of_memory(error) or isinstance(error, TriglyphError | OSError)):
            raise
        print(f"triglyph: {'out of memory' if is_out_of_memory(error) else error}", file=sys.stderr)
        raise SystemExit(1) from None
