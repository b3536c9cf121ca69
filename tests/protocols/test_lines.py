"""The dialogue with a bot that reads lines, and what its mistakes cost."""

import json
import os
import re
import subprocess
from dataclasses import replace
from random import Random

import pytest

from arena.engine.conditions import Conditions
from arena.engine.driver import Game, table_message
from arena.engine.registry import find_rules
from arena.protocols.dialogue import EngineSettings, MistakeError
from arena.protocols.lines import Lines
from arena.protocols.writer import LineWriter
from arena.runtime.pipes import PipeConnection
from arena.runtime.process import BotFailure, BotProcess
from arena.runtime.program import Manifest
from arena.v1 import bot_pb2
from tests.support.command import Command
from tests.support.referee import forfeits_of, games_of, kinds_of

CONDITIONS = Conditions.of(find_rules("cobweb"))


def shell_bot(go="echo 0", hello="echo ready", end=":", start=":"):
    cases = f"hello) {hello};; start) {start};; go) {go};; end) {end};;"
    return ["sh", "-c", f'while read -r word rest; do case "$word" in {cases} esac; done']


def first_turn(key):
    return bot_pb2.Turn.FromString(Game.under(CONDITIONS, key).turn())


def request(**fields):
    return bot_pb2.PlayRequest(table=table_message(CONDITIONS, 2**64 - 1, {"depth": 3}), **fields)


class Listener:
    """A program that always gives one answer."""

    def __init__(self, line="0"):
        self.lines, self._line = [], line
        self._dialogue = Lines(self, EngineSettings())
        self._hear(self._dialogue.greet(), "ready")

    def write(self, lines):
        self.lines += lines.splitlines()

    def unasked(self):
        return []

    def answer(self, request):
        return self._hear(self._dialogue.answer(request), self._line)

    def _hear(self, talk, line):
        with pytest.raises(StopIteration) as done:
            next(talk)
            talk.send(line)
        return done.value.value


class Piped(PipeConnection):
    def __init__(self, command, console=None):
        super().__init__(Manifest(command=tuple(command), protocol="lines"), console)
        self.process = subprocess.Popen(command, stdin=self.theirs[0], stdout=self.theirs[1])
        self.greet()
        self.receive(60)

    def answer(self, request):
        self.send(request.SerializeToString())
        return self.receive(60)


@pytest.fixture
def connect():
    programs = []

    def start(*arguments):
        programs.append(Piped(*arguments))
        return programs[-1]

    yield start
    for program in programs:
        program.process.kill()
        program.process.wait()
        program.close()


def enter(referee, command, name="mine", more='protocol = "lines"'):
    manifest = f"command = {json.dumps(command)}\n{more}"
    return referee.enter(Command(referee.folder).write(f"{name}/bot.toml", manifest).parent)


def test_a_game_from_its_start_to_its_end():
    turn, program = first_turn(b"one"), Listener()
    turn.seed, turn.bank_ms = 2**63 + 8127, 250
    ending = bot_pb2.Ending(
        game_id=turn.game_id, view=turn.view, places=[1, 2], scores=[5, -0.5], forfeited=[1]
    )
    served = program

    served.answer(request(turns=[turn]))
    served.answer(request(endings=[ending]))

    assert [line for line in program.lines if not line.startswith("view")] == [
        "hello 1",
        "start cobweb 2 0 8127 2147483647",
        "option open_catches 0",
        "option repeat_may_stay 0",
        "option wild_caterpillar 1",
        "param depth 3",
        "legal place 0 left",
        "legal place 1 left",
        "legal place 2 left",
        "go 1250",
        "forfeited 1",
        "scores 5 -0.5",
        "end 1 2",
    ]
    assert program.lines.count("view deck_size 13") == 2


def test_a_dropped_game_gets_no_end_and_the_next_one_starts():
    one, other, program = first_turn(b"one"), first_turn(b"other"), Listener()
    served = program

    for turn in (one, one, other):
        served.answer(request(turns=[turn]))
    served.answer(request(endings=[bot_pb2.Ending(game_id=one.game_id, places=[1, 2])]))

    keywords = [line.split()[0] for line in program.lines]
    told = [word for word in keywords if word in ("start", "go", "end")]
    assert told == ["start", "go", "go", "start", "go"]


@pytest.mark.parametrize(
    "go", ["echo 2", r"printf '\n 2 \r\n\n'", "printf 'place 2'; echo ' left'", "echo place 2 left"]
)
def test_an_answer_is_an_index_or_a_spelling(connect, go):
    served = connect(shell_bot(go))
    for _ in range(2):
        response = served.answer(request(turns=[first_turn(b"one")]))
        assert (response.actions, response.problems) == ([2], [])


@pytest.mark.parametrize(
    ("bot", "message"),
    [
        (shell_bot("echo 3"), "printed '3', which is no legal move. .* from 0 to 2"),
        (shell_bot("echo value high"), "printed 'value high', where the form is 'value 0.25'"),
        (shell_bot("echo count 3"), "printed 'count 3', where the form is 'count nodes 1200'"),
        (shell_bot("echo -1"), "printed '-1', which is no legal move"),
        (shell_bot("echo thinking; echo 0"), "'thinking', .*'place 0 left'.* a stray print"),
        (shell_bot(r"printf '\377\033[2J\n'"), r"printed '\ufffd\\x1b\[2J'"),
        (shell_bot("yes 9 | tr -d '\n' | head -c 70000"), r"printed '9+\.\.\.9+', which"),
        (shell_bot(r"printf '1\n0\n'"), "printed '0' when no answer was due; a stray print"),
        (shell_bot(hello="echo loading"), "printed 'loading' where 'ready' was due; a stray print"),
    ],
)
def test_a_wrong_line_is_named(connect, bot, message):
    served = connect(bot)
    replies = (served.answer(request(turns=[first_turn(b"one")])) for _ in range(2))

    assert re.search(message, str(next(r for r in replies if isinstance(r, MistakeError))))


def test_notes_go_before_the_move_and_a_flood_of_them_is_no_fault(connect):
    flood = "printf 'note '; yes x | tr -d '\n' | head -c 300000; echo"
    go = f"echo note two  words; echo value -1e3; echo count n 2; echo count n 1; {flood}; echo 2"
    served = connect(shell_bot(go))
    for _ in range(2):
        response = served.answer(request(turns=[first_turn(b"one")]))
        (note,) = response.notes
        assert (response.actions, note.value, dict(note.counts)) == ([2], -1000, {"n": 3})
        assert note.text.startswith("two words\nxxx") and len(note.text) < 2010


def test_a_line_that_spells_a_move_is_that_move(monkeypatch):
    monkeypatch.setattr(LineWriter, "spellings", lambda *_: ["pass", "note a", "count 3"])
    for index, line in (1, "note a"), (2, "count 3"):
        response = Listener(line).answer(request(turns=[first_turn(b"one")]))
        assert (response.actions, response.notes, response.problems) == ([index], [], [])


WORDS = (
    *(b"note", b"value", b"count", b"ready", b"0", b"2", b"-1", b"9" * 5000, b"1e999", b"nan"),
    *(b"place 1 left", b"n", b"%", b"\0", b"\xff", b"\xef\xbb\xbf", b"\xed\xa0\x80", b"\x1b[2J"),
    *("\u0663".encode(), "\u2028".encode(), b"\r", b"\t", b"x" * 70_000),
)


def test_whatever_a_bot_prints_is_a_move_or_its_own_fault(connect, tmp_path):
    rng, outcomes = Random(1), set()
    for _ in range(150):
        lines = [
            b" ".join([rng.choice(WORDS[:6]), *rng.choices(WORDS, k=rng.randrange(3))])
            for _ in range(rng.randrange(1, 4))
        ]
        (tmp_path / "out").write_bytes(b"\n".join([*lines, b"0\n"]))
        served = connect(shell_bot(f"cat {tmp_path / 'out'}"))
        reply = served.answer(request(turns=[first_turn(b"one")]))

        if isinstance(reply, MistakeError):
            assert str(reply).startswith("printed ") and len(str(reply).encode()) < 4000, lines
            outcomes.add("fault")
        else:
            assert reply.actions[0] in range(3) and reply.ByteSize() < 4000, lines
            outcomes.add(bool(reply.notes))
    assert len(outcomes) == 3


def test_a_long_silence_gets_a_remark_on_a_console(connect, monkeypatch):
    monkeypatch.setattr("arena.runtime.pipes._SECONDS_TO_LOAD", 0)
    screen, console = os.pipe()
    connect(["sh", "-c", "read hello; read never"], console)
    os.close(console)
    with os.fdopen(screen) as shown:
        assert shown.read().count("forgot to flush") == 1


def test_a_bot_that_reads_nothing_cannot_hold_the_referee(connect):
    served = connect(["sh", "-c", "echo ready; exec sleep 600"])
    turn = first_turn(b"one")
    turn.legal.extend(turn.legal[:] * 10_000)
    served.send(request(turns=[turn]).SerializeToString())
    assert served.receive(0.01) is None


@pytest.mark.parametrize(
    ("bot", "kind", "detail"),
    [
        (shell_bot("echo hm; echo 0"), "illegal", "The bot printed 'hm', which is no legal"),
        (shell_bot("echo oh >&2; kill -SEGV $$"), "crash", "deep recursion"),
        (shell_bot("exit 0"), "crash", "reads lines until its input ends"),
    ],
)
def test_a_fault_costs_the_game_and_the_process(referee, bot, kind, detail):
    result = referee.play(enter(referee, bot), referee.random_bot(), fresh_deals=True)

    assert kinds_of(result, 0) == [kind] * 2
    assert all(detail in forfeit.detail for forfeit in forfeits_of(result).values())
    assert referee.pool.starts >= 2


def test_a_forgotten_flush_is_named(referee):
    holds_back = (
        "import sys; out = open(1, 'w'); input(); print('ready', file=out, flush=True)\n"
        "for line in sys.stdin: line.startswith('go') and print(0, file=out)"
    )
    bot = enter(referee, ["python3", "-c", holds_back])
    process = referee.pool.get(bot, 0, 2)

    with pytest.raises(BotFailure, match=r"did not answer within 200 ms\. .* forgot to flush"):
        process.ask(request(turns=[first_turn(b"one")]).SerializeToString(), 1, 0.2)


@pytest.mark.parametrize(
    ("command", "more", "message"),
    [
        (shell_bot(hello=":"), 'protocol = "lines"', "'hello' with 'ready' .* forgot to flush"),
        (["./missing"], 'protocol = "lines"', "Cannot run ./missing: No such file"),
        (["/home/ann/engine"], 'protocol = "uci"', "into the folder, and start it as ./engine"),
        (shell_bot(), "", 'write protocol = "lines"'),
    ],
)
def test_a_bot_that_does_not_start_is_told_why(referee, command, more, message):
    hurried = replace(referee.confinement, start_time=1 if "ready" in message else 30)
    process = BotProcess(enter(referee, command, more=more).program, referee.file_store, hurried)
    with pytest.raises(BotFailure, match=message):
        process.greet()


def test_one_process_plays_game_after_game_and_its_output_is_kept(referee):
    bot = enter(referee, shell_bot(start="printf '(' >&2", end="printf ')' >&2"))

    result = referee.play(bot, referee.random_bot(), deals=10, fresh_deals=True)

    assert len(games_of(result)) == 20 and not forfeits_of(result)
    printed = result.output["mine"]
    assert ("()" * 20).startswith(printed) and printed.count("(") >= 19


def test_its_requirements_are_on_its_import_path(referee):
    Command(referee.folder).write("packages/grpc.py", "print('ready', flush=True); input()")
    packages = referee.enter(referee.folder / "packages").program.source
    bot = enter(referee, ["python3", "-c", "input(); import grpc"])
    bot = replace(bot, program=replace(bot.program, packages=packages))

    assert referee.pool.get(bot, 0, 2).capabilities.games_at_once == 1
