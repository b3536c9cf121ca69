"""What every system must do alike. `tox -e windows` runs this file under Wine too."""

import os
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from arena.runtime import system
from arena.runtime.child import Child
from arena.runtime.command import Command
from arena.runtime.locks import locked


@pytest.fixture
def talk(tmp_path):
    """Starts Python code at the other end of two pipes."""
    with ExitStack() as stack:

        def start(code):
            (source, ours), (answers, sink) = system.open_input(), system.open_output()
            environment = system.environment_for(tmp_path) | {"PATH": os.environ["PATH"]}
            argv = [sys.executable, "-u", "-c", code]
            more = {"pipes": (source, sink), "record_errors": True}
            child = Child(Command(argv, environment, tmp_path, False, 2**30, **more))
            os.close(source)
            os.close(sink)
            stack.callback(os.close, ours)
            stack.callback(os.close, answers)
            stack.callback(child.stop)
            return child, ours, answers

        yield start


def test_a_pipe_tells_silence_from_an_answer_and_from_its_end(talk):
    child, ours, answers = talk("import os; os.write(1, input().encode()); exit('bye')")

    assert system.read_pipe(answers, 0) is system.read_pipe(answers, 0.01) is None
    assert system.write_pipe(ours, b"ping\n", 60) == 5
    assert [system.read_pipe(answers, 60), system.read_pipe(answers, 60)] == [b"ping", b""]
    assert (child.wait(60).code, child.tail()) == (1, "bye")
    with pytest.raises(BrokenPipeError):
        system.write_pipe(ours, b"anyone?\n", 60)


def test_a_long_write_arrives_whole_but_does_not_wait_for_one_who_never_reads(talk):
    code = "import sys, time; print(len(sys.stdin.buffer.read(300_000)), end=''); time.sleep(600)"
    _, ours, answers = talk(code)

    assert system.write_pipe(ours, bytes(300_000), 60) == 300_000
    assert system.read_pipe(answers, 60) == b"300000"
    assert system.write_pipe(ours, bytes(300_000), 0.01) < 300_000


def test_a_program_that_is_not_there_is_the_commands_fault(tmp_path):
    child = Child(Command(["./absent"], {"PATH": ""}, tmp_path, False, 2**30))

    assert child.wait(60).code == 127
    assert child.tail().startswith("Cannot run ./absent: ")


@pytest.mark.parametrize("make", [Path.touch, Path.mkdir])
@pytest.mark.parametrize("first", [False, True])
@pytest.mark.parametrize("second", [False, True])
def test_only_shared_locks_go_together(tmp_path, make, first, second):
    make(path := tmp_path / "locked")

    def is_free():
        try:
            with locked(path, shared=second, wait=False):
                return True
        except BlockingIOError:
            return False

    with locked(path, shared=first):
        assert is_free() == (first and second)
    assert is_free()
