"""The strong house bots. benchmarks/strength.py measures them properly."""

import pytest

from arena.engine.registry import find_rules
from arena.sdk import load_bot, play_game
from tests.support.command import SEED

GAMES = {"shrewd": "cobweb", "sampler": "hovnival"}


def tables():
    """Every table size and every flag, alone and together, though not in every combination."""
    for name, game in GAMES.items():
        rules = find_rules(game)
        turned = {k: not o.default for k, o in rules.options.items() if isinstance(o.default, bool)}
        settings = [turned, *[{flag: value} for flag, value in turned.items()]]
        for number, options in enumerate(settings):
            yield name, rules.players[number % len(rules.players)], options
    yield "sampler", 2, {"max_turns": 1}
    yield "sampler", 5, {"max_turns": 20}


@pytest.mark.parametrize(("name", "players", "options"), list(tables()), ids=str)
def test_it_plays_without_a_fault_and_the_same_again(name, players, options):
    other = "random" if name == "shrewd" else "lowest"

    def play():
        bots = [*[load_bot(other)] * (players - 1), load_bot(name)]
        return play_game(GAMES[name], bots, seed=players, options=options)

    assert play() == play()


def score(name, opponent, deals):
    """The share of two-player games won, with each deal played from both seats."""
    bots, wins = [load_bot(name), load_bot(opponent)], 0
    for seed in range(deals):
        wins += play_game(GAMES[name], bots, seed=seed).places == (1, 2)
        wins += play_game(GAMES[name], bots[::-1], seed=seed).places == (2, 1)
    return wins / (2 * deals)


@pytest.mark.parametrize(
    ("name", "opponent", "deals", "floor"),
    [("shrewd", "bluffer", 25, 0.58), ("sampler", "lowest", 6, 0.6)],
)
def test_it_beats_a_quick_house_bot(name, opponent, deals, floor):
    assert score(name, opponent, deals) >= floor


def test_the_default_field_leaves_them_out(played):
    field = {row["bot"] for row in played.json("results")}
    assert field == {"random", "honest", "bluffer", "lowest", "counter"}


def test_they_play_a_tournament_when_named(arena):
    bots = "shrewd", "honest", "sampler", "lowest"
    rows = arena.json("tournament", *bots, "--deals", 1, "--jobs", 1, "--seed", SEED)
    assert sorted(row["bot"] for row in rows) == sorted(bots)
    assert {(row["games"], row["forfeits"]) for row in rows} == {(2, 0)}
