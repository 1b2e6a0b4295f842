"""The `triglyph` command. Each subcommand is the function `command` of the module named here."""

import importlib
import sys

import typer

from triglyph.errors import TriglyphError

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
    app = typer.Typer(help="Find text in images and video.", no_args_is_help=True, add_completion=False)
    app.callback()(lambda: None)
    for name, module in COMMANDS.items():
        app.command(name)(importlib.import_module(f"triglyph.cli.{module}").command)
    return app


def main() -> None:
    try:
        build_app()()
    except (TriglyphError, OSError) as error:
        print(f"triglyph: {error}", file=sys.stderr)
        raise SystemExit(1) from None
