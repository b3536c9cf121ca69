"""Plays a results folder's ladder in a process of its own, as `arena host` does."""

import subprocess
import sys
from contextlib import contextmanager

from arena.runtime.entrant import Capabilities
from arena.store.bots import add_version
from arena.store.database import open_store
from arena.submissions.build import take_in

SCRIPT = """
import logging, sys, threading
from arena import Arena
from arena.hosting.ladder import play_ladder
from arena.api import context_of

logging.basicConfig(level="WARNING")
stop = threading.Event()
threading.Thread(target=lambda: (sys.stdin.read(), stop.set()), daemon=True).start()
contest = Arena(config="arena.toml")
names = "game", "players", "move_time", "memory", "seed", "sandbox", "no_house", "jobs", "cluster"
play_ladder(context_of(contest, dict.fromkeys(names)), stop)
"""

UNTIMED = """
import arena.execution.ladder_loop, arena.formats.ladder
arena.formats.ladder._SECONDS_A_BLOCK = float("inf")
arena.formats.ladder.REPAYMENT = arena.execution.ladder_loop.REPAYMENT = 0
arena.execution.ladder_loop._HOLDUP = 60
"""
"""A prelude with which blocks form, and matches aside go on, however slow the machine is."""


def enter(arena, name, *act, **parts):
    """Writes a bot as `write_bot` does, and stores it without the time that a check takes."""
    with open_store(arena.folder / "results", write=True) as store:
        program = take_in(arena.write_bot(name, *act, **parts), store.files)
        return add_version(store, name, program, Capabilities())[0]


@contextmanager
def ladder_in(arena, prelude=""):
    """Uses the folder's arena.toml, and logs to ladder.log. Unless killed, it must end cleanly."""
    invocation = arena._invocation(()) | {"args": [sys.executable, "-P", "-c", prelude + SCRIPT]}
    with (
        (arena.folder / "ladder.log").open("w") as log,
        subprocess.Popen(**invocation, stdin=subprocess.PIPE, stderr=log) as process,
    ):
        yield process
    assert process.returncode in (0, -9), (arena.folder / "ladder.log").read_text()
