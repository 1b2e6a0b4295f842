import os

import pytest
from PIL import Image

from tests.batch.jobs import Widths
from triglyph.batch import Batch
from triglyph.batch.spools import Spool


def document(path, widths):
    first, *others = (Image.new("L", (width, 4)) for width in widths)
    first.save(path, "TIFF", save_all=True, append_images=others)
    return path


def widths(outcome):
    return [int(record.split()[0]) for record in outcome.value]


def test_one_document_keeps_every_worker_busy_and_its_order(tmp_path):
    progress = []
    with Batch(Widths(), document(tmp_path / "a.tif", range(20, 225)), workers=2) as batch:
        batch.page_progress = lambda name, done, count: progress.append((done, count))
        (outcome,) = batch
    assert widths(outcome) == list(range(20, 225))
    assert len({int(record.split()[1]) for record in outcome.value} - {os.getpid()}) == 2
    assert progress == [(done, 205) for done in (*range(0, 205, 3), 205)]


def test_a_page_that_kills_its_worker_costs_one_file(tmp_path):
    for name, pages in {"a.tif": [20, 13, 22], "b.tif": [30], "c.png": [40, 41], "d.tif": [50, 51]}.items():
        document(tmp_path / name, pages)
    (tmp_path / "e.pdf").touch()
    with Batch(Widths(), tmp_path, workers=2) as batch:
        died, *others, empty = batch
    assert "its worker died" in died.error and empty.error == "the file is empty"
    assert list(map(widths, others)) == [[30], [40, 41], [50, 51]]


@pytest.mark.parametrize("workers", [0, 1])
def test_a_full_disk_on_one_page_stops_the_run(tmp_path, workers):
    paths = [document(tmp_path / name, [20, 14, 22]) for name in ("a.tif", "b.tif")]
    with pytest.raises(OSError, match="No space"), Batch(Widths(), paths, workers=workers) as batch:
        list(batch)


def test_long_results_wait_on_disk_and_are_resumed(tmp_path):
    paths = [document(tmp_path / "a.tif", range(20, 32)), tmp_path / "missing.tif"]

    def first_outcome(resume):
        with Batch(Widths(200_000), paths, file=tmp_path / "out.txt", workers=0, resume=resume) as batch:
            return next(iter(list(batch)))

    first, again = first_outcome(False), first_outcome(True)
    assert isinstance(first.value, Spool) and isinstance(again.value, Spool) and again.resumed
    assert widths(first) == list(range(20, 32)) and list(again.value) == list(first.value)
