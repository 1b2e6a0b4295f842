"""What may be given as an image."""

import os

import numpy as np
from PIL import Image

FileSource = str | os.PathLike[str] | bytes | bytearray | memoryview
ImageSource = FileSource | Image.Image | np.ndarray

# What counts as an image when a folder is searched. A file's content, not its name, decides how it is read.
IMAGE_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".png", ".apng", ".gif", ".bmp", ".webp", ".tif", ".tiff", ".avif"}
    | {".avifs", ".heic", ".heif", ".hif", ".jp2", ".j2k", ".pbm", ".pgm", ".ppm", ".pnm", ".pdf"}
)
