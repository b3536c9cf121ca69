"""Rebuilds the messages that one seat got in a recorded game."""

from dataclasses import dataclass

from arena.contestant.workbench import Candidate, Workbench
from arena.errors import ArenaError
from arena.games.contract import Action
from arena.games.driver import Forfeit, Game
from arena.games.replay import Replay
from arena.shipped import house_bots
from arena.store.bots import versions_named
from arena.store.database import NotFoundError
from arena.v1 import bot_pb2

NO_CLOCK = 30 * 24 * 3600.0
"""In seconds. A lock cannot wait for an infinite time."""


@dataclass(frozen=True)
class RecordedTurn:
    move: int
    """As `arena replay` numbers it."""
    message: bot_pb2.Turn
    legal: tuple[Action, ...]
    then: Action | Forfeit
    """What the seat did."""


def seen_from(replay: Replay, seat: int) -> tuple[list[RecordedTurn], bot_pb2.Ending]:
    """Every turn that the seat was asked, the one that it forfeited included, and the ending."""
    conditions = replay.conditions
    actions = [step.action for step in replay.steps()]
    game = Game(
        conditions.rules(), conditions.players, conditions.options, replay.deal_key, replay.deal()
    )
    forfeits = {forfeit.move: forfeit for forfeit in replay.forfeits}
    turns = []
    for move, action in enumerate([*actions, None]):
        then = forfeits.get(move, action)
        asked = game.seat == seat and all(each.seat != seat for each in game.forfeits)
        if asked and then is not None:
            message = bot_pb2.Turn.FromString(game.turn())
            turns.append(RecordedTurn(move, message, game.legal, then))
        if isinstance(then, Forfeit):
            # Not Game.forfeit, which would make up the moves that are on record.
            game.forfeits.append(then)
        if action is not None:
            game.play(replay.moves[move])
    return turns, bot_pb2.Ending.FromString(game.ending(seat, game.outcome()))


def bot_of_seat(bench: Workbench, replay: Replay, seat: int) -> Candidate:
    """The version that played. A file may come from anyone, so its labels never mean a path."""
    label = replay.bots[seat]
    try:
        return bench.stored(versions_named(bench.store, label)[-1])
    except NotFoundError:
        if (name := label.partition("@")[0]) in house_bots():
            return bench.house_bot(name)
        raise ArenaError(
            f"Seat {seat} was played by {label}, which is not stored here; "
            "give the bot's path as the last argument."
        ) from None
