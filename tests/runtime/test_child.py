import os
import subprocess
import sys

import pytest

from arena.runtime.child import Child
from arena.runtime.command import Command
from tests.support.command import wait_until
from tests.support.referee import forfeits_of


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


OVERRUNS_UNSEEN = """
if turn.seat == 0:
    os.kill(os.getppid(), signal.SIGSTOP)
    for _ in range(40):
        subprocess.Popen(["sleep", "600"])
    time.sleep(2)
    os.kill(os.getppid(), signal.SIGCONT)
    time.sleep(600)
"""


@pytest.mark.usefixtures("needs_linux")
def test_a_bot_that_is_late_before_its_supervisor_has_looked_is_told_of_its_limit(make_referee):
    referee = make_referee(sandboxed=False)  # so that it can hold its supervisor up
    bot = referee.bot("spawner", OVERRUNS_UNSEEN, top="import signal")

    result = referee.play(bot, referee.random_bot(), move_time=1)

    (forfeit,) = forfeits_of(result).values()
    assert (forfeit.kind, forfeit.detail) == ("limit", "The bot ran more than 32 processes.")
