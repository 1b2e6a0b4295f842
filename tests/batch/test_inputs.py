import os
from itertools import permutations

import pytest

from tests.batch.jobs import make_files
from triglyph.batch.inputs import Inputs


@pytest.fixture(autouse=True)
def tree(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = ["x/b.JPG", "x/a/招牌 1.png", "x/c.png", "x/notes.txt", "x/._b.JPG", "x/.cache/d.png", "y/b.JPG", "y/b.png"]
    make_files(tmp_path, dict.fromkeys(names, ""))


def found(*paths):
    return [(task.name, str(task.stem)) for task in Inputs(paths)]


def test_a_folder_gives_its_images_in_order():
    assert found("x") == [("x/a/招牌 1.png", "a/招牌 1"), ("x/b.JPG", "b"), ("x/c.png", "c")]


def test_files_keep_their_order_and_are_told_apart():
    assert found("x/b.JPG") == [("x/b.JPG", "b")]
    assert found("y/b.png", "x/b.JPG", "y/b.JPG") == [
        ("y/b.png", "y/b.png"),
        ("x/b.JPG", "x/b"),
        ("y/b.JPG", "y/b.JPG"),
    ]


def test_nothing_is_done_twice(tmp_path):
    assert found("x", "x/c.png", "x/a", tmp_path / "x", "y/../x") == found("x")


def test_a_named_file_is_never_passed_over():
    names = {name for name, _ in found("x", "x/notes.txt", "x/.cache/d.png", "x/missing.png")}
    assert names - {name for name, _ in found("x")} == {"x/notes.txt", "x/.cache/d.png", "x/missing.png"}


def test_links_are_followed_but_not_in_circles(tmp_path):
    (tmp_path / "x/a/up").symlink_to("..")
    (tmp_path / "x/z").symlink_to("../y")
    os.mkfifo("x/pipe.png")
    assert [stem for _, stem in found("x")] == ["a/招牌 1", "b", "c", "z/b.JPG", "z/b.png"]


def test_a_folder_that_cannot_be_listed_is_a_failure(tmp_path):
    inputs = Inputs(["x", "y"])
    (tmp_path / "y").rename("gone")
    *_, last = inputs
    assert (last.name, last.error) == ("y", "No such file or directory")


@pytest.mark.parametrize("given", ["ring", "ring/3"])
def test_folders_that_link_to_each_other_give_each_file_once(tmp_path, given):
    make_files(tmp_path, {f"ring/{number}/{number}.png": "" for number in range(7)})
    for one, other in permutations(range(7), 2):
        (tmp_path / f"ring/{one}/to{other}").symlink_to(f"../{other}")
    stems = [stem for _, stem in found(given)]
    assert sorted(stem[-1] for stem in stems) == list("0123456")
    assert given != "ring" or stems == [f"{number}/{number}" for number in range(7)]


def test_a_folder_under_two_names_is_searched_once_but_a_named_file_is_done(tmp_path):
    (tmp_path / "again").symlink_to("x")
    (tmp_path / "x/shown").symlink_to(".cache")
    assert [name for name, _ in found("x", "again")] == ["x/a/招牌 1.png", "x/b.JPG", "x/c.png", "x/shown/d.png"]
    assert found("x", "again", "again/notes.txt")[4:] == [("again/notes.txt", "again/notes")]
