"""Shows a bot a recorded game again: the very messages that one seat got, with no clock."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from time import perf_counter, sleep

from arena.context import Context
from arena.engine.driver import RESIGN, RESIGNATION, Fault, Forfeit, Game
from arena.engine.notes import Note
from arena.engine.replay import Replay
from arena.entries.lookup import find_versions
from arena.entries.staging import Staging, open_staging
from arena.errors import ArenaError, NotFoundError
from arena.games.contract import Action, Outcome
from arena.games.notation import Opening
from arena.referee.seated import SeatedBot, seat_bot
from arena.runtime.command import Pipes
from arena.runtime.entrant import Candidate
from arena.runtime.process import BotFailure
from arena.shipped import house_bots
from arena.v1 import bot_pb2

NO_CLOCK = 30 * 24 * 3600.0
"""In seconds. A lock cannot wait for an infinite time."""
_SECONDS_FOR_THE_END = 0.3
"""To print something about the line `end`, which has no answer to wait for."""


@dataclass(frozen=True)
class RecordedTurn:
    move: int
    """As `arena replay` numbers it."""
    message: bot_pb2.Turn
    legal: tuple[Action, ...]
    then: Action | Forfeit
    """What the seat did."""


class Rerun:
    """A running bot in one seat of a recorded game."""

    def __init__(self, candidate: Candidate, bot: SeatedBot, replay: Replay, seat: int) -> None:
        self.label = candidate.label
        self._reads_lines = candidate.program.manifest.protocol == "lines"
        self._bot = bot
        self.turns, self._ending = _seen_from(replay, seat)

    def ask(self, turn: RecordedTurn) -> tuple[Action | Fault, float]:
        """Gives the bot's choice or its fault, and the seconds that it took."""
        asked = perf_counter()
        try:
            index = self._bot.choose(turn.message)
            return RESIGNATION if index == RESIGN else turn.legal[index], perf_counter() - asked
        except BotFailure as failure:
            return failure.fault, perf_counter() - asked

    @property
    def note(self) -> Note | None:
        """What the bot noted in the turn that it was last asked."""
        return self._bot.note

    def end(self) -> Fault | None:
        try:
            self._bot.end(self._ending)
        except BotFailure as failure:
            return failure.fault
        if self._reads_lines:
            sleep(_SECONDS_FOR_THE_END)
        return None


@contextmanager
def rerun(
    context: Context,
    replay: Replay,
    seat: int,
    bot: str | None,
    connect: Callable[[Callable[[str], str]], Pipes],
) -> Iterator[Rerun]:
    """Starts a bot, by default the version that played.

    `connect` gets what masks the values of the bot's variables, and gives its input and output.
    """
    settings = context.settings
    with context.store() as store:
        confinement = replace(settings.confinement(store), start_time=NO_CLOCK)
        with open_staging(store, confinement, settings.allow_remote) as staging:
            context.grants.require_among([bot] if bot else [])
            candidate = (
                staging.find(bot, context.grants) if bot else _bot_of_seat(staging, replay, seat)
            )
            table, grant = (replay.conditions, confinement), candidate.program.grant
            pipes = connect(grant.mask if grant else str)
            with seat_bot(
                candidate, *table, table_id=replay.table_id, limit=NO_CLOCK, pipes=pipes
            ) as seated:
                yield Rerun(candidate, seated, replay, seat)


def _seen_from(replay: Replay, seat: int) -> tuple[list[RecordedTurn], bot_pb2.Ending]:
    """Rebuilds every turn that the seat was asked, even one that it forfeited, and the ending."""
    actions = [step.action for step in replay.steps()]
    opening = Opening(replay.position, tuple(map(str, actions[: replay.book_moves])))
    game = Game.under(replay.conditions, replay.deal_key, replay.deal(), opening)
    forfeits = {forfeit.move: forfeit for forfeit in replay.forfeits}
    turns, last = [], RESIGNATION if replay.resigned == seat else None
    for move, action in list(enumerate([*actions, None]))[len(game.moves) :]:
        then = forfeits.get(move, last if action is None else action)
        asked = game.seat == seat and all(each.seat != seat for each in game.forfeits)
        if asked and then is not None:
            message = bot_pb2.Turn.FromString(game.turn())
            turns.append(RecordedTurn(move, message, tuple(game.legal), then))
        if isinstance(then, Forfeit):
            # Not Game.forfeit, which would make up the moves that are on record.
            game.forfeits.append(then)
        if action is not None:
            game.play(replay.moves[move])
    outcome = Outcome(replay.places, replay.scores or game.outcome().scores)
    return turns, bot_pb2.Ending.FromString(game.ending(seat, outcome))


def _bot_of_seat(staging: Staging, replay: Replay, seat: int) -> Candidate:
    """Finds the version that played. A file may come from anyone, so a label is never a path."""
    label = replay.bots[seat]
    with suppress(NotFoundError):
        if versions := find_versions(staging.store, label):
            return staging.stored(versions[-1])
    if (name := label.partition("@")[0]) in house_bots():
        return staging.house_bot(name)
    raise ArenaError(
        f"Seat {seat} was played by {label}, which is not stored here",
        hint="give the bot's path as the last argument.",
    )
