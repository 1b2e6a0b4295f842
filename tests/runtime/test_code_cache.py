import sys
import tempfile

import pytest

from triglyph.runtime import code_cache

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the user's cache is moved by XDG_CACHE_HOME")


@pytest.fixture(autouse=True)
def _own_folders(tmp_path, monkeypatch):
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.setattr(code_cache, "BESIDE_THE_PACKAGE", tmp_path / "package/cache")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home/cache"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary/files"))


@pytest.mark.parametrize("unwritable", range(4))
def test_code_goes_to_the_first_folder_that_takes_it(tmp_path, unwritable):
    folders = ["package", "home", "temporary"]
    for name in folders[:unwritable]:
        (tmp_path / name).touch()  # a file in the way stops even the superuser
    code_cache.write("loop", b"code")
    assert [it.relative_to(tmp_path).parts[0] for it in tmp_path.rglob("loop*")] == folders[unwritable:][:1]
    assert code_cache.read("loop") == (b"code" if unwritable < len(folders) else None)


def test_a_folder_that_others_can_write_to_is_not_read(tmp_path):
    (tmp_path / "package").touch()
    code_cache.write("loop", b"code")
    (tmp_path / "home/cache/triglyph").chmod(0o777)
    assert code_cache.read("loop") is None


@pytest.mark.parametrize("damage", [lambda it: b"", lambda it: it[:-1], lambda it: it[:-1] + b"x"])
def test_damaged_code_is_missing(damage):
    code_cache.write("loop", b"code")
    stored = code_cache.BESIDE_THE_PACKAGE / "loop"
    stored.write_bytes(damage(stored.read_bytes()))
    assert code_cache.read("loop") is None


def test_code_under_another_name_is_missing():
    code_cache.write("loop", b"code")
    (code_cache.BESIDE_THE_PACKAGE / "loop").rename(code_cache.BESIDE_THE_PACKAGE / "other")
    assert code_cache.read("other") is None
