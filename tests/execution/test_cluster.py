"""A real Dask scheduler and workers, on loopback and over TLS."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

import psutil
import pytest

from tests.support.command import SEED, still_running, wait_until, without_ids_and_timings

pytest.importorskip("distributed", reason="the cluster extra is not installed")


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.processes = []
        key, certificate = str(folder / "key.pem"), str(folder / "certificate.pem")
        request = ["openssl", "req", "-x509", "-nodes", "-subj", "/CN=test", "-newkey", "rsa:2048"]
        subprocess.run(
            [*request, "-keyout", key, "-out", certificate], check=True, capture_output=True
        )
        tls = "DASK_DISTRIBUTED__COMM__TLS__"
        self.settings = {f"{tls}CA_FILE": certificate}
        for role in ("SCHEDULER", "WORKER", "CLIENT"):
            self.settings |= {f"{tls}{role}__KEY": key, f"{tls}{role}__CERT": certificate}

    def start_scheduler(self):
        file = self.folder / "scheduler.json"
        self._start("dask_scheduler", "--port", "0", "--scheduler-file", file)
        self.address = json.loads(wait_until(lambda: _whole(file)))["address"]

    def join(self, name, *flags, **environment):
        flags += ("--name", name, "--nthreads", "1", "--no-nanny")
        flags += ("--local-directory", self.folder / name)
        worker = self._start("dask_worker", self.address, *flags, **environment)
        wait_until(lambda: "Registered to" in worker.log.read_text())
        return psutil.Process(worker.pid)

    def _start(self, module, *arguments, **environment):
        command = [sys.executable, "-m", f"distributed.cli.{module}", *arguments]
        command += ["--host", "127.0.0.1", "--protocol", "tls", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0"]
        log = self.folder / f"{len(self.processes)}.log"
        with log.open("w") as file:
            environment = os.environ | self.settings | environment
            process = subprocess.Popen(command, env=environment, cwd=self.folder, stderr=file)
        process.log = log
        self.processes.append(process)
        return process


def _whole(file):
    text = file.read_text() if file.exists() else ""
    return text.endswith("}") and text


@contextmanager
def started(folder):
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed")
    cluster = Cluster(folder)
    try:
        cluster.start_scheduler()
        yield cluster
    finally:
        for process in cluster.processes:
            process.kill()
            process.wait()


@pytest.fixture
def cluster(tmp_path_factory, arena, needs_sandbox):
    with started(tmp_path_factory.mktemp("cluster")) as cluster:
        arena.environment |= cluster.settings
        yield cluster


@pytest.fixture(scope="module")
def cluster_of_one(tmp_path_factory, needs_sandbox):
    with started(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.join("only")
        yield cluster


@pytest.fixture
def remotely(cluster_of_one, arena):
    """The flags that play on it."""
    arena.environment |= cluster_of_one.settings
    return "--cluster", cluster_of_one.address


def test_results_equal_a_local_run_while_workers_die_and_join(cluster, arena, played):
    doomed, steady = cluster.join("doomed"), cluster.join("steady")
    steady.suspend()  # so that there is work left for the one that joins
    run = arena.start("tournament", "--cluster", cluster.address, "--deals", 20, "--seed", SEED)
    wait_until(lambda: list((cluster.folder / "doomed").rglob("arena-bots/folders/*/*.py")))
    bots = wait_until(lambda: len(tree := doomed.children(recursive=True)) > 3 and tree)
    doomed.kill()
    late = cluster.join("late")
    wait_until(lambda: list((cluster.folder / "late").rglob("arena-bots/folders/*/*.py")))
    steady.resume()
    _, errors = run.communicate(timeout=200)

    assert run.returncode == 0, errors
    assert "doomed left the cluster" in errors
    assert without_ids_and_timings(arena.export()) == without_ids_and_timings(played.export())
    assert {row["sandboxed"] for row in arena.json("results", "--show", "tournaments")} == {True}
    wait_until(lambda: not still_running(bots) and not steady.children() and not late.children())


def test_fresh_deals_and_formats_in_rounds_are_the_same_on_a_cluster(remotely, arena):
    flags = "--game", "cobweb", "--fresh-deals", "--deals", 15, "--seed", SEED
    for form in ["--settle", 1], ["--knockout"]:
        for workers in remotely, ["--jobs", 1]:
            arena("tournament", *form, *flags, *workers)

    games = arena.export()
    played = [
        [(g["deal_key"], g["moves"]) for g in games if g["tournament"] == n] for n in (1, 2, 3, 4)
    ]
    assert played[0] == played[1] and played[2] == played[3] and len(dict(played[0])) >= 60


def test_a_tuning_is_the_same_on_a_cluster(remotely, arena):
    top = "from arena.sdk import Param\nclass Bot(Bot): last = Param(0.5, low=0, high=1)"
    arena.write_bot(
        "mine", "return turn.legal[-1 if turn.rng.random() < self.last else 0]", top=top
    )
    tune = "tune", "mine.py", "--deals", 16, "--seed", SEED, "--game=cobweb", "--fresh-deals"

    assert arena.json(*tune, *remotely) == arena.json(*tune, "--results", "local")


def test_a_file_that_a_worker_has_lost_is_sent_again(cluster_of_one, remotely, arena):
    arena.write_bot("mine")
    play = "tournament", "mine.py", "random", "--game", "cobweb", *remotely
    arena(*play, "--deals", 2)
    for file in list((cluster_of_one.folder / "only").rglob("arena-bots/folders/*/*.py")):
        file.unlink()

    arena(*play, "--deals", 2)

    assert [row["forfeits"] for row in arena.json("ratings")] == [0, 0]


def test_unfit_workers_are_refused_by_name(cluster, arena):
    older = cluster.folder / "older.py"
    older.write_text("import arena\narena.__version__ = '0.9'\n")
    cluster.join("stale", "--preload", older)
    cluster.join("bare", PATH=str(cluster.folder))
    errors = arena("tournament", "--cluster", cluster.address, code=1).stderr
    assert "The worker stale is refused: it runs arena 0.9" in errors
    assert "The worker bare is refused: it has no sandbox" in errors
    assert arena.json("games") == []

    arena.environment.clear()
    assert "TLS settings" in arena.error("tournament", "--cluster", cluster.address)


def test_a_missing_certificate_is_not_blamed_on_the_scheduler(remotely, arena):
    arena.environment["DASK_DISTRIBUTED__COMM__TLS__CA_FILE"] = "elsewhere.pem"
    assert "TLS settings name is missing" in arena.as_process().error("tournament", *remotely)
