"""Silence the decoders, whose complaints about a damaged file do not name it, as our one-line error does."""

import logging
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr
from pathlib import Path


@contextmanager
def quiet_decoders() -> Iterator[None]:
    """Only for a process that is ours. What Python code writes to `sys.stderr` still gets through."""
    with ExitStack() as stack:
        stack.enter_context(warnings.catch_warnings())
        warnings.filterwarnings("ignore", module="PIL")
        handler = logging.NullHandler()
        for logger in map(logging.getLogger, ("PIL", "tifffile", "imagecodecs", "pikepdf")):
            logger.addHandler(handler)
            stack.callback(logger.removeHandler, handler)
        if sys.__stderr__ and sys.stderr is sys.__stderr__:  # libtiff and libpng write straight to its descriptor
            stderr = stack.enter_context(os.fdopen(os.dup(2), "w", 1, sys.__stderr__.encoding, "backslashreplace"))
            stack.enter_context(redirect_stderr(stderr))
            stack.callback(os.dup2, stderr.fileno(), 2)
            with Path(os.devnull).open("wb") as nowhere:
                os.dup2(nowhere.fileno(), 2)
        yield
