"""Run the examples of a docs page as a reader would, so that the page cannot go stale.

    def test_the_page(tmp_path):
        draw_the_inputs_that_it_names(tmp_path)
        printed = run_page("docs/reading.md", tmp_path)
        assert ...  # on what was printed and written

Every `sh` and `python` block runs, in order. A block right after the line `<!-- not run: why -->` is passed over.
"""

import contextlib
import io
import os
import subprocess
import sysconfig
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]


def fences(page):
    """The language, code and first line of each block not marked as not run. `page` is relative to the project."""
    tokens = MarkdownIt().parse((ROOT / page).read_text("utf-8"))
    return [
        (token.info, token.content, token.map[0] + 2)
        for before, token in zip([None, *tokens], tokens, strict=False)
        if token.type == "fence" and not (before and before.content.startswith("<!-- not run"))
    ]


def blocks(page):
    """The fences that are examples."""
    return [fence for fence in fences(page) if fence[0] in ("sh", "python")]


def run_page(page, folder):
    """Run a page in `folder`, and return what each block printed. Python blocks share their names."""
    examples, names, printed = blocks(page), {"__name__": "__main__"}, []
    assert examples, f"{page} has no examples"
    for language, code, line in examples:
        if language == "sh":
            printed.append(_shell(code, folder, f"{page}:{line}"))
            continue
        with contextlib.chdir(folder), contextlib.redirect_stdout(io.StringIO()) as output:
            exec(compile("\n" * (line - 1) + code, ROOT / page, "exec"), names)
        printed.append(output.getvalue())
    return printed


def _shell(code, folder, place):
    environment = os.environ | {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}
    command = ["bash", "-e", "-o", "pipefail", "-c", code]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8", timeout=300)
    assert done.returncode == 0, f"{place} exited with {done.returncode}:\n{done.stderr}"
    return done.stdout
