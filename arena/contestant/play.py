"""A game between a person and bots. The person gets the same messages that a bot would."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress

from arena.contestant.asking import SeatedBot, UnclaimedError, seat_bot
from arena.contestant.check import OPPONENT
from arena.contestant.workbench import Workbench
from arena.games.conditions import Conditions
from arena.games.driver import Game
from arena.hosting.process import BotFailure
from arena.shipped import house_bots, shipped
from arena.v1 import bot_pb2


@contextmanager
def seat_opponents(
    bench: Workbench, conditions: Conditions, bots: Sequence[str]
) -> Iterator[list[tuple[str, SeatedBot]]]:
    """Each with its label. House bots fill the seats for which no bot is named."""
    with ExitStack() as stack:

        def seat(choices: Sequence[str]) -> tuple[str, SeatedBot]:
            bot = bench.find(choices[0])
            try:
                return bot.label, stack.enter_context(seat_bot(bot, conditions, bench.confinement))
            except UnclaimedError:
                if not choices[1:]:
                    raise
            return seat(choices[1:])

        house = [_house_bots_for(conditions.game)] * (conditions.players - 1 - len(bots))
        yield [seat(choices) for choices in [*([bot] for bot in bots), *house]]


def play_out(
    game: Game, bots: Mapping[int, SeatedBot], person: Callable[[bot_pb2.Turn], int]
) -> None:
    """The person has the seat that no bot has. A bot's fault is a forfeit, as in a tournament."""
    while (seat := game.seat) is not None:
        turn = bot_pb2.Turn.FromString(game.turn())
        try:
            game.play(bots[seat].choose(turn) if seat in bots else person(turn))
        except BotFailure as failure:
            game.forfeit(failure.kind, failure.detail)
    for seat in bots.keys() - {forfeit.seat for forfeit in game.forfeits}:
        with suppress(BotFailure):
            bots[seat].end(bot_pb2.Ending.FromString(game.ending(seat, game.outcome())))


def _house_bots_for(game: str) -> list[str]:
    """The game's strong ones, then its quick ones, then the one that plays anything."""
    own = [name for name, file in house_bots().items() if shipped("bots") / game in file.parents]
    return [*sorted(own, key=house_bots(strong=False).__contains__), OPPONENT]
