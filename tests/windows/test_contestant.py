"""A contestant's commands on Windows. `tox -e windows` runs these, under Wine."""

import re
import signal
import subprocess
from pathlib import Path

import httpx
import pytest

from tests.support.command import SEED, Command, wait_until, without_ids_and_timings

ONE_TABLE = "--deals", 1, "--jobs", 1, "--fresh-deals"
LINE_BOT = """
    import sys
    for line in sys.stdin:
        word, *rest = line.split() or [""]
        if word == "hello":
            print("ready", flush=True)
        elif word == "legal":
            move = rest[0]
        elif word == "go":
            print("žluťoučký", file=sys.stderr, flush=True)
            print(move, flush=True)
"""
LEAVES_A_CHILD = """
    import os, subprocess, sys, time
    def start_child():
        subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
"""


def as_notepad_saves(path):
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    return path


def write_line_bot(windows):
    as_notepad_saves(windows.write("lines/bot.py", LINE_BOT))
    manifest = 'protocol = "lines"\ncommand = "python3 made.py"\n'
    manifest += """build = ["python", "-c", "import os; os.rename('bot.py', 'made.py')"]"""
    as_notepad_saves(windows.write("lines/bot.toml", manifest))


def test_the_system_interface(windows):
    tests = Path(__file__).parents[1] / "runtime/test_system.py"
    (windows.folder / tests.name).write_bytes(tests.read_bytes())

    command = ["wine", windows.python, "-m", "pytest", tests.name]
    done = subprocess.run(command, cwd=windows.folder, input=b"", capture_output=True)

    assert done.returncode == 0, done.stdout.decode("cp1252")


def test_a_new_bot_is_checked_with_one_word_on_the_sandbox(windows):
    assert 'arena check "my bot.py"' in windows("new", "my bot").stdout
    as_notepad_saves(windows.folder / "my bot.py")

    done = windows("check", ".\\my bot.py", "--players", 2)

    assert "my-bot can play" in done.stdout
    assert done.stderr.count("without the sandbox") == 1


def test_one_seed_gives_the_same_games_and_results_move_both_ways(windows):
    linux = Command(windows.folder)
    as_notepad_saves(windows.write_bot("hráč/bot", top="from data.words import WORD; print(WORD)"))
    windows.write("hráč/data/words.py", "WORD = '勝'")
    flags = "--game", "hovnival", "--game", "pig", "--deals", 3, "--seed", SEED, "--jobs", 1

    windows("tournament", "./hráč", "random", *flags, "--results", "theirs")
    linux("tournament", "./hráč", "random", *flags, "--results", "ours")

    made_on_windows = without_ids_and_timings(linux.export("--results", "theirs"))
    assert made_on_windows == without_ids_and_timings(windows.export("--results", "ours"))
    assert len(made_on_windows) == 12 and not any(game["forfeits"] for game in made_on_windows)
    assert linux("output", "hráč", "--results", "theirs").stdout.endswith("勝\n")
    shown = windows("debug", 1, "hráč@1", "--seat", 0, "--results", "ours").stdout
    assert "\\u52dd\n" in shown
    assert "as recorded" in linux("debug", 1, "--seat", 0, "--results", "theirs").stdout


def test_a_bot_that_reads_lines_is_built_and_duels(windows):
    write_line_bot(windows)

    windows("duel", "lines", "bot.py", "--max-deals", 2, "--jobs", 1, "--fresh-deals", code=4)

    games = Command(windows.folder).export()
    assert games and not any(game["forfeits"] for game in games)
    assert "žluťoučký\n" in Command(windows.folder)("output", "lines").stdout


@pytest.mark.parametrize(
    ("act", "fault"), [("time.sleep(600)", "timeout"), ("os._exit(3)", "crash")]
)
def test_a_bot_that_fails_forfeits_and_leaves_no_process(windows, act, fault):
    windows.write_bot("bad", f"start_child(); {act}", top=LEAVES_A_CHILD)

    windows("tournament", "bad.py", "timid", *ONE_TABLE, "--move-time", "2s")

    forfeits = [each for game in Command(windows.folder).export() for each in game["forfeits"]]
    assert [each["kind"] for each in forfeits] == [fault, fault]
    assert fault == "timeout" or "exited with code 3" in forfeits[0]["detail"]


@pytest.mark.parametrize(
    ("command", "ending"),
    [("tournament random", signal.SIGINT), ("submit", signal.SIGINT), ("check", signal.SIGKILL)],
)
def test_ctrl_c_or_a_kill_leaves_no_process(windows, command, ending):
    mark = windows.folder / "thinking"
    act = f"start_child(); open({str(mark)!r}, 'w').close(); time.sleep(600)"
    windows.write_bot("slow", act, top=LEAVES_A_CHILD)
    arguments = [*command.split(), "slow.py", "--move-time", "1h"]

    with windows.start(*arguments, stdin=subprocess.PIPE) as started:
        wait_until(lambda: mark.exists() or started.poll() is not None, 120)
        assert mark.exists(), started.stderr.read()
        # The environment's python.exe only starts the real one.
        ours = [
            each for each in windows.processes() if "slow.py --move" in " ".join(each.cmdline())
        ]
        (real,) = [each for each in ours if each.pid != started.pid]
        real.send_signal(ending)
        told = started.communicate(timeout=60)[1]

    assert "Traceback" not in told
    assert ending == signal.SIGKILL or started.returncode == 130


def test_serve_shows_a_replay_and_host_is_refused(windows):
    Command(windows.folder)("tournament", "bot.py", "timid", *ONE_TABLE)

    with windows.start("serve", "--port", 0, stdin=subprocess.PIPE) as server:
        url = re.search(r"http://\S+", server.stdout.readline())[0]
        page = httpx.get(f"{url}game-1.html", trust_env=False, timeout=60)
        for process in windows.processes():
            process.send_signal(signal.SIGINT)
        server.communicate(timeout=60)

    assert "timid" in page.text and server.returncode == 130
    assert "needs Linux" in windows.error("host")


def test_a_bot_made_there_is_accepted_by_a_linux_host(windows, tmp_path, needs_sandbox):
    host = Command(tmp_path / "contest")
    host.write("class.csv", "id,name,alias\n1,Ann,ann\n")
    host("roster", "class.csv")
    write_line_bot(windows)

    with host.start("host", "--game=pig", "--move-time=5s", "--port=0", "--jobs=1") as hosting:
        try:
            url = re.search(r"http://\S+", hosting.stdout.readline())[0]
            (invited,) = host.json("invite", "--url", url)
            first = windows("submit", "lines", "--to", invited["link"])
            again = windows("submit", ".\\bot.py", "--to")
        finally:
            hosting.terminate()

    assert "ann@1" in first.stdout and "ann@2" in again.stdout and "is older" not in first.stderr
