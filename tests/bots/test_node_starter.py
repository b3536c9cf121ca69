"""Runs the Node starter for real. Its build needs a package registry."""

import json
import shutil

import pytest

from arena.engine.conditions import Conditions
from arena.engine.driver import Game, table_message
from arena.engine.registry import find_rules
from arena.runtime.confinement import Confinement
from arena.runtime.process import BotProcess
from arena.submissions.build import prepare
from arena.submissions.file_store import FileStore
from arena.v1 import bot_pb2
from tests.support.command import Command
from tests.support.remote import running_by_hand

pytestmark = pytest.mark.skipif(
    not (shutil.which("node") and shutil.which("npm")), reason="node or npm is not installed"
)

# Its seat tells it how to behave. What it throws comes back to the test as a problem.
PROBE = """
export class Bot {
  turns = 0;
  act(turn) {
    this.turns += 1;
    if (turn.seat === 1) return turn.legal.reverse()[0];
    if (turn.seat === 2) return "pass";
    if (turn.seat === 3) return;
    if (turn.seat === 4) return turn.view.missing.field;
    const { game, options, tableId, view, events, legal } = turn;
    const seen = { game, options, tableId, view, events, legal, random: turn.random() };
    throw new Error(`<<${JSON.stringify({ ...seen, turns: this.turns })}>>`);
  }
}
"""


@pytest.fixture(scope="module")
def entered(tmp_path_factory):
    """The command in a folder where the starter was written and submitted."""
    arena = Command(tmp_path_factory.mktemp("node"))
    arena("new", "mine", "--lang", "node")
    arena("submit", "./mine", "--players", 2)
    return arena


@pytest.fixture(scope="module")
def probe(entered, tmp_path_factory):
    """The starter's server around the probe, with no second build."""
    [built] = (path.parent for path in entered.folder.glob("results/*/folders/*/node_modules"))
    folder = tmp_path_factory.mktemp("probe")
    bot = shutil.copytree(built, folder / "bot", symlinks=True, copy_function=shutil.copyfile)
    (bot / "bot.js").write_text(PROBE)
    (bot / "bot.toml").write_text('command = "node server.js"')
    file_store, confinement = FileStore(folder / "file_store"), Confinement(sandboxed=False)
    process = BotProcess(prepare(bot, file_store, confinement), file_store, confinement)
    try:
        process.greet()
        yield process
    finally:
        process.stop()


def ask(probe, *changes, endings=()):
    """Sends the second turn of a game, once for each set of changed fields."""
    rules = find_rules("hovnival")
    conditions = Conditions.of(rules, 2, {"max_turns": 500})
    game = Game(rules, 2, conditions.options, bytes(16))
    game.play(0)
    request = bot_pb2.PlayRequest(table=table_message(conditions, 2**64 - 1), endings=endings)
    turn = bot_pb2.Turn.FromString(game.turn())
    for fields in changes:
        request.turns.add(view=turn.view, events=turn.events, legal=turn.legal, **fields)
    return game, probe.ask(request.SerializeToString(), len(changes), 30)


def seen(response):
    texts = [problem.text.partition("<<")[2].partition(">>")[0] for problem in response.problems]
    return list(map(json.loads, texts))


def test_both_starters_meet_a_remote_bot_and_get_a_rating(entered, needs_sandbox):
    entered("new", "snake")
    with running_by_hand(entered.folder / "snake.py") as address:
        entered.write("away/bot.toml", f'address = "{address}"')
        entered("submit", "snake.py", "./away", "--allow-remote", "--game", "cobweb")
        entered("tournament", "--no-house", "--game", "cobweb", "--deals", 5, "--sandbox", "on")

    rated = {(row["bot"], row["games"], row["forfeits"]) for row in entered.json("ratings")}
    assert rated == {("mine", 20, 0), ("snake", 20, 0), ("away", 20, 0)}


def test_a_turn_is_decoded(probe):
    game, response = ask(probe, {"game_id": 1})
    [turn] = seen(response)
    view = find_rules("hovnival").decode_view(game.state.encode_view(game.seat))
    assert turn["view"]["hand"] == list(view.hand)
    assert turn["view"]["phase"] == "PHASE_SWAP"
    assert [event["kind"] for event in turn["events"]] == ["chose"]
    assert [action["kind"] for action in turn["legal"]] == ["faceUp"] * len(game.legal)
    assert turn["options"]["max_turns"] == 500
    assert isinstance(turn["options"]["four_again"], bool)
    assert turn["tableId"] == str(2**64 - 1)


def test_ids_and_seeds_keep_all_64_bits(probe):
    large = 2**63
    games = [{"game_id": large + n, "seed": large + n % 2} for n in range(3)]
    first = seen(ask(probe, *games)[1])
    assert [turn["turns"] for turn in first] == [1, 1, 1]
    assert first[0]["random"] == first[2]["random"] != first[1]["random"]
    second = seen(ask(probe, *games, endings=[bot_pb2.Ending(game_id=large)])[1])
    assert [turn["turns"] for turn in second] == [1, 2, 2]
    assert second[0]["random"] == first[0]["random"] != second[2]["random"]


def test_a_mistake_spoils_only_its_own_turn(probe):
    game, response = ask(probe, *({"game_id": 10 + seat, "seat": seat} for seat in (1, 2, 3, 4)))
    assert response.actions[0] == len(game.legal) - 1
    illegal, nothing, thrown = response.problems
    assert [(p.turn, p.illegal) for p in response.problems] == [(1, True), (2, False), (3, False)]
    assert "returned 'pass'" in illegal.text
    assert "returned nothing" in nothing.text
    assert "TypeError" in thrown.text
    assert "bot.js:9" in thrown.text
