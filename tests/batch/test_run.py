import os
import signal
import subprocess
import sys
import threading

import psutil
import pytest

from tests.batch.jobs import Copy, contents, make_files, wait_for_the_hang, wait_until
from tests.doc_pages import ROOT
from triglyph.batch import Batch, OutputFolder, detect_files
from triglyph.batch.detectors import first_goes_alone
from triglyph.errors import OutputError, TriglyphError

SCRIPT = """
import resource, sys
from pathlib import Path
from tests.batch.test_run import run
if len(sys.argv) > 2:
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[2]),) * 2)
run(Path(sys.argv[1]), workers=1)
"""


def batch(root, *, label="", workers=0, **options):
    return Batch(
        Copy(root / "out", label), root / "in", folders=[OutputFolder(root / "out")], workers=workers, **options
    )


def run(root, **options):
    with batch(root, **options) as outcomes:
        return list(outcomes)


def start(*arguments):
    # A shell's background jobs, CI's among them, inherit an ignored Ctrl-C.
    heed = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    command = [sys.executable, "-c", heed + SCRIPT, *map(str, arguments)]
    return subprocess.Popen(command, env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}, stderr=subprocess.PIPE)


def resume_and_check(root, texts):
    """Finish a run, and return how many files it did not have to redo."""
    (root / "calm").touch()
    outcomes = run(root, resume=True)
    assert [outcome.value for outcome in outcomes] == texts
    assert contents(root / "out") == {f"{number:03}.png": text for number, text in enumerate(texts)}
    return sum(outcome.resumed for outcome in outcomes)


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_outcomes_keep_their_order_and_a_failure_costs_one_file(tmp_path):
    texts = ["slow", "crash", "a", "unreadable", "bug", *map(str, range(100))]
    make_files(tmp_path / "in", texts)
    before = psutil.Process().children()
    outcomes = run(tmp_path, workers=2)
    errors = {
        1: "its worker died (Killed), perhaps for want of memory",
        3: "damaged",
        4: "internal error: KeyError('x')",
    }
    assert [o.error or o.value for o in outcomes] == [errors.get(number, text) for number, text in enumerate(texts)]
    assert psutil.Process().children() == before
    assert resume_and_check(tmp_path, texts) == len(texts) - 3


def test_work_does_not_run_far_ahead_of_the_reader(tmp_path):
    make_files(tmp_path / "in", ["slow", *["a"] * 300])
    with batch(tmp_path, workers=2) as outcomes:
        next(iter(outcomes))
    assert len(list((tmp_path / "out").glob("*.png"))) <= 64


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_leaves_no_worker_and_resumes(tmp_path, stop):
    texts = ["a", "b", "slow", "hang", "c"]
    make_files(tmp_path / "in", texts)
    with start(tmp_path) as process:
        worker, _ = wait_for_the_hang(tmp_path)
        with pytest.raises(OutputError, match="already running"):
            run(tmp_path, resume=True)
        process.send_signal(stop)
        wait_until(lambda: has_ended(worker))
    assert not (tmp_path / "out/003.png").exists()
    assert resume_and_check(tmp_path, texts) in (2, 3)


def test_a_full_disk_stops_the_run_and_it_resumes(tmp_path):
    texts = ["a", "b", "full", "c"]
    make_files(tmp_path / "in", texts)
    with pytest.raises(OSError, match=r"No space left on device: .*002.png"):
        run(tmp_path, workers=1)
    assert resume_and_check(tmp_path, texts) == 2


def test_a_journal_that_runs_out_of_room_resumes(tmp_path):
    texts = [str(number) * 1000 for number in range(60)]
    make_files(tmp_path / "in", texts)
    assert b"OutputError: cannot write" in start(tmp_path, 100_000).communicate()[1]
    assert 0 < resume_and_check(tmp_path, texts) < 60


def test_what_has_changed_is_redone(tmp_path):
    make_files(tmp_path / "in", ["a", "b", "c", "d", "unreadable"])
    run(tmp_path)
    (tmp_path / "in/000.jpg").write_text("new")
    (tmp_path / "out/001.png").unlink()
    os.utime(tmp_path / "out/002.png", (0, 0))
    assert resume_and_check(tmp_path, ["new", "b", "c", "d", "unreadable"]) == 1


@pytest.mark.parametrize("options", [{"label": "other", "resume": True}, {"resume": False}])
def test_only_the_same_run_is_resumed_and_only_on_request(tmp_path, options):
    make_files(tmp_path / "in", ["a", "unreadable"])
    run(tmp_path)
    assert [outcome.resumed for outcome in run(tmp_path, **options)] == [False, False]


def test_resuming_needs_an_output(tmp_path):
    with pytest.raises(OutputError, match="resumed"):
        Batch(Copy(tmp_path), tmp_path, resume=True)


def test_the_first_goes_alone_and_the_rest_together(tmp_path):
    (lock := tmp_path / "lock").touch()
    inside, together = [], threading.Barrier(3, timeout=30)

    def follow():
        with first_goes_alone(lock):
            inside.append(True)
            together.wait()

    with first_goes_alone(lock):
        for _ in range(2):
            (follower := threading.Thread(target=follow)).start()
            follower.join(0.3)
        assert not inside
    together.wait()


def test_two_runs_at_once_both_finish(tmp_path):
    texts = list(map(str, range(40)))
    make_files(tmp_path / "in", texts)
    with batch(tmp_path, workers=2) as first, batch(tmp_path, workers=2) as second:
        assert [(one.value, other.value) for one, other in zip(first, second, strict=True)] == [
            (it, it) for it in texts
        ]
    assert list(contents(tmp_path / "out").values()) == texts


def test_a_dead_worker_leaves_nothing_behind(tmp_path):
    make_files(tmp_path / "in", ["crash", "crash"])
    run(tmp_path, workers=2)
    assert not list((tmp_path / "out").iterdir())


def test_a_later_run_clears_the_journal_of_one_with_other_settings(tmp_path):
    make_files(tmp_path / "in", ["a", "unreadable"])
    run(tmp_path, label="other")
    assert resume_and_check(tmp_path, ["a", "unreadable"]) == 0


@pytest.mark.parametrize(
    "options",
    [
        {"workers": -1},
        {"workers": 1.5},
        {"threshold": 2},
        {"threshold": "high"},
        {"model": None},
        {"model": "missing"},
        {"scheduler": "not an address://"},
        {"paths": None},
        {"paths": [b"a.png"]},
        {"paths": "a\0.png"},
    ],
)
def test_a_bad_argument_is_a_triglyph_error(options):
    with pytest.raises(TriglyphError):
        list(detect_files(**{"paths": ROOT / "docs/example.jpg"} | options))


def test_a_job_that_cannot_travel_is_refused(tmp_path):
    with pytest.raises(TriglyphError, match="importable"), Batch(lambda _: 0, ["a", "b"], workers=1) as outcomes:
        list(outcomes)


def test_a_run_is_not_resumed_once_a_file_that_it_reads_has_changed(tmp_path):
    make_files(tmp_path, {"in/a.jpg": "a", "in/b.jpg": "unreadable", "dictionary": "old"})
    options = {"reads": [tmp_path / "dictionary"], "resume": True}
    assert [run(tmp_path, **options)[0].resumed for _ in range(2)] == [False, True]
    (tmp_path / "dictionary").write_text("newer")
    assert not run(tmp_path, **options)[0].resumed
