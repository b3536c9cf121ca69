import os
import subprocess
import sys

import pytest

from arena.runtime.child import Child
from arena.runtime.command import Command
from tests.support.command import wait_until


@pytest.mark.parametrize("terminal", [False, True])
def test_what_was_printed_is_taken_even_if_the_drainer_has_had_no_turn(
    tmp_path, monkeypatch, terminal
):
    monkeypatch.setattr(Child, "_drain", lambda self, output: None)
    argv = ["sh", "-c", "echo last words; touch printed; exec sleep 60"]
    child = Child(Command(argv, dict(os.environ), tmp_path, False, 2**30, terminal=terminal))
    try:
        wait_until((tmp_path / "printed").exists)
        assert [child.take_output(), child.take_output()] == ["last words\n", ""]
    finally:
        child.stop()


WOKEN = """
import signal, subprocess
from arena.runtime.supervisor import _Alarms

signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM])
bot = subprocess.Popen(["sh", "-c", "read go; while :; do :; done"], stdin=subprocess.PIPE)
try:
    print(_Alarms().set({bot.pid: []}, 0.2), signal.sigtimedwait([signal.SIGALRM], 0.3) is None)
    bot.stdin.close()
    print(signal.sigtimedwait([signal.SIGALRM], 60) is not None)
finally:
    bot.kill()
"""


def test_a_supervisor_is_woken_by_its_bots_work_and_not_by_the_time_that_it_waits():
    said = subprocess.check_output([sys.executable, "-c", WOKEN], text=True)
    assert said.split() == ["True", "True", "True"]
