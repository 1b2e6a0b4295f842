"""Small jobs that a worker process can import."""

import errno
import os
import signal
import time
from dataclasses import dataclass
from pathlib import Path

from triglyph.batch.spans import PagedJob
from triglyph.batch.spools import spooled
from triglyph.errors import ImageError
from triglyph.formats import written
from triglyph.formats.images import numbered_pages


@dataclass(frozen=True)
class Copy:
    """Copies a file and returns its text. Some texts are orders; the file `calm` cancels all but "poison" below."""

    folder: Path
    label: str = ""

    def __call__(self, task):
        text = task.path.read_text()
        order = "" if (self.folder.parent / "calm").exists() and text != "poison" else text
        with task.writing(task.place(self.folder, ".png")) as partial:
            partial.write_text(text)
            match order:
                case "crash" | "poison":
                    os.kill(os.getpid(), signal.SIGKILL)
                case "unreadable":
                    raise ImageError(f"{task.path}: damaged")
                case "bug":
                    raise KeyError("x")
                case "full":
                    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
                case "slow":
                    print("chatter", flush=True)
                    time.sleep(0.2)
                case "hang":
                    (self.folder.parent / "hanging").write_text(f"{os.getpid()} {os.getppid()}.")
                    time.sleep(60)
        return text


@dataclass(frozen=True)
class Widths(PagedJob):
    """A record for each page: its width and its process, padded. A page 13 wide kills its worker, and 14 the run."""

    padding: int = 0

    def parts(self, task, numbers):
        for page in numbered_pages(task.path, numbers):
            width = page.pixels.shape[1]
            if width == 13:
                os.kill(os.getpid(), signal.SIGKILL)
            if width == 14:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            yield f"{width} {os.getpid()} \udc80\n" + " " * self.padding

    def finish(self, task, parts):
        return spooled(parts)


def make_files(folder, texts):
    """From a dict of names and texts, or a list of texts."""
    for name, text in texts.items() if isinstance(texts, dict) else ((f"{n:03}.jpg", t) for n, t in enumerate(texts)):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def listing(folder):
    """Every file, hidden ones too, but for the record of what was written."""
    files = (path for path in Path(folder).rglob("*") if path.is_file() and path.parent.name != written.FOLDER)
    return sorted(path.relative_to(folder).as_posix() for path in files)


def contents(folder):
    return {name: (folder / name).read_text(errors="replace") for name in listing(folder)}


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def wait_for_the_hang(folder):
    """The process ids of the hanging worker and of its parent."""
    note = folder / "hanging"
    wait_until(lambda: note.exists() and note.read_text().endswith("."))
    return map(int, note.read_text()[:-1].split())
