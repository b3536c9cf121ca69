"""A game between a person and bots. The person gets the same messages that a bot would."""

import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from random import Random

from arena.context import Context
from arena.engine import deals
from arena.engine.conditions import Conditions, find_option
from arena.engine.driver import Game
from arena.engine.registry import find_rules
from arena.entries.staging import Staging, open_staging
from arena.errors import ArenaError, keyword
from arena.games.contract import Options, Rules
from arena.referee.seated import SeatedBot, UnclaimedError, seat_bot
from arena.runtime.process import BotFailure
from arena.shipped import all_house_bots
from arena.v1 import bot_pb2


@dataclass(frozen=True)
class HumanGame:
    """A game that is ready to begin."""

    rules: Rules
    options: Options
    game: Game
    seed: str
    seat: int
    """The person's."""
    opponents: Mapping[int, tuple[str, SeatedBot]]
    """By seat, each with its label."""

    def play_out(self, person: Callable[[bot_pb2.Turn], int]) -> None:
        """Plays to the end. A bot's fault is a forfeit, as in a tournament."""
        game, bots = self.game, {seat: bot for seat, (_, bot) in self.opponents.items()}
        while (seat := game.seat) is not None:
            turn = bot_pb2.Turn.FromString(game.turn())
            try:
                game.play(bots[seat].choose(turn) if seat in bots else person(turn))
            except BotFailure as failure:
                game.forfeit(failure.kind, failure.detail)
        for seat in bots.keys() - {forfeit.seat for forfeit in game.forfeits}:
            with suppress(BotFailure):
                bots[seat].end(bot_pb2.Ending.FromString(game.ending(seat, game.outcome())))


@contextmanager
def open_human_game(
    context: Context, game: str, bots: Sequence[str], seat: int | None
) -> Iterator[HumanGame]:
    """Starts the bots. House bots fill the seats for which none is named."""
    if "seed" not in context.settings.given:  # the config's stays secret
        context = context.with_settings(seed=secrets.token_hex(16))
    settings, rules = context.settings, find_rules(game)
    # The config's options may be of another game.
    foreign = {key for key in context.config.get("option") or () if not find_option(rules, key)}
    options = {key: value for key, value in settings.option.items() if key not in foreign}
    players = settings.players or max(len(bots) + 1, rules.players[0])
    conditions = Conditions.of(rules, players, options, **settings.for_the("conditions"))
    seat = Random(settings.seed).randrange(players) if seat is None else seat
    if len(bots) >= players:
        raise ArenaError(
            f"A table of {players} has no room for you all",
            hint="raise " + keyword("players") + ".",
        )
    if seat >= players:
        raise ArenaError(f"There is no seat {seat}", hint=f"give one from 0 to {players - 1}.")
    played = Game.under(conditions, deals.table_key(settings.seed, rules.name, ()))
    choices = [[bot] for bot in bots] + [_house_bots_for(rules.name)] * (players - 1 - len(bots))
    with context.store() as store, ExitStack() as stack:
        confinement = settings.confinement(store)
        staging = stack.enter_context(open_staging(store, confinement, settings.allow_remote))
        seated = [_seat_first(each, staging, conditions, stack) for each in choices]
        seats = [other for other in range(players) if other != seat]
        opponents = dict(zip(seats, seated, strict=True))
        yield HumanGame(rules, conditions.options, played, settings.seed, seat, opponents)


def _seat_first(
    choices: Sequence[str], staging: Staging, conditions: Conditions, stack: ExitStack
) -> tuple[str, SeatedBot]:
    """Starts the first of these bots that plays at this table."""
    bot = staging.find(choices[0])
    try:
        return bot.label, stack.enter_context(seat_bot(bot, conditions, staging.confinement))
    except UnclaimedError:
        if not choices[1:]:
            raise
    return _seat_first(choices[1:], staging, conditions, stack)


def _house_bots_for(game: str) -> list[str]:
    """Lists the game's strong ones, then its quick ones, then the one that plays anything."""
    own = {name: bot for name, bot in all_house_bots().items() if game in bot.games}
    return [*sorted(own, key=lambda name: not own[name].strong), "random"]
