import os
import subprocess
from pathlib import Path

from arena.runtime.system import pass_on_niceness
from tests.support.command import wait_until


def test_a_new_session_gets_our_niceness(monkeypatch):
    monkeypatch.setattr(os, "getpriority", lambda *_: 7)
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, start_new_session=True) as process:
        group = Path(f"/proc/{process.pid}/autogroup")

        def passed_on():  # the kernel takes only ten such changes a second
            pass_on_niceness(process.pid)
            return not group.exists() or group.read_text().split()[-1] == "7"

        assert wait_until(passed_on, 10)
