import ast
import json
import re
import shutil

import pytest
from PIL import Image

from tests.doc_pages import ROOT, blocks, fences, run_page
from tests.lettering import written

PAGES = ["README.md", *sorted(page.relative_to(ROOT).as_posix() for page in (ROOT / "docs").rglob("*.md"))]
SHOWN_ONLY = {"json", "text", "icdar", "paddle", "srt", "xml", "csv", "mermaid"}  # files, output and diagrams


@pytest.fixture(scope="module")
def pages_that_are_run():
    sources = (path.read_text("utf-8") for path in (ROOT / "tests").rglob("test_*.py"))
    nodes = (node for source in sources if "run_page" in source for node in ast.walk(ast.parse(source)))
    calls = (node for node in nodes if isinstance(node, ast.Call) and ast.unparse(node.func) == "run_page")
    return {call.args[0].value for call in calls if isinstance(call.args[0], ast.Constant)}


@pytest.mark.parametrize("page", PAGES)
def test_every_example_is_run_or_says_why_not(page, pages_that_are_run):
    assert page in pages_that_are_run or not blocks(page), f'no test calls run_page("{page}", ...)'
    passed_over = [line for language, _, line in fences(page) if language not in {"sh", "python", *SHOWN_ONLY}]
    assert not passed_over, f"the blocks at lines {passed_over} need a language: sh, python or one of {SHOWN_ONLY}"


def test_the_readme(tmp_path):
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    (printed,) = run_page("README.md", tmp_path)
    assert len(printed.splitlines()) == 8


def test_the_python_page(tmp_path):
    shutil.copy(ROOT / "docs/example.jpg", tmp_path)
    lines, others = run_page("docs/python.md", tmp_path)
    assert len(lines.splitlines()) == 8
    assert others.splitlines()[1:] == ["[1]", "True"]


def test_the_papers_page(tmp_path):
    Image.fromarray(written("HARBOUR STATION", size=40)).save(tmp_path / "sign.jpg")
    (printed,) = run_page("docs/paper.md", tmp_path)
    assert json.loads(printed)["lines"]


def test_links_lead_somewhere():
    for page in map(ROOT.joinpath, PAGES):
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


def test_links_to_sections_lead_to_headings():
    for page in map(ROOT.joinpath, PAGES):
        for target, section in re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)", page.read_text("utf-8")):
            headings = re.findall(r"^#+ (.*)", (page.parent / (target or page.name)).read_text("utf-8"), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
            assert section in anchors, f"{page.name} links to {target}#{section}"
