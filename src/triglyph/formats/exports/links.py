"""How an export names its image."""

import os
from pathlib import Path


def link_to(image: Path, folder: Path) -> str:
    """The path to an image from an (absolute) folder, with the slashes that every system reads."""
    try:
        link = os.path.relpath(image, folder)
    except ValueError:  # Windows has no relative path to another drive
        link = os.fspath(image)
    return link.replace(os.sep, "/")
