"""A busy host costs a bot no time, and its own threads win it none."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psutil
import pytest

from arena.execution.workers import WorkerProcess
from arena.runtime.clock import Clock, Meter, Usage, wait_within
from tests.support.command import wait_until
from tests.support.referee import kinds_of

ON_ONE_CORE = "os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])\nturns = []\n"
ASLEEP = Usage()
STARVED = Usage(ready=True, starved=True)


def seconds_until_late(usage, seconds=0.125):
    """On a clock of 1.25 s, whose tick is exact in binary."""
    clock = Clock(1.25)
    while clock.remaining > 0 and clock.elapsed < 100:
        clock.advance(seconds, usage)
    return clock.elapsed


@pytest.mark.parametrize(
    ("usage", "late_after"),
    [
        pytest.param(ASLEEP, 1.25, id="asleep"),
        pytest.param(Usage(ran=0.125, ready=True), 1.25, id="thinking"),
        pytest.param(Usage(ran=1, ready=True), 1.25, id="on eight cores"),
        pytest.param(Usage(ran=0.03125, waited=0.09375, ready=True), 5, id="a quarter of a core"),
        pytest.param(Usage(ran=0.125, waited=0.5, ready=True), 1.25, id="behind its own threads"),
        pytest.param(Usage(waited=0.0625), 2.5, id="half asleep, half queueing"),
        pytest.param(STARVED, 100, id="never given a core"),
    ],
)
def test_when_a_bot_is_late(usage, late_after):
    assert seconds_until_late(usage) == late_after


def test_a_stalled_referee_costs_two_ticks_at_most():
    clock = Clock(1.0)
    clock.advance(3600, ASLEEP)
    assert clock.remaining == pytest.approx(0.8)


def test_a_long_wait_is_excused_before_and_after_linux_reports_it():
    clock = Clock(1.0)
    for _ in range(30):
        clock.advance(0.1, STARVED)
    assert clock.remaining == pytest.approx(1.0)
    clock.advance(0.1, Usage(ran=0.1, waited=3.0))
    assert clock.remaining == pytest.approx(0.9)


def test_waiting_cannot_be_saved_up_for_sleep():
    clock = Clock(1.0)
    clock.advance(0.1, Usage(waited=50))
    clock.advance(0.1, Usage(waited=50))
    for _ in range(11):
        clock.advance(0.1, ASLEEP)
    assert clock.remaining < 0


def test_work_done_before_the_request_is_not_charged():
    clock = Clock(1.0)
    clock.advance(0.1, Usage(ran=50))
    assert clock.remaining == pytest.approx(0.9)


def test_loading_is_off_the_clock(referee):
    ready = referee.random_bot()
    loads = referee.bot("loads", top="time.sleep(2.5)")
    with ThreadPoolExecutor() as threads:  # one seating's start need not wait for the other's
        early = threads.submit(referee.pool.get, loads, 1, 2)
        result = referee.play(loads, ready, move_time=2)

    assert early.result()
    assert not kinds_of(result)


@contextmanager
def busy_core(processes):
    spin = ["sh", "-c", "while :; do :; done"]
    busy = [subprocess.Popen(spin, start_new_session=True) for _ in range(processes)]
    try:
        for process in busy:
            os.sched_setaffinity(process.pid, [min(os.sched_getaffinity(0))])
        yield
    finally:
        for process in busy:
            process.kill()
            process.wait()


def test_on_a_busy_core_a_thinker_loses_nothing_and_a_sleeper_still_loses(referee, needs_linux):
    thinks = """
        began, spent = time.monotonic(), time.thread_time()
        while turn.seat == 0 and not turns and time.monotonic() - began < 1.5 * turn.move_time:
            assert time.thread_time() - spent < turn.move_time / 2, "the core is not busy"
        turns.append(turn)
        print(time.monotonic() - began)
    """
    sleeps = "if turn.seat == 0 and turn.history[5:]: time.sleep(600)"
    thinker = referee.bot("thinker", thinks, ON_ONE_CORE)
    sleeper = referee.bot("sleeper", sleeps, ON_ONE_CORE)
    for seating in range(2):
        referee.pool.get(thinker, seating, 2)
        referee.pool.get(sleeper, seating, 2)

    with busy_core(12):
        result = referee.play(thinker, sleeper, move_time=0.5)

    assert max(map(float, result.output["thinker"].split())) > 0.5, "a plain clock would object"
    assert not kinds_of(result, bot=0)
    assert kinds_of(result, bot=1) == ["timeout"]


@pytest.mark.usefixtures("unhurried_random")
def test_a_bot_queueing_behind_its_own_threads_loses_on_time(referee, needs_linux):
    act = """
        until = time.process_time() + 3 * turn.move_time
        def work():
            while time.process_time() < until:
                hashlib.sha256(bytes(1 << 20))  # lets the other threads run
        crowd = [threading.Thread(target=work) for _ in range(16 * (turn.seat == 0))]
        for thread in crowd: thread.start()
        for thread in crowd: thread.join()
    """
    crowded = referee.bot("crowded", act, "import hashlib\n" + ON_ONE_CORE)

    result = referee.play(crowded, referee.random_bot(), move_time=0.25)

    assert kinds_of(result) == kinds_of(result, bot=0) == ["timeout"]


def test_a_referee_stopped_for_twice_the_limit_blames_nobody(make_referee, tmp_path):
    referee = make_referee(sandboxed=False)
    asked = tmp_path / "asked"
    act = f"""
        if not os.path.exists({str(asked)!r}):
            open({str(asked)!r}, "w").close()
            psutil.Process().parent().parent().suspend()  # its supervisor's referee
            time.sleep(0.1)
    """
    steady = referee.bot("steady", act, top="import psutil")
    match = referee.match(steady, referee.random_bot(), move_time=1)
    worker = WorkerProcess(referee.file_store)
    with ThreadPoolExecutor() as threads:
        playing = threads.submit(worker.play_and_wait, [match])
        try:
            wait_until(asked.exists)
            children = psutil.Process().children()
            (process,) = [
                each for each in children if str(referee.file_store.root) in each.cmdline()
            ]
            wait_until(lambda: process.status() == psutil.STATUS_STOPPED)
            with pytest.raises(TimeoutError):
                playing.result(2)
            process.resume()
            (result,) = playing.result()
        finally:
            worker.dismiss()
            worker.wait()

    assert not kinds_of(result)
    assert not result.retries


def test_the_time_that_a_check_reports_leaves_out_waiting_for_a_core(monkeypatch):
    """An 80 ms move that gets half of a core, under a limit of 100 ms."""
    now, meter = [0.0], Meter(None, ())
    monkeypatch.setattr("arena.runtime.clock.monotonic", lambda: now[0])
    meter.read = lambda: Usage(ran=0.005, waited=0.005)

    def receive(seconds):
        now[0] += 0.01
        return "move" if now[0] > 0.155 else None

    assert wait_within(0.1, meter, receive) == "move"
    assert meter.charged == pytest.approx(0.08)
