"""`draw_board`, `seat_names` and an option's choices, in a game of one's own."""

import re
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import ClassVar

import pytest

from arena.cli.pictures import as_text
from arena.engine.conditions import Conditions
from arena.engine.showing import cells_of, picture_of, sides_of
from arena.errors import ArenaError
from arena.games import Action, Board, Luck, Option, Outcome, Piece, Rules, State, View
from arena.shipped import shipped
from arena.testing import check_rules


@dataclass(frozen=True)
class Dig(Action):
    cell: str

    def __str__(self):
        return f"dig {self.cell}"


@dataclass(frozen=True)
class Beach(View):
    treasure: int | None

    def describe(self, names):
        return "Sand."


class Hunt(State):
    """Seat 0 knows where the treasure lies, and seat 1 never learns."""

    def __init__(self, treasure):
        self.treasure, self.seat = treasure, 0

    def legal(self):
        return Dig("a1"), Dig("b1"), Dig("c1")

    def apply(self, action):
        self.seat = None if self.seat else 1
        return []

    def encode_view(self, seat):
        return Beach(None if seat == 1 else self.treasure).encode()

    def outcome(self):
        return Outcome((1, 1))


class Treasure(Rules):
    name, title, version, players = "treasure", "Treasure", 1, range(2, 3)
    options: ClassVar = {"tide": Option("low", "How far the sea comes.", choices=("low", "high"))}

    def begin(self, luck, players, options):
        self.latest = Hunt(luck.roll(3, "treasure") - 1)
        return self.latest

    def draw_board(self, view, options):
        return beach(view.treasure)


def beach(treasure):
    return Board(["".join("$" if n == treasure else "~" for n in range(3))], {"$": Piece(None)})


def check(rules):
    check_rules(rules, sightings=lambda played, seat: {} if seat else {("treasure",): 0}, games=20)


def picture(rules, seat=None):
    return picture_of(rules, rules.begin(Luck(b"key"), 2, {}), seat, {})


def test_a_seats_board_shows_only_its_view():
    check(Treasure())

    assert "$" in as_text(picture(Treasure(), 0), "ab", 0)
    assert as_text(picture(Treasure(), 1), "ab", 1) == "1  .  .  .\n   a  b  c"


def test_the_leak_test_catches_a_board_that_is_drawn_from_the_state():
    class Leaky(Treasure):
        def draw_board(self, view, options):
            return beach(self.latest.treasure)

    with pytest.raises(AssertionError, match=r"leak.*board|board may leak"):
        check(Leaky())


def test_a_broken_drawing_fails_the_check_but_leaves_the_text():
    class Ragged(Treasure):
        def draw_board(self, view, options):
            return Board(["..", "."], {})

    with pytest.raises(ValueError, match="equally long"):
        check(Ragged())
    assert picture(Ragged()) is None


@pytest.mark.parametrize(
    "own",
    [True, "text", None, lambda self: "text", lambda self, a, b: "text", lambda self, a, b: a[b]],
)
def test_an_earlier_game_may_use_the_names_for_something_else(own):
    rules = type("Earlier", (Treasure,), {"draw_board": own, "seat_names": own})()

    check(rules)

    assert picture(rules) is None and sides_of(rules, 2) == ()


@pytest.mark.parametrize(
    ("grid", "spelling", "cells"),
    [
        ("squares", "b10", [(0, 1)]),
        ("squares", "a1-b10", [(9, 0), (0, 1)]),
        ("squares", "a1 b2 a3", []),
        ("squares", "pass", []),
        ("holes", "a", [(8, 0)]),
    ],
)
def test_a_spelling_names_the_cells_to_click(grid, spelling, cells):
    board = Board([*[".."] * 9, "X."], {"X": Piece(0)}, grid)

    assert cells_of(Treasure(), None, Dig(spelling), board) == cells


def test_an_option_lists_its_choices_when_it_refuses_another():
    assert Conditions.of(Treasure(), 2, {"tide": " HIGH"}).options == {"tide": "high"}
    with pytest.raises(ArenaError, match=r"cannot be .x.; give one of low, high"):
        Conditions.of(Treasure(), 2, {"tide": "x"})


def test_the_docs_example_draws_the_starter(monkeypatch):
    page = (Path(__file__).parents[2] / "docs" / "adding-a-game.md").read_text("utf-8")
    (example,) = re.findall(r"```python\n(from arena.games import Board.*?)```", page, re.S)
    monkeypatch.syspath_prepend(shipped("bots") / "starters" / "rules")
    names = {"Rules": import_module("my_game.game").MyGameRules}
    exec(example, names)

    board = picture(names["NimRules"]())

    assert as_text(board, "ab", None).startswith("3  o  o  o  o  o  o  o\n")
    assert board.caption == f"{''.join(board.rows).count('o')} left"
