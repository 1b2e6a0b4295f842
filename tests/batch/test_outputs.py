from pathlib import Path

import pytest

from tests.batch.jobs import Copy, contents, make_files
from triglyph.batch import Batch, OutputFolder
from triglyph.errors import OutputError

FILES = {"in/a.jpg": "1", "in/a.png": "2", "in/sub/a.png": "3", "in/deep/er/b.jpg": "4", "elsewhere/c.png": "5"}


@pytest.fixture(autouse=True)
def tree(tmp_path, monkeypatch):
    monkeypatch.chdir(make_files(tmp_path, FILES))


def copy(paths, *folders, **options):
    outputs = [OutputFolder(Path(folder).absolute(), frozenset({".png"})) for folder in folders]
    with Batch(Copy(outputs[0].path), paths, folders=outputs, workers=0, **options) as batch:
        return [outcome.value for outcome in batch]


def test_outputs_mirror_the_tree():
    copy("in", "out")
    assert contents(Path("out")) == {"a.jpg.png": "1", "a.png.png": "2", "sub/a.png": "3", "deep/er/b.png": "4"}


@pytest.mark.parametrize(
    ("paths", "folder"),
    [("in", "in"), ("in", "in/sub"), ("in", "in/deep"), ("in/deep/er", "in/deep/er"), ("in/a.png", "in/sub/..")],
)
def test_outputs_may_not_land_among_inputs(tmp_path, paths, folder):
    with pytest.raises(OutputError, match="holds inputs"):
        copy(paths, folder)
    assert contents(tmp_path) == FILES


@pytest.mark.parametrize(
    ("link", "target", "folder"),
    [("out", "in", "out"), ("out/sub", "in/sub", "out"), ("in/c.png", "elsewhere/c.png", "elsewhere")],
)
def test_a_link_does_not_hide_an_input(tmp_path, link, target, folder):
    Path(link).parent.mkdir(exist_ok=True)
    Path(link).symlink_to(tmp_path / target)
    with pytest.raises(OutputError, match="holds inputs"):
        copy("in", folder)


def test_an_output_may_stand_beside_a_named_input_of_another_kind():
    copy("in/deep/er/b.jpg", "in/deep/er")
    assert contents(Path("in/deep/er")) == {"b.jpg": "4", "b.png": "4"}


def test_outputs_inside_the_tree_do_not_become_inputs():
    assert copy("in", "in/z") == copy("in", "in/z") == ["1", "2", "4", "3"]


@pytest.mark.parametrize("second", ["out", "out/sub"])
def test_two_outputs_may_not_meet(second):
    with pytest.raises(OutputError, match="each other"):
        copy("in", "out", second)


@pytest.mark.parametrize(("file", "cause"), [("in/a.jpg", "like an image"), ("scan", "is an input"), ("in", "folder")])
def test_the_output_file_is_no_input(file, cause):
    Path("scan").touch()
    with pytest.raises(OutputError, match=cause):
        copy(["scan", "elsewhere"], "out", file=Path(file))


def test_a_link_on_the_way_to_an_input_is_not_replaced(tmp_path):
    Path("out").mkdir()
    Path("out/d.png").symlink_to("../elsewhere/c.png")
    Path("in/d.png").symlink_to("../out/d.png")
    with pytest.raises(OutputError, match="holds inputs"):
        copy("in", "out", overwrite=True)


def test_a_job_that_writes_by_its_own_means_is_guarded_too():
    def errors():
        folder = Path("out").absolute()
        job = lambda task: task.output(folder, ".txt").write_text("made")  # noqa: E731
        with Batch(job, "elsewhere", folders=[OutputFolder(folder)]) as batch:
            return [outcome.error for outcome in batch]

    assert errors() == errors() == [None]
    Path("out/c.txt").write_text("mine")
    assert "has changed" in errors()[0] and "has changed" in errors()[0]
