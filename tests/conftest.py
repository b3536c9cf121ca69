import os
import signal

import pytest

from arena.hosting.sandbox import sandbox_problem
from tests.support.command import SEED, Arena

# A shell's `&` ignores Ctrl-C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def arena(tmp_path):
    """The real command, in an empty folder."""
    return Arena(tmp_path)


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    """The command in a folder where the default field has played 20 deals. Only read it."""
    arena = Arena(tmp_path_factory.mktemp("played"))
    arena("tournament", "--deals", 20, "--seed", SEED)
    return arena


@pytest.fixture(scope="session")
def needs_sandbox():
    if problem := sandbox_problem():
        pytest.skip(f"there is no sandbox, as {problem}")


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
