import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from triglyph.errors import OutputError
from triglyph.formats import written


def write(path, text, overwrite=False):
    with written.recording(path, overwrite=overwrite) as partial:
        partial.write_text(text)


def record_bytes(folder):
    return sum(path.stat().st_size for path in (folder / written.FOLDER).iterdir())


def test_a_change_that_keeps_size_and_time_is_seen(tmp_path):
    write(path := tmp_path / "a", "1")
    before = path.stat()
    path.write_text("2")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(OutputError, match="has changed"):
        write(path, "3")


def test_a_file_that_appears_during_the_work_is_kept(tmp_path):
    with pytest.raises(OutputError), written.recording(path := tmp_path / "a", overwrite=False) as partial:
        partial.write_text("ours")
        path.write_text("theirs")
    assert path.read_text() == "theirs"


def test_a_link_is_no_output_and_its_target_is_never_touched(tmp_path):
    write(path := tmp_path / "a", "1")
    path.symlink_to(path.rename(tmp_path / "b"))
    with pytest.raises(OutputError):
        write(path, "2")
    write(path, "2", overwrite=True)
    assert (tmp_path / "b").read_text() == "1"


@pytest.mark.parametrize("is_moved", [False, True])
def test_a_stop_on_either_side_of_the_rename_leaves_a_known_file(tmp_path, monkeypatch, is_moved):
    def stop(staged, path):
        if is_moved:
            staged.replace(path)
        raise KeyboardInterrupt

    write(path := tmp_path / "a", "1")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(written, "move_into_place", stop)
        write(path, "2")
    write(path, "3")
    assert path.read_text() == "3"


def test_writers_at_once_never_refuse_each_other_and_the_record_does_not_grow(tmp_path):
    write(path := tmp_path / "a", "first")
    size = record_bytes(tmp_path)
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda number: write(path, f"{number} " * 5000), range(200)))
    written.check_replaceable(path)
    assert len(set(path.read_text().split())) == 1 and record_bytes(tmp_path) == size


def test_whoever_may_write_in_the_folder_may_write_the_record(tmp_path):
    tmp_path.chmod(0o770)
    write(tmp_path / "a", "1")
    folder = Path(tmp_path, written.FOLDER)
    assert [path.stat().st_mode & 0o777 for path in (folder, *folder.iterdir())] == [0o770, 0o660]
