"""Bots look for things that the test has set up. Without the sandbox, they find them all."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from arena.errors import ArenaError, HostError
from arena.runtime import launch, sandbox
from arena.runtime.confinement import MB, TMP_BYTES
from arena.runtime.process import BotFailure
from arena.runtime.sandbox import use_sandbox
from arena.runtime.toolchains import python_runtime
from arena.shipped import PACKAGE
from tests.support.command import Command
from tests.support.referee import kinds_of

SPY = """
import glob, json, os, socket, sys

def reaches(family, address):
    return socket.socket(family).connect_ex(address) == 0

def text(path):
    try:
        return open(path).read()
    except (OSError, UnicodeError):
        return ""

files, path, abstract, port, mark = json.loads(text("targets.json"))
found = {name: os.path.exists(file) for name, file in files.items()}
found["socket"] = reaches(socket.AF_UNIX, path)
found["abstract socket"] = reaches(socket.AF_UNIX, abstract)
found["port"] = reaches(socket.AF_INET, ("127.0.0.1", port))
found["process"] = any(mark in text(file) for file in glob.glob("/proc/*/cmdline"))
print(json.dumps(found))
"""


@pytest.fixture
def guarded(make_referee, needs_sandbox):
    return make_referee(sandboxed=True)


def output_of(referee, entrant):
    """Of a bot that only looks round and exits."""
    with pytest.raises(BotFailure, match="exited with code"):
        referee.pool.get(entrant, 0, 2)
    return referee.pool.take_output().get(entrant.label, "")


def shell(referee, script):
    return output_of(referee, referee.command("probe", "sh", "-c", script))


def write(folder, name, text="secret"):
    return Command(folder).write(name, text)


def listening(stack, family, address):
    server = stack.enter_context(socket.socket(family))
    server.bind(address)
    server.listen()
    return server.getsockname()


def test_a_spy_finds_nothing(make_referee, sandboxed, needs_linux, tmp_path, monkeypatch):
    referee = make_referee(sandboxed=sandboxed)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)  # a socket's path must be short
    mark = os.urandom(8).hex()
    files = {
        "database": write(tmp_path, "results/arena.db"),
        "home": write(tmp_path, "home/.ssh/key"),
        "another bot": referee.file_store.folder(referee.random_bot().program.files),
        "the checkout": __file__,
    }
    with ExitStack() as stack:
        listening(stack, socket.AF_UNIX, "s")
        listening(stack, socket.AF_UNIX, f"\0{mark}")
        _, port = listening(stack, socket.AF_INET, ("127.0.0.1", 0))
        stack.enter_context(subprocess.Popen(["sh", "-c", "read x", mark], stdin=subprocess.PIPE))
        targets = [files, f"/proc/{os.getpid()}/cwd/s", f"\0{mark}", port, mark]
        write(tmp_path, "spy/targets.json", json.dumps(targets, default=str))
        write(tmp_path, "spy/spy.py", SPY)

        found = json.loads(output_of(referee, referee.command("spy", "python3", "spy.py")))

    assert len(found) == 8
    assert found == dict.fromkeys(found, not sandboxed)


def test_a_bot_inherits_no_variables(make_referee, sandboxed, monkeypatch):
    monkeypatch.setenv("GRADING_TOKEN", "hunter2")
    look = "env; cat /proc/*/environ /proc/*/cmdline" if sandboxed else "env"

    seen = shell(make_referee(sandboxed=sandboxed), look)

    assert "hunter2" not in seen
    assert "OMP_NUM_THREADS=1" in seen


def test_the_package_is_shown_but_nothing_beside_it(guarded):
    assert shell(guarded, f'ls -A "{PACKAGE}"').count("sdk") == 1
    if PACKAGE.parent.name not in ("site-packages", "dist-packages"):  # an editable install
        assert (PACKAGE.parent / "results").is_dir()
        assert "results" not in shell(guarded, f'ls -A "{PACKAGE.parent}"').split()


def test_only_tmp_can_be_written_and_only_so_much(guarded):
    script = f"""
        for folder in . / /dev /usr "{PACKAGE}" "{sys.prefix}/lib" /tmp /dev/shm; do
            test -w "$folder" && echo "$folder"
        done
        for folder in /tmp /dev/shm; do
            head -c {TMP_BYTES + MB} /dev/zero > $folder/full 2> /dev/null
            wc -c < $folder/full
        done
        unshare --user true 2> /dev/null && echo "and it could mount more"
    """
    assert shell(guarded, script).split() == ["/tmp", "/dev/shm", str(TMP_BYTES), str(TMP_BYTES)]


def test_nothing_written_reaches_the_next_process(make_referee, sandboxed):
    referee = make_referee(sandboxed=sandboxed)
    folders = '. "$HOME" "$TMPDIR"' + (" /tmp /dev/shm" if sandboxed else "")
    script = f"""
        for folder in {folders}; do cat "$folder/note"; done 2> /dev/null
        for folder in {folders}; do echo "an old note" > "$folder/note"; done 2> /dev/null
        wc -l < "$HOME/note"
    """
    entrant = referee.command("diarist", "sh", "-c", script)

    assert [output_of(referee, entrant).strip() for _ in range(2)] == ["1", "1"]
    referee.file_store.verify(entrant.program.files)


def install_language(prefix, monkeypatch, link_folder=None):
    """An interpreter that needs its library, and then runs a shell script."""
    write(prefix, "lib/standard", "the library\n")
    program = write(prefix, "bin/lang", f'#!/bin/sh\ncat "{prefix}/lib/standard"\neval "$1"\n')
    program.chmod(0o755)
    if link_folder:
        link_folder.mkdir(parents=True, exist_ok=True)
        (link_folder / "lang").symlink_to(program)
    monkeypatch.setenv("PATH", str(link_folder or program.parent), prepend=os.pathsep)


@pytest.mark.parametrize("link", [None, ".local/bin", "bin"])
def test_a_toolchain_under_home_is_shown_without_the_home(link, guarded, tmp_path, monkeypatch):
    home = tmp_path / "home"
    monkeypatch.setenv("HOME", str(home))
    for name in (".netrc", ".lang/credentials", ".local/share/keyring", "bin/mine"):
        write(home, name)
    install_language(home / ".lang", monkeypatch, link and home / link)

    entrant = guarded.command("native", "lang", f'grep -rl secret "{home}"')

    assert output_of(guarded, entrant) == "the library\n"


def test_results_inside_a_shown_folder_are_hidden(
    make_referee, needs_sandbox, tmp_path, monkeypatch
):
    install_language(tmp_path / "lang", monkeypatch)
    results = write(tmp_path, "lang/lib/results/arena.db").parent
    referee = make_referee(sandboxed=True, hidden=(results,))

    entrant = referee.command("native", "lang", f'ls -A "{results}"')

    assert output_of(referee, entrant) == "the library\n"


def test_a_project_under_usr_src_shows_only_its_toolchain(needs_sandbox, tmp_path, monkeypatch):
    usr, project = tmp_path / "usr", tmp_path / "usr/src/app"
    monkeypatch.setattr(sandbox, "_SYSTEM", [*sandbox._SYSTEM, str(usr)])
    monkeypatch.setattr(sandbox, "_SOURCES", [usr / "src"])
    for name in ("contest.toml", "results/arena.db", "venv/lib/module", "venv/lib/results/db"):
        write(project, name)

    command = sandbox.sandboxed(
        ["find", str(usr), "-type", "f", "-o", "-writable"],
        shown=[project / "venv/lib"],
        hidden=[project / "results", project / "venv/lib/results"],
    )

    assert subprocess.check_output(command, text=True) == f"{project}/venv/lib/module\n"


def test_a_bot_outlives_the_thread_that_started_it(guarded):
    table = guarded.random_bot("a"), guarded.random_bot("b")
    with ThreadPoolExecutor(1) as thread:
        thread.submit(guarded.pool.get, table[0], 0, 2).result()

    result = guarded.play(*table)

    assert (kinds_of(result), result.starts) == ([], 3)


def break_bubblewrap(folder, monkeypatch, complaint):
    (folder / "bin").mkdir()
    if complaint:
        write(folder, "bin/bwrap", f"#!/bin/sh\necho '{complaint}' >&2\nexit 1\n").chmod(0o755)
    monkeypatch.setenv("PATH", str(folder / "bin"))


@pytest.mark.parametrize(
    ("complaint", "cure"),
    [
        (None, "apt install bubblewrap"),
        ("bwrap: Unknown option --cap-drop", "version 0.4 or later"),
        ("bwrap: setting up uid map: Permission denied", "apparmor_restrict_unprivileged_userns"),
    ],
)
def test_without_a_working_bubblewrap(complaint, cure, needs_linux, tmp_path, monkeypatch, caplog):
    break_bubblewrap(tmp_path, monkeypatch, complaint)

    assert not use_sandbox("off")
    assert not caplog.messages
    assert not use_sandbox("auto")
    assert [cure in message for message in caplog.messages] == [True]
    with pytest.raises(ArenaError, match=cure):
        use_sandbox("on")


def test_a_sandbox_that_stops_working_is_not_the_bots_fault(guarded, tmp_path, monkeypatch):
    table = guarded.random_bot("a"), guarded.random_bot("b")
    break_bubblewrap(tmp_path, monkeypatch, "bwrap: No space left on device")

    with pytest.raises(HostError, match="No space left on device"):
        guarded.play(*table)


def test_a_home_inside_the_environment_hides_no_part_of_it(guarded, monkeypatch):
    monkeypatch.setenv("HOME", f"{sys.prefix}/src")
    python_runtime.cache_clear()
    try:
        assert not kinds_of(guarded.play(guarded.random_bot("a"), guarded.random_bot("b")))
    finally:
        python_runtime.cache_clear()


def test_a_sandbox_in_which_no_sdk_bot_starts_is_the_hosts_fault(guarded, monkeypatch):
    monkeypatch.setattr(launch, "python_runtime", list)

    with pytest.raises(HostError, match="Not even a house bot starts in this machine's sandbox"):
        guarded.play(guarded.random_bot("a"), guarded.random_bot("b"))


def test_an_old_bubblewrap_keeps_the_limit_on_tmp_and_says_what_is_weaker(
    guarded, tmp_path, monkeypatch, caplog
):
    old = f"""#!/bin/sh
        for word; do case $word in --size|--disable-userns)
            echo "bwrap: Unknown option $word" >&2; exit 1
        esac; done
        exec {shutil.which("bwrap")} "$@"
    """
    write(tmp_path, "bin/bwrap", old).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    fills = f"head -c {TMP_BYTES + MB} /dev/zero > /dev/shm/full; sleep 60"

    assert use_sandbox("on")
    assert not kinds_of(guarded.play(guarded.random_bot("a"), guarded.random_bot("b")))
    with pytest.raises(BotFailure, match="put more than 64 MB into /tmp or /dev/shm"):
        guarded.pool.get(guarded.command("filler", "sh", "-c", fills), 0, 2)
    assert "older than 0.8" in caplog.text and "mount a folder of its own" in caplog.text


def test_what_c_prints_is_not_held_back(guarded):
    """sed uses stdio, which fills a buffer first unless it writes to a terminal."""
    killed = "(echo a line; sleep 0.3; kill -9 0) | sed s/a/one/"
    with pytest.raises(BotFailure, match="one line"):
        guarded.pool.get(guarded.command("native", "sh", "-c", killed), 0, 2)


@pytest.mark.skipif(not shutil.which("java"), reason="java is not installed")
def test_java_sizes_its_heap_from_the_limit(guarded):
    flags = shell(guarded, "echo $ARENA_MEMORY; java -XX:+PrintFlagsFinal | grep -w MaxHeapSize")
    limit = int(flags.split()[0])
    assert (
        limit == 1024 * MB and 0.5 < int(re.search(r"MaxHeapSize += (\d+)", flags)[1]) / limit < 0.7
    )
