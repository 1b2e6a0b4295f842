import os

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
