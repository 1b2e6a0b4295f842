import re
import shutil

from tests.doc_pages import ROOT, run_page


def test_the_readme(tmp_path):
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    (printed,) = run_page("README.md", tmp_path)
    assert len(printed.splitlines()) == 8


def test_the_python_page(tmp_path):
    shutil.copy(ROOT / "docs/example.jpg", tmp_path)
    lines, others = run_page("docs/python.md", tmp_path)
    assert len(lines.splitlines()) == 8
    assert others.splitlines()[1:] == ["[1]", "True"]


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
