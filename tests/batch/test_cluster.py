import os
import signal
from concurrent.futures import ThreadPoolExecutor

import distributed
import psutil
import pytest

from tests.batch.jobs import Widths, contents, make_files, wait_for_the_hang, wait_until
from tests.batch.test_run import has_ended, run
from tests.batch.test_spans import document, widths
from triglyph.batch import Batch
from triglyph.batch import cluster as cluster_module
from triglyph.batch.cluster import ClusterError


def local_cluster(workers):
    return distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    )


def test_a_dask_worker_killed_midway_costs_nothing_and_a_crash_one_file(tmp_path):
    texts = ["poison", *map(str, range(20)), "hang", *map(str, range(20, 40))]
    make_files(tmp_path / "in", texts)
    with local_cluster(2) as cluster, ThreadPoolExecutor() as thread:
        running = thread.submit(run, tmp_path, scheduler=cluster.scheduler_address)
        child, dask_worker = wait_for_the_hang(tmp_path)
        assert dask_worker in [nanny.pid for nanny in cluster.workers.values()]
        (tmp_path / "calm").touch()
        os.kill(dask_worker, signal.SIGKILL)
        outcomes = running.result(120)
        wait_until(lambda: has_ended(child))
        assert not any(psutil.Process(nanny.pid).children() for nanny in cluster.workers.values() if nanny.pid)
    assert [outcome.value for outcome in outcomes[1:]] == texts[1:]
    assert outcomes[0].error.startswith("its worker died (Killed)")
    written = {name: text for name, text in contents(tmp_path / "out").items() if not name.startswith(".")}
    assert written == {f"{number:03}.png": text for number, text in enumerate(texts) if number}


def test_a_documents_pages_go_to_the_cluster(tmp_path):
    path = document(tmp_path / "a.tif", range(20, 26))
    with local_cluster(1) as cluster, Batch(Widths(), path, scheduler=cluster.scheduler_address) as batch:
        (outcome,) = batch
    assert widths(outcome) == list(range(20, 26)) and f" {os.getpid()} " not in "".join(outcome.value)


def test_a_scheduler_that_is_gone_is_named(tmp_path, monkeypatch):
    make_files(tmp_path / "in", ["a"])
    monkeypatch.setattr(cluster_module, "_CONNECT_SECONDS", 0.2)
    with local_cluster(0) as cluster:
        address = cluster.scheduler_address
    with pytest.raises(ClusterError, match=address):
        run(tmp_path, scheduler=address)


def test_a_cluster_without_workers_says_so(tmp_path, monkeypatch):
    make_files(tmp_path / "in", ["a"])
    monkeypatch.setattr(cluster_module, "_NO_WORKER_SECONDS", 0.2)
    with local_cluster(0) as cluster, pytest.raises(ClusterError, match="has no workers"):
        run(tmp_path, scheduler=cluster.scheduler_address)
