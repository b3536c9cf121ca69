"""Every game that OpenSpiel offers to two or more either plays and replays, or is documented."""

import json
import re
from pathlib import Path

import pyspiel
import pytest

from arena.engine.driver import Game
from arena.engine.replay import Replay
from arena.engine.replay_file import export_row, from_json, to_json
from arena.errors import ArenaError
from arena.games.openspiel.game import is_open
from arena.v1 import bot_pb2
from tests.openspiel.support import begin, conditions_of, turns

KINDS = pyspiel.GameType
CANDIDATES = sorted(
    each.short_name
    for each in pyspiel.registered_games()
    if each.default_loadable
    and each.max_num_players > 1
    and each.dynamics != KINDS.Dynamics.MEAN_FIELD
    and each.chance_mode != KINDS.ChanceMode.SAMPLED_STOCHASTIC
)
PAGE = (Path(__file__).parents[2] / "docs" / "openspiel.md").read_text("utf-8")


def documented(heading):
    """Reads a table of the page into each game's reason."""
    section = PAGE.partition(f"## {heading}\n")[2].partition("\n#")[0]
    rows = re.findall(r"^\| (`.*?) \| (.*) \|$", section, re.M)
    return {name: reason for names, reason in rows for name in re.findall(r"`(\w+)`", names)}


REFUSED = documented("Games that are refused")
WORKING = [name for name in CANDIDATES if name not in REFUSED]


def test_the_page_counts_the_games():
    assert len(CANDIDATES) == 97 and len(WORKING) >= 90
    assert f"{len(WORKING)} games" in PAGE


def test_the_page_gives_the_reason_for_every_other_game():
    others = {each.short_name for each in pyspiel.registered_games()} - set(WORKING)

    assert set(REFUSED) == others
    for name, reason in REFUSED.items():
        with pytest.raises(ArenaError) as refusal:
            begin(name)
        assert reason.partition(".")[0].lower() in str(refusal.value), name


@pytest.mark.parametrize("name", WORKING)
def test_a_game_plays_and_replays(name):
    conditions = conditions_of(name)
    rules, seats = conditions.rules(), range(conditions.players)
    names = [f"bot{seat}" for seat in seats]
    game = Game.under(conditions, name.encode()[:16])
    for _ in turns(game):
        turn = bot_pb2.Turn.FromString(game.turn())
        assert len({str(move) for move in game.legal}) == len(game.legal)
        assert rules.decode_action(turn.legal[-1]) == game.legal[-1]
        assert all(rules.decode_event(event).tell(names) for event in turn.events)
        if len(game.moves) < 30:
            for viewer in (None, *seats):
                assert rules.decode_view(game.state.encode_view(viewer)).describe(names)
    outcome = game.outcome()
    replay = Replay(1, 1, conditions, tuple(names), outcome.places, tuple(game.moves), (), game.key)

    read = from_json(json.loads(json.dumps(to_json(export_row(replay)))))

    assert (read.conditions, read.moves) == (conditions, replay.moves)
    *_, last = read.steps()
    assert last.state.native.history() == game.state.native.history()
    assert last.state.outcome() == outcome
    for viewer in (None, *seats):
        assert last.state.encode_view(viewer) == game.state.encode_view(viewer)
    for seat in seats:
        assert game.ending(seat, outcome)
        assert rules.forfeit_scores(read.start(), seat)[seat] <= outcome.scores[seat]
    if rules.rated_by == "places":
        assert set(outcome.scores) <= {-1, 0, 1}


# These spell an action by the phase, or by the seat's own pieces and those that they can take.
SPELLED_IN_CONTEXT = {"dark_chess", "rbc", "social_deduction"}
WITH_SECRETS = {each.short_name for each in pyspiel.registered_games() if not is_open(each)}


@pytest.mark.parametrize("name", sorted(WITH_SECRETS.intersection(WORKING) - SPELLED_IN_CONTEXT))
def test_with_secrets_a_spelling_depends_only_on_the_action(name):
    spellings = {}
    for seed in range(3):
        game = begin(name, key=bytes([seed]))
        for _, seat in zip(range(150), turns(game, seed), strict=False):
            for move in game.legal:
                assert spellings.setdefault((seat, move.id), move.text) == move.text
