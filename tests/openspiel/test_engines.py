"""UCI and GTP: as dialogues, with engines that misbehave, and with Stockfish and GNU Go."""

import json
import shutil
from random import Random

import pytest

from arena.engine.conditions import Conditions
from arena.engine.driver import RESIGN, Game, table_message
from arena.engine.registry import find_rules
from arena.errors import ArenaError
from arena.protocols.dialogue import EngineSettings, MistakeError
from arena.protocols.gtp import Gtp
from arena.protocols.uci import Uci
from arena.runtime.process import BotFailure
from arena.runtime.program import Manifest
from arena.runtime.toolchains import search_path
from arena.v1 import bot_pb2
from tests.docs.test_examples import blocks_of, follow
from tests.openspiel.support import begin, conditions_of, play, turns
from tests.support.command import Command
from tests.support.referee import forfeits_of, games_of

CHESS = conditions_of("chess")
UCI_OPTIONS = [
    "option name Hash type spin default 16 min 1 max 64",
    "option name Skill  Level type spin default 20 min 0 max 20",
    "option name Use NNUE type check default true",
    "option name Style type combo default Solid var Solid var Very Risky",
    "option name UCI_Chess960 type check default false",
]
COMMANDS = "= play\ngenmove\nlevel\ntime_settings\ntime_left\nkgs-genmove_cleanup\n"


class Scripted:
    """An engine that answers each request for a move with its next text."""

    def __init__(self, protocol, *answers, **settings):
        self.told, self._printed, self._answers = [], [], list(answers)
        self._dialogue = protocol(self, EngineSettings(**settings))
        self._hear(self._dialogue.greet())

    def write(self, lines):
        for line in lines.splitlines():
            self.told.append(line)
            word = line.split()[0]
            if word == "go" or "genmove" in word:
                answer = self._answers.pop(0)
            elif isinstance(self._dialogue, Gtp):
                answer = COMMANDS if word == "list_commands" else "=\n"
            else:
                answer = {"uci": "\n".join([*UCI_OPTIONS, "uciok"]), "isready": "readyok"}.get(word)
            self._printed += answer.split("\n") if answer else []

    def unasked(self):
        return self._printed

    def ask(self, game, conditions=CHESS, params=None, bank_ms=0):
        turn = bot_pb2.Turn.FromString(game.turn())
        turn.bank_ms, self.told = bank_ms, []
        request = bot_pb2.PlayRequest(table=table_message(conditions, 1, params), turns=[turn])
        return self._hear(self._dialogue.answer(request))

    def _hear(self, talk):
        try:
            clock = next(talk)
            while True:
                clock = next(talk) if clock else talk.send(self._printed.pop(0))
        except StopIteration as done:
            return done.value


def needs(program):
    if not shutil.which(program, path=search_path()):
        pytest.skip(f"{program} is not installed")


def enter(referee, text, name="engine"):
    return referee.enter(Command(referee.folder).write(f"{name}/bot.toml", text).parent)


def test_a_uci_game_with_its_options_and_clocks():
    options = [("hash", "8"), ("Use NNUE", "false"), ("style", "very risky")]
    engine = Scripted(Uci, "bestmove e2e4 ponder e7e5", "bestmove g1f3", options=options)
    assert engine.told == [
        "uci",
        "setoption name Hash value 8",
        "setoption name Use NNUE value false",
        "setoption name Style value very risky",
        "isready",
    ]
    game = begin("chess")

    game.play(engine.ask(game, params={"Skill_Level": 3}).actions[0])
    assert engine.told == [
        "setoption name Skill Level value 3",
        "ucinewgame",
        "isready",
        "position startpos",
        "go movetime 900",
    ]
    engine.ask(play(game, "e5"), bank_ms=5000)
    assert engine.told == [
        "position startpos moves e2e4 e7e5",
        "go wtime 5900 btime 5900 winc 900 binc 900",
    ]


@pytest.mark.parametrize(
    ("before", "move", "spelling"),
    [
        ("e4 e5 Nf3 Nf6 Bc4 Bc5", "e1g1", "O-O"),
        ("d4 d5 Nc3 Nc6 Bf4 Bf5 Qd2 Qd7 a3", "e8c8", "O-O-O"),
        ("e4 a6 e5 d5", "e5d6", "exd6"),
        ("a4 b5 axb5 h6 b6 h5 bxc7 h4", "c7b8n", "cxb8=N"),
        ("a4 b5 axb5 h6 b6 h5 bxc7 h4", "c7b8Q", "cxb8=Q"),
    ],
)
def test_castling_en_passant_and_promotion(before, move, spelling):
    game = play(begin("chess"), *before.split())
    assert str(game.legal[Scripted(Uci, f"bestmove {move}").ask(game).actions[0]]) == spelling


def test_chess960_starts_from_the_games_own_position():
    conditions, engine = conditions_of("chess", chess960=True), Scripted(Uci, "bestmove a2a3")
    game = Game.under(conditions, b"key")
    engine.ask(game, conditions)
    assert engine.told[0] == "setoption name UCI_Chess960 value true"
    assert f"position fen {game.state.native}" in engine.told


@pytest.mark.parametrize(
    ("name", "options"),
    [("chess", {}), ("chess", {"chess960": True}), ("go", {"board_size": 5})],
)
def test_every_move_of_a_random_game_is_found_by_its_notation(name, options):
    conditions = conditions_of(name, **options)
    rules, game = conditions.rules(), Game.under(conditions, b"key")
    view = rules.decode_view(game.state.encode_view(0))
    ahead, behind = (rules.open_scoresheet(view, conditions.options) for _ in range(2))
    state = game.state.copy()
    for _ in turns(game):
        pass
    for index in game.moves:
        events = [event.encode() for event in state.apply(state.legal()[index])]
        ahead.follow(events)
        assert behind.find(ahead.moves[-1].split()[-1]) == index
        behind.follow(events)

    again = Game(rules, 2, conditions.options, b"key")
    for number, index in enumerate(game.moves):
        if number == 3:  # as after an opening
            again.seat_engine(0)
        again.state.copy().apply(again.legal[0])  # a copy's moves are not written down
        if again.scoresheet and number % 2:
            assert again.scoresheet.find(ahead.moves[number].split()[-1]) == index
        again.play(index)
    assert again.scoresheet.moves == ahead.moves


@pytest.mark.parametrize(
    ("info", "text", "value"),
    [
        (
            "info depth 3 seldepth 9 score cp -31 nodes 70 pv e2e4 e7e5",
            "depth 3, pv e2e4 e7e5",
            -31,
        ),
        ("info score mate 2", "mate 2", 31_998),
        ("info score mate -3", "mate -3", -31_997),
        ("info score cp 5\ninfo score cp 90 lowerbound", "", 5),
        ("info multipv 1 score cp 5\ninfo multipv 10 score cp 1", "", 5),
        ("info\tscore  cp 5\ninfo string score cp 7\nthinking hard", "", 5),
    ],
)
def test_a_score_and_a_variation_become_the_note(info, text, value):
    (note,) = Scripted(Uci, f"{info}\nbestmove e2e4").ask(begin("chess")).notes
    assert (note.text, note.value) == (text, value)


@pytest.mark.parametrize(
    ("protocol", "settings", "message"),
    [
        (Uci, {"options": [("Hsh", "1")]}, "no option 'Hsh'; did you mean 'Hash'"),
        (Uci, {"options": [("Hash", "65")]}, "a whole number from 1 to 64 for Hash"),
        (Uci, {"options": [("Use NNUE", "maybe")]}, "true or false"),
        (Uci, {"options": [("Style", "Wild")]}, "Solid or Very Risky"),
        (Uci, {"params": [("Skill_Level", 0.5)]}, "a whole number from 0 to 20"),
        (Gtp, {"options": [("levle", "1")]}, "no command 'levle'; did you mean 'level'"),
        (Gtp, {"go": "nodes 100"}, "no command 'nodes'"),
    ],
)
def test_an_option_that_the_engine_lacks_is_refused_at_the_start(protocol, settings, message):
    with pytest.raises(MistakeError, match=message):
        Scripted(protocol, **settings)


def test_whatever_an_engine_prints_is_a_move_or_its_own_fault():
    words = "info score cp mate pv depth nodes string bestmove e2e4 e1g1 0000 -1 = ? d4 pass é \0"
    rng, words, outcomes = Random(1), [*words.split(), "9" * 5000], set()
    for protocol, conditions in [(Uci, CHESS), (Gtp, conditions_of("go", board_size=5))] * 150:
        lines = [" ".join(rng.choices(words, k=rng.randrange(5))) for _ in range(3)]
        lines = [f"info {lines[0]}" if protocol is Uci else f"= {rng.choice(words)}\n", *lines[1:]]
        engine = Scripted(protocol, *["\n".join([*lines, "bestmove e2e4", ""])] * 2)
        game = Game.under(conditions, b"key")
        try:
            assert engine.ask(game, conditions).actions[0] in range(len(game.legal))
            outcomes.add((protocol, "move"))
        except MistakeError:
            outcomes.add((protocol, "fault"))
    assert len(outcomes) == 4


def test_a_gtp_game_with_a_cleanup_and_a_resignation():
    conditions = Conditions.of(
        find_rules("openspiel:go"), 2, {"board_size": 5, "komi": "0.5"}, 5, time_bank=60
    )
    engine = Scripted(Gtp, "= C3\n", "=7 PASS\n", "= b2\n", "= resign\n")
    game = Game.under(conditions, b"key")

    game.play(engine.ask(game, conditions, {"level": 2}, bank_ms=60_000).actions[0])
    assert engine.told == [
        *("boardsize 5", "komi 0.5", "clear_board", "level 2"),
        *("time_settings 60 4 1", "time_left B 60 0", "genmove B"),
    ]
    game.play(engine.ask(play(game, "W PASS"), conditions).actions[0])
    assert [line for line in engine.told if line != "time_left B 4 1"] == [
        *("play W pass", "genmove B"),
        *("clear_board", "play B c3", "play W pass", "kgs-genmove_cleanup B"),
    ]
    assert engine.ask(play(game, "W a1"), conditions).actions == [RESIGN]
    assert engine.told[::2] == ["play W a1", "kgs-genmove_cleanup B"]


def test_handicap_stones_are_set_up():
    conditions, engine = conditions_of("go", handicap=2), Scripted(Gtp, "= k10\n", go="level 1")
    engine.ask(Game.under(conditions, b"key"), conditions)
    assert engine.told[3:] == ["level 1", "play B q16", "play B d4", "genmove W"]


@pytest.mark.parametrize(
    ("answer", "message"),
    [("= z9\n", "played 'z9'"), ("? no\n", "refused 'genmove B', with 'no'"), ("hm", "stray")],
)
def test_a_wrong_gtp_response_is_named(answer, message):
    with pytest.raises(MistakeError, match=message):
        Scripted(Gtp, answer).ask(begin("go"), conditions_of("go"))


@pytest.mark.parametrize(
    ("go", "kind", "detail"),
    [
        ("echo info thinking", "timeout", "did not answer within 200 ms.*info thinking"),
        ("yes info again", "timeout", "info again"),
        ("echo info oh; kill -SEGV $$", "crash", "SIGSEGV.*info oh"),
        ("echo bestmove e2e5", "illegal", "'bestmove e2e5', which is no legal move in rnbq"),
        (r"printf 'bestmove e2e4\nbestmove e2e4\n'", "illegal", "when no move was due"),
    ],
)
def test_a_fault_quotes_the_engines_last_lines(referee, go, kind, detail):
    cases = f"uci) echo uciok;; isready) echo readyok;; go) {go};;"
    command = ["sh", "-c", f'while read -r word rest; do case "$word" in {cases} esac; done']
    engine = enter(referee, f'protocol = "uci"\ncommand = {json.dumps(command)}')
    process, turn = referee.pool.get(engine, 0, 2), bot_pb2.Turn.FromString(begin("chess").turn())
    request = bot_pb2.PlayRequest(table=table_message(CHESS, 1), turns=[turn]).SerializeToString()
    with pytest.raises(BotFailure) as failure:
        for _ in range(2):
            process.ask(request, 1, 0.2 if kind == "timeout" else 60)
    assert failure.value.kind == kind and failure.match(detail)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('protocol = "uci"\ngo = "node 5"', "no limit 'node'.*did you mean 'nodes'"),
        ('protocol = "uci"\ngo = "nodes"', "a whole number after nodes"),
        ('protocol = "uci"\ngames = ["cobweb"]', "only for openspiel:chess"),
        ('protocol = "uci"\n[options]\ngo = "nodes 5"', r"move it above \[options\]"),
        ('protocol = "uci"\n[options]\nHash = { default = 1 }', r"put it in \[params\]"),
        ('protocol = "lines"\ngo = "nodes 5"', "only for an engine"),
    ],
)
def test_a_mistake_in_bot_toml_is_named(referee, text, message):
    with pytest.raises(ArenaError, match=message):
        enter(referee, f'command = "engine"\n{text}')


def test_bot_toml_is_stored_with_each_option_on_one_line(referee):
    text = 'protocol = "UCI"\ncommand = "e"\ngo = "go nodes=5"\n[options]\nA = true\nB = "x\\nquit"'
    manifest = enter(referee, text).program.manifest
    assert (manifest.go, manifest.options) == ("nodes 5", (("A", "true"), ("B", "x quit")))
    assert Manifest.from_json(manifest.to_json()) == manifest


def test_stockfish_mates_a_random_bot(referee):
    needs("stockfish")
    engine = enter(referee, 'protocol = "uci"\ncommand = "stockfish"\ngo = "nodes 2000"')
    result = referee.play(engine, referee.random_bot(), game="openspiel:chess", fresh_deals=True)

    assert not forfeits_of(result)
    for game in games_of(result).values():
        assert game.places_by_bot() == [1, 2] and game.notes[-1].value == 31_999


def test_gnu_go_leaves_no_dead_stones_of_a_random_bot(referee):
    needs("gnugo")
    engine = enter(referee, 'protocol = "gtp"\ncommand = "gnugo --mode gtp"\ngo = "level 1"')
    conditions = Conditions.of(find_rules("openspiel:go"), 2, {"board_size": 7}, move_time=3600)
    result = referee.play(engine, referee.random_bot(), conditions=conditions, fresh_deals=True)

    assert not forfeits_of(result)
    assert [game.places_by_bot() for game in games_of(result).values()] == [[1, 2]] * 2


def test_the_page_on_engines(arena):
    needs("stockfish")
    needs("gnugo")
    printed = follow(blocks_of("docs/engines.md"), arena)

    assert "is stronger than old" in printed and ", pv " in printed and "gnugo can play" in printed
    assert arena.json("check", "./tuned:MultiPV=1")[0]["can_play"]
