import compileall
import gc
import logging
import os
import signal
import sys
from contextlib import ExitStack
from textwrap import dedent
from types import SimpleNamespace

import pytest

from arena.execution import workers
from arena.runtime.locks import locked
from arena.runtime.process import BotProcess
from arena.runtime.sandbox import sandbox_problem
from arena.shipped import PACKAGE
from tests.support.command import SEED, Command, forget_installed_games
from tests.support.referee import AN_HOUR, Referee
from tests.support.sharing import forked_bots, shared_processes, stop_idle_bots

# A shell's `&` ignores Ctrl-C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
# As the command does: numpy's idle threads would spin on the other tests' cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(50_000)  # likewise

# In every other folder, each worker and each bot is a new process.
SHARING_PROCESSES = {"bots", "cli", "competitions", "course", "docs", "examples", "releases", "web"}
# Here, and in a test that needs the sandbox, each bot is a new Python. Elsewhere it is forked.
REAL_STARTS = {"kit", "runtime", "submissions", "windows"}


def pytest_configure(config):
    """Keeps bytecode, or each of a thousand workers and bots would compile its imports anew."""
    config.addinivalue_line("markers", "forked: it asks for a sandbox, but its bots need none")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.dont_write_bytecode = False
    compileall.compile_dir(PACKAGE, quiet=2)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, as many tests wait for a timeout or a poll."""
    return workers.machine.core_count() + 1


def pytest_collection_finish():
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """Shares processes by the test's folder. A fixture would come after those of wider scope."""
    folder = item.path.parent.name
    if folder in REAL_STARTS:
        stop_idle_bots()
        return (yield)
    with ExitStack() as patches:
        sandboxed = {"needs_sandbox", "sandboxed"} & {*item.fixturenames}
        if sys.platform == "linux" and (not sandboxed or item.get_closest_marker("forked")):
            patches.enter_context(forked_bots())
        if folder in SHARING_PROCESSES:
            patches.enter_context(shared_processes())
        return (yield)


def pytest_unconfigure():
    stop_idle_bots()


@pytest.fixture(autouse=True, scope="session")
def one_worker_by_default():
    """Each worker starts its own bots, and the other cores have tests of their own.

    A test of several workers asks for `jobs`, or gives its command a process.
    """
    with pytest.MonkeyPatch.context() as patch:
        one_core = SimpleNamespace(cores=workers.machine.cores, core_count=lambda: 1)
        patch.setattr(workers, "machine", one_core)
        patch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")  # for a game's own tests
        yield


@pytest.fixture(autouse=True)
def warnings_reach_caplog():
    """A command that ran in this process has sent them to the terminal instead."""
    logging.getLogger("arena").propagate = True


@pytest.fixture
def arena(tmp_path):
    """The command, in an empty folder."""
    return Command(tmp_path)


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    """The command in a folder where the default field has played 20 deals. Only read it."""
    root = tmp_path_factory.getbasetemp()
    root = root.parent if "PYTEST_XDIST_WORKER" in os.environ else root  # one for all of them
    arena, done = Command(root / "played"), root / "played.done"
    arena.folder.mkdir(exist_ok=True)
    with locked(arena.folder):
        if not done.exists():
            arena.as_process()("tournament", "--deals", 20, "--seed", SEED, "--jobs", 2)
            done.touch()
    return arena


@pytest.fixture(scope="session")
def needs_sandbox():
    if problem := sandbox_problem():
        pytest.skip(f"there is no sandbox, as {problem}")


@pytest.fixture
def make_referee(tmp_path):
    """Takes the fields of a Confinement. By default it has the sandbox where there is one."""
    made = []

    def make(**confinement):
        if "sandboxed" not in confinement:
            confinement["sandboxed"] = sandbox_problem() is None
        made.append(Referee(tmp_path, **confinement))
        return made[-1]

    yield make
    for referee in made:
        referee.pool.clear()


@pytest.fixture
def referee(make_referee):
    return make_referee()


@pytest.fixture
def unhurried_random(monkeypatch):
    """Gives the house bot `random` an hour a move, where a short limit is meant for the other."""
    ask = BotProcess.ask

    def ask_patiently(bot, request, turns, limit, bank=None):
        limit = AN_HOUR if bot._manifest.script == "random.py" else limit
        return ask(bot, request, turns, limit, bank)

    monkeypatch.setattr(BotProcess, "ask", ask_patiently)


@pytest.fixture(params=["sandboxed", "unsandboxed"])
def sandboxed(request):
    if request.param == "sandboxed":
        request.getfixturevalue("needs_sandbox")
    return request.param == "sandboxed"


@pytest.fixture
def needs_linux():
    if sys.platform != "linux":
        pytest.skip("the limits and the fair clock need Linux")


@pytest.fixture
def install_game(tmp_path, monkeypatch):
    """Installs a package for one test. Its module must define the class Game."""

    def install(name, source):
        (tmp_path / f"plugin_{name}.py").write_text(dedent(source))
        info = tmp_path / f"plugin_{name}-1.0.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Name: plugin-{name}\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(f"[arena.games]\n{name} = plugin_{name}:Game\n")
        monkeypatch.syspath_prepend(tmp_path)
        forget_installed_games()

    yield install
    for module in tmp_path.glob("plugin_*.py"):
        sys.modules.pop(module.stem, None)
    forget_installed_games()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _no_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _no_skip_in_ci((yield))


def _no_skip_in_ci(report):
    """CI installs all that the tests need, so there a skip would hide a test."""
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Skipped in CI: {report.longrepr}"
    return report
