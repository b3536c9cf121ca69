"""Runs the `arena` command as a user would, but in the test's own process where it can."""

import json
import logging
import os
import subprocess
import sys
import tempfile
import textwrap
import threading
import time
from contextlib import chdir, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner

from arena import cli
from arena.engine import registry
from arena.engine.replay_file import export_row, from_json, to_json
from arena.runtime.toolchains import python_runtime
from arena.shipped import game_bot_folders

SEED = "a seed that is long enough to be safe"


_NEED_A_PROCESS = {"host", "serve"}  # they take over its signals


@dataclass
class Command:
    """The command in one working folder, so its data lies in `folder / "results"`.

    Starting Python costs a hundred times as much as most commands, so a command gets a process
    only through `as_process`, `within` or `start`, or where `_needs_a_process` finds a reason.
    """

    folder: Path
    environment: dict = field(default_factory=dict)
    wrapper: tuple = ()
    own_process: bool = False

    def __call__(self, *arguments, code=0, input=""):
        """Fails the test on another exit code; `code=None` takes any."""
        words = list(map(str, arguments))
        if self._needs_a_process(words):
            invocation = self._invocation(words)
            done = subprocess.run(**invocation, input=input, capture_output=True, timeout=240)
        else:
            done = _call_here(words, self.folder, self.environment, input)
        assert code in (None, done.returncode), f"{done.stdout}\n{done.stderr}"
        return done

    def as_process(self):
        """The same, in a new Python each time."""
        return replace(self, own_process=True)

    def within(self, *wrapper):
        """The same, started by another command."""
        return replace(self, wrapper=wrapper)

    def start(self, *arguments, **popen_options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(**self._invocation(arguments), **(pipes | popen_options))

    def json(self, *arguments, code=0):
        return json.loads(self(*arguments, "--json", code=code).stdout)

    def export(self, *arguments):
        return [json.loads(line) for line in self("export", *arguments).stdout.splitlines()]

    def error(self, *arguments, code=1):
        """The one sentence that a mistake gets."""
        lines = self(*arguments, code=code).stderr.splitlines()
        errors = [line for line in lines if line.startswith("Error: ")]
        assert errors == lines[-1:], lines
        assert not any("Traceback" in line for line in lines)
        return errors[0].removeprefix("Error: ")

    def write(self, name, text):
        """Writes a file in the working folder, and returns its path."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), "utf-8")
        return path

    def write_bot(self, name, act="return turn.rng.choice(turn.legal)", games=(), top=""):
        """Writes NAME.py: `top` runs at import, and `act` is the body of that method."""
        body = textwrap.indent(textwrap.dedent(act).strip(), " " * 8)
        lines = ["from arena.sdk import Bot", textwrap.dedent(top), "class Mine(Bot):"]
        lines += [f"    games = {list(games)!r}", "    def act(self, turn):", body, ""]
        return self.write(f"{name}.py", "\n".join(lines))

    def install_games(self, entry_points, *folders, bots=()):
        """Registers plug-ins whose modules lie in site/ or the folders. Returns the environment."""
        entries = "".join(f"{name} = {value}\n" for name, value in entry_points.items())
        entries += "[arena.game_bots]\n" + "".join(f"{n} = {v}\n" for n, v in dict(bots).items())
        self.write("site/plug_ins-1.dist-info/METADATA", "Name: plug-ins\nVersion: 1\n")
        self.write("site/plug_ins-1.dist-info/entry_points.txt", f"[arena.games]\n{entries}")
        path = os.pathsep.join(map(str, [self.folder / "site", *folders]))
        self.environment |= {"PYTHONPATH": path, "PYTHONDONTWRITEBYTECODE": "1"}
        return self._invocation(())["env"]

    def _needs_a_process(self, words):
        # All threads share the working folder and the standard streams.
        in_a_thread = threading.current_thread() is not threading.main_thread()
        # Libraries read their variables only once, and Dask is loaded only for a cluster.
        ours = "ARENA_", "PYTHON", *([] if "--cluster" in words else ["DASK_"])
        for_libraries = any(not name.startswith(ours) for name in self.environment)
        asked = self.own_process or self.wrapper or for_libraries
        return asked or in_a_thread or _NEED_A_PROCESS.intersection(words[:1])

    def _invocation(self, arguments):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("ARENA_")}
        return {
            "args": [*self.wrapper, sys.executable, "-P", "-m", "arena", *map(str, arguments)],
            "cwd": self.folder,
            "env": inherited | self.environment,
            "text": True,
        }


def _call_here(words, folder, environment, typed):
    unset = {name: None for name in os.environ if name.startswith("ARENA_")}
    runner = CliRunner(env=unset | environment, catch_exceptions=False)
    with (
        chdir(folder),
        _importable(environment.get("PYTHONPATH", "")),
        _logging_restored(),
        _redirected(0, typed),  # a bot under `debug` reads it
        _redirected(2) as from_workers,
    ):
        result = runner.invoke(cli.arena, words, typed)
        from_workers.seek(0)
        errors = from_workers.read() + result.stderr_bytes.decode()
    output = result.stdout_bytes.decode()  # `result.stdout` would hide carriage returns
    return subprocess.CompletedProcess(words, result.exit_code, output, errors)


def forget_installed_games():
    for lookup in (registry.game_entry_points, registry.installed_games, registry.find_rules):
        lookup.cache_clear()
    python_runtime.cache_clear()
    game_bot_folders.cache_clear()


@contextmanager
def _importable(python_path):
    """Gives this process the plug-ins that a new one would find, and then forgets them."""
    if not python_path:
        yield
        return
    folders, known = python_path.split(os.pathsep), set(sys.modules)
    with pytest.MonkeyPatch.context() as patch:
        for folder in reversed(folders):
            patch.syspath_prepend(folder)
        patch.setattr(sys, "dont_write_bytecode", True)  # a test may edit one within a second
        forget_installed_games()
        try:
            yield
        finally:
            for name in sys.modules.keys() - known:
                if str(getattr(sys.modules[name], "__file__", "")).startswith(tuple(folders)):
                    del sys.modules[name]
            forget_installed_games()


@contextmanager
def _logging_restored():
    """A command sends warnings to the terminal, where `caplog` would no longer see them."""
    logger = logging.getLogger("arena")
    handlers, level, propagate = logger.handlers, logger.level, logger.propagate
    try:
        yield
    finally:
        logger.handlers, logger.propagate = handlers, propagate
        logger.setLevel(level)


@contextmanager
def _redirected(descriptor, text=""):
    """Points a descriptor at a file that holds the text, and yields that file."""
    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="") as file:
        file.write(text)
        file.seek(0)
        original = os.dup(descriptor)
        os.dup2(file.fileno(), descriptor)
        try:
            yield file
        finally:
            os.dup2(original, descriptor)
            os.close(original)


def round_trip(exported):
    """An exported game, read and written again."""
    return json.loads(json.dumps(to_json(export_row(from_json(exported)))))


def without_ids_and_timings(replays):
    return [{k: v for k, v in each.items() if k not in ("id", "seconds")} for each in replays]


def wait_until(condition, seconds=60):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.05)
    return value


def still_running(processes):
    """Those of the psutil processes that have not ended."""
    alive = []
    for process in processes:
        try:
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                alive.append(process)
        except psutil.NoSuchProcess:
            continue
    return alive
