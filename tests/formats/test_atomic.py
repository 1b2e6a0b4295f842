import os
import subprocess
import sys

import pytest

from triglyph.formats.atomic import replacing, write_atomically


def test_folders_are_made_and_nothing_else_is_left(tmp_path):
    path = tmp_path / "new" / ("招" * 80)
    write_atomically(path, "文字")
    assert path.read_bytes() == "文字".encode()
    assert list(path.parent.iterdir()) == [path]


def test_a_failed_write_keeps_the_old_file(tmp_path):
    write_atomically(path := tmp_path / "a", b"old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as partial:
        partial.write_bytes(b"ne")
        raise KeyboardInterrupt
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(pipe, b"data")
        assert reader.read() == b"data"


def test_a_descriptor_is_written_through(tmp_path):
    with (tmp_path / "redirected").open("wb") as file:
        write_atomically(f"/dev/fd/{file.fileno()}", b"data")
    assert (tmp_path / "redirected").read_bytes() == b"data"


def test_a_private_file_stays_private(tmp_path):
    (path := tmp_path / "a").touch(0o600)
    write_atomically(path, b"new")
    assert path.stat().st_mode & 0o777 == 0o600


def test_two_writers_each_publish_their_own_whole_file(tmp_path):
    with replacing(path := tmp_path / "a") as first:
        first.write_text("first")
        write_atomically(path, "second")
        assert path.read_text() == "second"
    assert path.read_text() == "first"


def test_the_next_write_in_a_folder_clears_what_a_killed_one_left(tmp_path):
    script = "import os, sys; from triglyph.formats.atomic import replacing\n"
    script += "with replacing(sys.argv[1]) as partial: partial.write_text('half'); os._exit(0)"
    subprocess.run([sys.executable, "-c", script, tmp_path / "a"], check=True)
    assert len(list(tmp_path.iterdir())) == 1
    write_atomically(tmp_path / "b", "")
    assert list(tmp_path.iterdir()) == [tmp_path / "b"]


def test_another_machines_partial_file_stays_until_it_is_old(tmp_path):
    (theirs := tmp_path / ".triglyph-00000000-999999999-00000000.partial").mkdir()
    write_atomically(tmp_path / "a", "")
    assert theirs.exists()
    os.utime(theirs, (0, 0))
    write_atomically(tmp_path / "a", "")
    assert not theirs.exists()
