"""What a contest's guards ask of an entry, against an index that is served here."""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from arena import Arena
from arena.api import context_of
from arena.context import Context
from arena.entries.entering import Entry, enter
from arena.errors import ArenaError, HostError
from arena.runtime.confinement import BuildGuards, Confinement
from arena.settings.declared import Settings
from arena.submissions.build import prepare
from tests.submissions.files import BOT, names_in, write, write_tar, write_wheel

pytestmark = pytest.mark.usefixtures("needs_sandbox")

QUICKLY = Settings(game=["cobweb"], players=2, allow_remote=True)


def guarded(**guards):
    return Confinement(sandboxed=True, guards=BuildGuards(**guards))


def built_by(folder, script, bot=BOT):
    return write(
        folder, {"bot.py": bot, "bot.toml": f"build = {json.dumps(['sh', '-ec', script])}"}
    )


@pytest.fixture
def index(tmp_path, monkeypatch):
    """Has the wheel `tiny`, the source `unbuilt`, and `pointer`, which asks for an address."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    root = write(tmp_path / "index", {})

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            server.requests.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=root)) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        wheel = write_wheel(root / "tiny", "tiny")
        write_wheel(root / "pointer", "pointer", f"tiny @ {server.url}/tiny/{wheel.name}")
        write_tar(write(root / "unbuilt", {}) / "unbuilt-1.0.tar.gz", {"unbuilt-1.0/setup.py": ""})
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("requirements", "message"),
    [
        ("unbuilt", "only wheels(?s:.*)No matching distribution found for unbuilt"),
        ("elsewhere", "No matching distribution found for elsewhere"),
        ("pointer", "from outside(?s:.*)asks for tiny ?@"),
        ("tiny\n--extra-index-url https://127.0.0.1:1/", "remove --extra-index-url"),
    ],
)
def test_only_wheels_of_the_index_are_installed(
    tmp_path, file_store, index, monkeypatch, requirements, message
):
    monkeypatch.setenv("PIP_FIND_LINKS", str(write_wheel(tmp_path / "own", "elsewhere").parent))
    entry = write(tmp_path / "entry", {"bot.py": "", "requirements.txt": requirements})
    with pytest.raises(ArenaError, match=message):
        prepare(entry, file_store, guarded(package_index=index.url))
    assert not [path for path in index.requests if path.startswith("/tiny") or ".tar" in path]


def test_an_index_that_fails_is_the_hosts_trouble(tmp_path, file_store, index, monkeypatch):
    monkeypatch.setenv("PIP_RETRIES", "0")
    monkeypatch.setattr(index.RequestHandlerClass.func, "do_GET", lambda self: self.send_error(503))
    entry = write(tmp_path / "entry", {"bot.py": "", "requirements.txt": "tiny"})
    with pytest.raises(HostError, match="index does not answer"):
        prepare(entry, file_store, guarded(package_index=index.url))


@pytest.mark.parametrize(
    ("megabytes_free", "script", "hosts"),
    [
        (1, "exit 1", True),
        (100, "cat /etc/passwd > /dev/full", True),
        (100, "exit 1", False),
        (9000, "cat /etc/passwd > /dev/full", False),
    ],
)
def test_a_full_disk_is_the_hosts_trouble(
    tmp_path, file_store, monkeypatch, megabytes_free, script, hosts
):
    usage = shutil.disk_usage(tmp_path)._replace(used=0, free=megabytes_free * 2**20)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    with pytest.raises(ArenaError) as failure:
        prepare(built_by(tmp_path / "entry", script), file_store, guarded())
    assert isinstance(failure.value, HostError) == hosts


def test_a_build_has_the_network_only_if_it_is_allowed(tmp_path, file_store, index):
    fetch = f"import socket; socket.create_connection(('127.0.0.1', {index.server_port}))"
    entry = built_by(tmp_path / "entry", f'python3 -c "{fetch}"')
    prepare(entry, file_store, Confinement(sandboxed=True))
    prepare(entry, file_store, guarded(network=True))
    with pytest.raises(ArenaError, match=r"which has no network(?s:.*)ConnectionRefused"):
        prepare(entry, file_store, guarded())


def test_a_build_without_the_network_is_told_no_password(tmp_path, file_store, monkeypatch):
    monkeypatch.setenv("PIP_INDEX_URL", "http://ann:hunter2@127.0.0.1:1/")
    program = prepare(built_by(tmp_path / "entry", "env > seen"), file_store, guarded())
    seen = (file_store.folder(program.files) / "seen").read_text()
    assert "PATH=" in seen
    assert "hunter2" not in seen


@pytest.mark.parametrize(
    "script",
    [
        "yes > one",
        "for at in . /tmp /dev/shm; do head -c 900000 /dev/zero > $at/n; done; sleep 600",
        "for n in 1 2 3; do head -c 900000 /dev/zero > $n; done; sleep 600",
        "exec 3> a 4> b; rm a b; for n in 3 4; do head -c 1500000 /dev/zero >&$n; done; sleep 600",
    ],
)
def test_a_build_is_stopped_at_its_cap(tmp_path, file_store, script):
    with pytest.raises(ArenaError, match=r"While it is built.* over 2 MB"):
        prepare(built_by(tmp_path / "entry", script), file_store, guarded(megabytes=2))


def test_only_an_accepted_entry_leaves_files(tmp_path, index):
    def submit(*paths):
        entries = [Entry(path, path.name, label="the upload") for path in paths]
        guards = BuildGuards(index.url)
        return enter(Context(tmp_path / "results", settings=QUICKLY), entries, guards=guards)

    submit()
    before = names_in(tmp_path / "results" / "bots")
    failing, faulty, remote = submit(
        built_by(tmp_path / "failing", "echo made > file; exit 3"),
        built_by(tmp_path / "faulty", "echo made > file", bot="def"),
        write(tmp_path / "remote", {"bot.toml": f'address = "127.0.0.1:{index.server_port}"'}),
    )
    assert "exited with code 3" in failing.remark
    assert faulty.remark == "It cannot play; correct the fault."
    assert remote.remark.startswith("the upload is a remote bot, and this contest takes none")
    assert names_in(tmp_path / "results" / "bots") == before

    good = built_by(tmp_path / "good", "echo > made.py", bot=f"import made, tiny\n{BOT}")
    write(good, {"requirements.txt": "tiny"})
    assert submit(good)[0].status == "new"
    index.requests.clear()
    assert submit(write(good, {"notes.txt": ""}))[0].status == "updated"
    assert index.requests == []


def test_a_build_leaves_nothing_after_kill_9(tmp_path, arena):
    def wait_until(condition):
        while not condition():
            time.sleep(0.02)

    arena.write("arena.toml", "build-network = false")
    built_by(tmp_path / "slow", "touch begun; sleep 600")
    command = [sys.executable, "-m", "arena", "submit", "slow", "--results", "results"]
    with subprocess.Popen(command, cwd=tmp_path) as process:
        wait_until(lambda: process.poll() or any("begun" in at[2] for at in os.walk(tmp_path)))
        process.kill()
    assert process.returncode == -signal.SIGKILL
    wait_until(lambda: not any((tmp_path / "results/bots/tmp").iterdir()))
    assert not list((tmp_path / "results").rglob("bot.toml"))


def test_check_applies_the_guards_of_the_config(tmp_path, arena):
    write(tmp_path / "far", {"bot.toml": 'address = "127.0.0.1:1"'})
    arena.write("arena.toml", "build-network = false")
    assert "this contest takes none" in arena.error("check", "far")


def test_the_index_may_be_a_folder_beside_the_config(tmp_path, file_store):
    config = write(tmp_path / "contest", {"arena.toml": 'package-index = "our wheels"'})
    contest = Arena(config=config / "arena.toml")
    with pytest.raises(ArenaError, match=r"line 1.*or a folder of wheels"):
        context_of(contest).config.guards()
    write_wheel(config / "our wheels", "tiny")
    entry = write(tmp_path / "entry", {"bot.py": "", "requirements.txt": "tiny"})
    program = prepare(
        entry, file_store, Confinement(True, guards=context_of(contest).config.guards())
    )
    assert "tiny.py" in names_in(file_store.folder(program.packages))
