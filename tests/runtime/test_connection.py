"""The ways in which gRPC has tripped up other harnesses."""

import socket
import tempfile
import threading
from contextlib import ExitStack
from dataclasses import replace

import psutil
import pytest
import trio

from arena.engine.conditions import Conditions
from arena.engine.driver import table_message
from arena.engine.registry import find_rules
from arena.execution.workers import in_thread
from arena.http2 import socket_address
from arena.runtime.entrant import Entrant
from arena.runtime.process import BotFailure, BotProcess
from arena.runtime.program import Manifest
from arena.shipped import house_bots
from arena.v1.bot_pb2 import PlayRequest
from tests.bad_bots.catalogue import BAD_BOTS
from tests.support.command import Command, wait_until
from tests.support.referee import Referee, forfeits_of, key_that_spoils, kinds_of
from tests.support.remote import running_by_hand, serve

# It makes its socket some time before it listens, and prints what the first caller sends.
EAVESDROPPER = """
import os, socket, time
server = socket.socket(socket.AF_UNIX)
server.bind(os.environ["ARENA_ADDRESS"].removeprefix("unix:"))
time.sleep(0.1)
server.listen()
listening = time.monotonic()
caller, _ = server.accept()
print(time.monotonic() - listening)
caller.send(bytes([0, 0, 0, 4, 0, 0, 0, 0, 0]))  # HTTP/2's empty SETTINGS
heard = b""
while b"user-agent" not in heard:
    heard += caller.recv(4096)
print(heard)
"""


@pytest.fixture(scope="module")
def remote(tmp_path_factory):
    """The bot that answers late at times, started by hand at a TCP port."""
    folder = BAD_BOTS["answers_late"].write(tmp_path_factory.mktemp("remote"))
    with running_by_hand(folder / "answers_late.py") as address:
        program = Referee(folder, sandboxed=False).random_bot().program
        yield Entrant("remote", replace(program, manifest=Manifest(address=address)))


def ask_nothing(process):
    """Returns the sequence of its answer."""
    request = PlayRequest(table=table_message(Conditions.of(find_rules("cobweb")), table_id=0))
    return process.ask(request.SerializeToString(), turns=0, limit=60).sequence


def eavesdrop(referee):
    with pytest.raises(BotFailure):
        referee.pool.get(referee.command("ear", "python3", "-c", EAVESDROPPER), 0, 2)
    delay, heard = referee.pool.take_output()["ear"].splitlines()
    return float(delay), heard


def test_the_authority_is_one_that_every_server_accepts(referee):
    _, heard = eavesdrop(referee)
    assert r":authority\tlocalhost" in heard


def test_a_refused_connection_costs_no_second_of_backoff(referee):
    """gRPC's own backoff would make every try late, and a busy machine only some."""
    assert wait_until(lambda: eavesdrop(referee)[0] < 0.5)


def test_a_late_reply_from_a_process_that_lives_on_spoils_no_other_game(referee, remote):
    key = key_that_spoils({(0, 0)}, 2)

    result = referee.play(remote, referee.random_bot(), deals=2, move_time=2, table_key=key)

    assert {place: each.kind for place, each in forfeits_of(result).items()} == {(0, 0): "timeout"}


def test_a_second_bot_on_a_busy_port_fails_loudly(remote):
    with serve(house_bots()["random"], remote.program.manifest.address) as second:
        try:
            _, complaint = second.communicate(timeout=60)
        finally:
            second.kill()

    assert second.returncode == 1
    assert "Cannot listen at 127.0.0.1" in complaint


@pytest.mark.parametrize(
    "top",
    ["socket.setdefaulttimeout(0)", "socket.socket = None", "logging.basicConfig(level=1)"],
)
def test_what_a_bot_sets_up_for_itself_does_not_touch_its_server(referee, top):
    bot = referee.bot("odd", top=f"import logging, socket\n{top}")

    result = referee.play(bot, referee.random_bot())

    assert result.deals and not kinds_of(result) and not result.output


def test_a_bot_that_was_out_of_descriptors_takes_calls_again(referee, remote):
    limit = "import resource\nresource.setrlimit(resource.RLIMIT_NOFILE, (20, 20))"
    with running_by_hand(Command(referee.folder).write_bot("few", top=limit)) as address:
        with ExitStack() as callers:
            for _ in range(30):
                caller = callers.enter_context(socket.create_connection(socket_address(address)[1]))
            caller.settimeout(0.3)
            with pytest.raises(TimeoutError):
                caller.recv(1)
        program = replace(remote.program, manifest=Manifest(address=address))

        assert ask_nothing(referee.pool.get(Entrant("few", program), 0, 2)) == 1


def test_a_misspelt_address_is_told_from_a_busy_one():
    with serve(house_bots()["random"], "127.0.0.1") as bot:
        assert "rite ARENA_ADDRESS as 127.0.0.1:50051" in bot.communicate(timeout=60)[1]


def test_proxy_variables_change_nothing(referee, remote, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        for name in ("http_proxy", "https_proxy", "grpc_proxy"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{proxy.getsockname()[1]}")
        for name in ("no_proxy", "no_grpc_proxy"):
            monkeypatch.delenv(name, raising=False)

        result = referee.play(remote, referee.random_bot(), table_key=key_that_spoils((), 1))

    assert not kinds_of(result)


async def test_sixty_live_streams(referee, remote):
    together = threading.Barrier(60, timeout=60)
    sequences = []

    def converse(process):
        process.greet()
        for _ in range(2):
            sequences.append(ask_nothing(process))
            together.wait()

    with ExitStack() as stack:
        async with trio.open_nursery() as nursery:
            for _ in range(60):
                process = BotProcess(remote.program, referee.file_store, referee.confinement)
                stack.callback(process.stop)
                nursery.start_soon(in_thread, converse, process)

    assert sequences == [1] * 60 + [2] * 60


def test_long_paths_with_spaces_and_accents(sandboxed, tmp_path, monkeypatch):
    folder = tmp_path / ("výsledky 100% #1? " * 8)
    (folder / "tmp").mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(folder / "tmp"))
    referee = Referee(folder, sandboxed=sandboxed)

    with referee.pool as pool:
        assert ask_nothing(pool.get(referee.random_bot(), 0, 2)) == 1


def test_restarts_beside_a_live_stream_leave_nothing_behind(make_referee):
    """The counts are exact, so one leak in all of these shows."""
    referee = make_referee(sandboxed=False)
    live, brief = referee.pool.get(referee.random_bot(), 0, 2), referee.command("brief", "false")
    ask_nothing(live)
    me = psutil.Process()
    descriptors, children = me.num_fds(), set(me.children(recursive=True))

    for _ in range(25):
        with pytest.raises(BotFailure, match="exited with code 1"):
            referee.pool.get(brief, 0, 2)
        ask_nothing(live)

    assert me.num_fds() <= descriptors
    assert set(me.children(recursive=True)) <= children
