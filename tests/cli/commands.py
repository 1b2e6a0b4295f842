import contextlib
import io
from pathlib import Path
from unittest import mock

import pytest

from tests.batch.jobs import listing
from triglyph.cli.app import main


def run(line):
    """A command's exit code and standard error. It runs in this process, which spares the start of a worker."""
    with (
        mock.patch("sys.argv", ["triglyph", *line.split()]),
        mock.patch("triglyph.batch.run.usable_cores", lambda: 0),
        contextlib.redirect_stdout(io.StringIO()),
        contextlib.redirect_stderr(io.StringIO()) as said,
        pytest.raises(SystemExit) as end,
    ):
        main()
    return end.value.code, said.getvalue()


def contents(folder):
    return {name: Path(folder, name).read_bytes() for name in listing(folder)}
