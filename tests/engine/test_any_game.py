"""Sealed moves, scores after a forfeit and random openings, in a game of secret bids."""

from dataclasses import dataclass

import pytest

from arena.engine.driver import Game
from arena.games import Action, Event, Outcome, Rules, State, View
from arena.v1 import bot_pb2


@dataclass(frozen=True)
class Bid(Action):
    chips: int

    def __str__(self):
        return f"bid {self.chips}"


@dataclass(frozen=True)
class Bade(Event):
    chips: int

    def tell(self, names):
        return f"{self.chips} are bid."


@dataclass(frozen=True)
class Count(View):
    bids: int

    def describe(self, names):
        return f"{self.bids} bids"


class Bidding(State):
    def __init__(self, players):
        self.players, self.bids, self.seat = players, [], 0

    def legal(self):
        return tuple(map(Bid, range(50)))

    def apply(self, action):
        self.bids.append(action.chips)
        self.seat = len(self.bids) % self.players if len(self.bids) < 2 * self.players else None
        return [Bade(action.chips)]

    def sealed(self):
        return self.seat != 0

    def encode_view(self, seat):
        return Count(len(self.bids)).encode()

    def outcome(self):
        return Outcome((1,) * self.players, tuple(self.bids[: self.players]))


class Auction(Rules):
    rated_by = "scores"

    def begin(self, luck, players, options):
        return Bidding(players)

    def forfeit_scores(self, state, seat):
        return [-1 if other == seat else 99 for other in range(state.players)]


def heard(game):
    return [Auction().decode_event(e).chips for e in bot_pb2.Turn.FromString(game.turn()).events]


def test_events_wait_until_every_seat_has_chosen():
    game, told = Game(Auction(), 3, {}, b""), []
    for chips in range(1, 6):
        game.play(chips)
        told.append(heard(game))
    assert told == [[], [], [1, 2, 3], [1, 2, 3], [1, 2, 3]]


def test_a_forfeit_does_not_open_a_sealed_choice():
    game = Game(Auction(), 2, {}, b"")
    game.play(7)
    game.forfeit("crash", "")
    assert not bot_pb2.Ending.FromString(game.ending(1, game.outcome())).events


@pytest.mark.parametrize(("players", "scores"), [(2, (99, -1)), (3, (7, -1, 7))])
def test_the_rules_give_a_forfeits_score_and_those_who_play_on_keep_theirs(players, scores):
    game = Game(Auction(), players, {}, b"")
    game.play(7)
    game.forfeit("crash", "")
    while game.seat is not None:
        game.play(7)
    assert game.outcome().scores == scores


def test_the_key_decides_the_opening_and_a_new_process_is_shown_it():
    games = [Game(Auction(), 2, {}, key, opening_moves=2) for key in (b"a", b"a", b"b")]
    assert games[0].moves == games[1].moves != games[2].moves and not games[0].lucky
    assert games[0].turns_from_the_start() == [games[1].turn()]
    assert heard(games[2]) == games[2].moves
