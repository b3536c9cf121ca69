"""Plays a game inside one process, with no gRPC and no clock, for tests and training loops."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from arena.engine import deals
from arena.engine.conditions import Conditions
from arena.engine.driver import RESIGN, RESIGNATION, Game, table_message
from arena.engine.registry import find_rules
from arena.games.contract import Action
from arena.sdk.bot import Bot
from arena.sdk.loading import load_bot
from arena.sdk.memory import TableMemory
from arena.sdk.player import Player
from arena.v1 import bot_pb2


@dataclass(frozen=True)
class PlayedGame:
    """The result of `play_game`."""

    places: tuple[int, ...]
    """By seat. 1 is best, and tied seats share the better number."""
    scores: tuple[float, ...] | None
    """By seat. None where the rules keep no score."""
    moves: tuple[tuple[int, Action], ...]
    """Each move's seat and action, after any that the referee made to open the game."""


def play_game(
    game: str,
    bots: Sequence[Callable[[], Bot] | str | os.PathLike[str]],
    *,
    seed: int | str | None = None,
    deal_key: str | None = None,
    options: Mapping[str, object] | None = None,
    opening_moves: int | None = None,
) -> PlayedGame:
    """Plays one game between Bot classes, functions that make a Bot, or what `load_bot` takes.

    They go by seat. The same `seed` gives the same luck and the same `turn.rng`. The `deal_key` of
    an exported replay gives those of that game. A bot's exception or illegal move is raised.
    """
    rules = find_rules(game)
    conditions = Conditions.of(rules, len(bots), options, opening_moves=opening_moves)
    played = Game.under(conditions, _key(rules.name, seed, deal_key))
    table = TableMemory(table_message(conditions, table_id=0))
    players = [Player(bot if callable(bot) else load_bot(bot)) for bot in bots]
    moves = []
    while (seat := played.seat) is not None:
        index = players[seat].choose(table, bot_pb2.Turn.FromString(played.turn()))
        moves.append((seat, RESIGNATION if index == RESIGN else played.legal[index]))
        played.play(index)
    outcome = played.outcome()
    for seat, player in enumerate(players):
        player.end(bot_pb2.Ending.FromString(played.ending(seat, outcome)))
    return PlayedGame(outcome.places, outcome.scores, tuple(moves))


def _key(game: str, seed: int | str | None, deal_key: str | None) -> bytes:
    if deal_key is None:
        return os.urandom(16) if seed is None else deals.table_key(str(seed), game, ())
    if seed is not None:
        raise ValueError("give play_game a seed or a deal_key, not both")
    return bytes.fromhex(deal_key)
