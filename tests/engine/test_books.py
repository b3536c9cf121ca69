"""Books of lines and adjudication, which are for any game."""

from dataclasses import replace
from pathlib import PurePath
from random import Random

import pytest

from arena.engine import deals
from arena.engine.adjudication import AdjudicatedGame
from arena.engine.books import read_book
from arena.engine.conditions import Conditions, DrawRule, ResignRule
from arena.engine.driver import Game
from arena.engine.registry import find_rules
from arena.errors import ArenaError

HOVNIVAL = Conditions.of(find_rules("hovnival"))


@pytest.mark.parametrize("size", [1, 2, 3, 4, 17, 64, 500])
def test_a_table_plays_every_opening_before_any_comes_again(size):
    entries = [deals.book_entry(b"table", number, size) for number in range(2 * size)]
    assert sorted(entries[:size]) == list(range(size)) and entries[size:] == entries[:size]


def test_the_order_of_a_book_is_each_tables_secret():
    assert len({deals.book_entry(bytes([key]), 0, 100_000) for key in range(20)}) == 20


def test_a_line_that_fits_only_some_deals_is_refused():
    game = Game.under(HOVNIVAL, b"book 0")
    with pytest.raises(ArenaError, match=r"a\.txt, line 2: .* whatever the cards or dice are"):
        read_book(f"# a comment\n{max(map(str, game.legal), key=len)}", PurePath("a.txt"), HOVNIVAL)


def adjudicated(values, **rules):
    """Plays at random, with a function from a seat and its count of moves to its value."""
    game, rng = AdjudicatedGame.judged_by(replace(HOVNIVAL, **rules), b"key"), Random(0)
    made = [0, 0]
    while (seat := game.seat) is not None:
        if (value := values(seat, made[seat])) is not None:
            game.values[len(game.moves)] = value
        made[seat] += 1
        game.play(rng.randrange(len(game.legal)))
    return game, made


@pytest.mark.parametrize("loser", [0, 1])
def test_a_game_is_lost_once_both_have_said_so_for_long_enough(loser):
    def values(seat, made):
        return (599 if made == 2 else 600) * (-1 if seat == loser else 1)

    game, made = adjudicated(values, resign=ResignRule(600, 3))
    assert game.termination == "adjudication" and game.outcome().places[loser] == 2
    assert min(made) == 6


def test_a_draw_waits_for_its_move():
    game, _ = adjudicated(lambda seat, made: 20, draw=DrawRule(20, 2, 9))
    assert (game.termination, game.outcome().places) == ("adjudication", (1, 1))
    assert len(game.moves) == 18


@pytest.mark.parametrize("honest", [None, 21, -599, 31_999])
def test_no_lie_of_one_bot_wins_or_draws(honest):
    rules = {"resign": ResignRule(600, 1), "draw": DrawRule(20, 1, 0)}
    for lie in (0, 600, 31_999, 1e300):
        game, _ = adjudicated(lambda seat, _, lie=lie: honest if seat else lie, **rules)
        assert game.termination is None
