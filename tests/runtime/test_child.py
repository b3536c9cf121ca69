import os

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
