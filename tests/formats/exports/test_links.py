import ntpath
import os
from pathlib import PureWindowsPath
from types import SimpleNamespace

import pytest

from triglyph.formats.exports import links


@pytest.mark.parametrize(
    ("image", "link"),
    [
        (r"C:\work\in\a.jpg", "../in/a.jpg"),
        (r"D:\photos\a.jpg", "D:/photos/a.jpg"),
        (r"\\nas\photos\a.jpg", "//nas/photos/a.jpg"),
    ],
)
def test_links_on_windows(monkeypatch, image, link):
    monkeypatch.setattr(links, "os", SimpleNamespace(path=ntpath, sep="\\", fspath=os.fspath))
    assert links.link_to(PureWindowsPath(image), PureWindowsPath(r"C:\work\out")) == link
