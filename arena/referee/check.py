"""Finds out whether a bot can play: short games of each kind and size that it claims."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from random import Random
from time import perf_counter

from arena.engine.conditions import Conditions
from arena.engine.driver import Fault, Game, table_message
from arena.referee.trial import Trial, TrialGame
from arena.runtime.confinement import Confinement
from arena.runtime.entrant import Candidate, Capabilities
from arena.runtime.process import BotFailure
from arena.v1 import bot_pb2

TablesFor = Callable[[Sequence[str]], Sequence[Conditions]]
"""Gives the tables to try, from the games that a bot names."""

_GAMES_A_TABLE = 2
_THINKING_SECONDS = 6.0
_REPEAT_SECONDS = 2.0
_GAMES_TO_COUNT = 20


@dataclass(frozen=True)
class TableReport:
    """The games of one kind and size. They end with the first fault."""

    conditions: Conditions
    games: tuple[TrialGame, ...]

    @property
    def fault(self) -> Fault | None:
        return self.games[-1].fault

    @property
    def move_seconds(self) -> list[float]:
        return [each.seconds for game in self.games for each in game.exchanges if each.actions]


@dataclass(frozen=True)
class Report:
    capabilities: Capabilities
    start_seconds: float | None
    """None if it did not start."""
    obstacle: Fault | None = None
    """Why no game was played."""
    tables: tuple[TableReport, ...] = ()
    repeatable: bool | None = None
    """Whether a new process chose the same moves. None if that was not tried."""
    output: str = ""

    @property
    def fault(self) -> Fault | None:
        """The first. A bot without one can play."""
        return self.obstacle or next((table.fault for table in self.tables if table.fault), None)


def check_bot(
    bot: Candidate,
    tables_for: TablesFor,
    confinement: Confinement,
    *,
    repeat: bool = True,
    every_size: bool = True,
) -> Report:
    """Tries the bot at those of the tables that it claims, or only at each game's smallest.

    `repeat` also finds out whether it is repeatable, which has no bearing on whether it can play.
    """
    with closing(Trial(bot, confinement)) as trial:
        began = perf_counter()
        try:
            capabilities = trial.start().capabilities
        except BotFailure as failure:
            return Report(Capabilities(bot.program.manifest.games), None, failure.fault)
        start_seconds = perf_counter() - began
        tables = tables_for(capabilities.games)
        claimed = [each for each in tables if capabilities.cover(each.game, each.players)]
        if not claimed:
            return Report(
                capabilities, start_seconds, Fault("illegal", _no_table(capabilities, tables))
            )
        claimed = claimed if every_size else smallest_tables(claimed)
        seconds = _THINKING_SECONDS / len(claimed)
        reports = tuple(_try_table(trial, conditions, seconds) for conditions in claimed)
        trial.close()
        output, repeatable = trial.output, None
        repeat &= not (bot.entrant.remote or bot.program.grant)  # a server may charge for it
        if repeat and not any(report.fault for report in reports):
            repeatable = _repeats(trial, [game for each in reports for game in each.games])
        return Report(capabilities, start_seconds, None, reports, repeatable, output)


def smallest_tables(tables: Sequence[Conditions]) -> list[Conditions]:
    """Keeps the first of each game's tables, which come from the smallest to the largest."""
    return [next(sizes) for _, sizes in groupby(tables, attrgetter("game"))]


def _try_table(trial: Trial, conditions: Conditions, seconds: float) -> TableReport:
    games: list[TrialGame] = []
    for number in range(_GAMES_A_TABLE):
        games.append(game := trial.play(conditions, number, seconds))
        seconds -= sum(exchange.seconds for exchange in game.exchanges)
        if game.fault or seconds <= 0:
            break
    return TableReport(conditions, tuple(games))


def _repeats(trial: Trial, games: Sequence[TrialGame]) -> bool:
    """Sends a new process the same requests, in the same order."""
    seconds = 0.0
    try:
        process = trial.start()
        for game in games:
            process.begin_game(float("inf"))
            table = bot_pb2.PlayRequest(table=table_message(game.conditions, 0))
            process.prepare(game.conditions.game, table.SerializeToString())
            for exchange in game.exchanges:
                turns, limit = (
                    len(exchange.actions),
                    game.conditions.move_time + game.conditions.time_bank,
                )
                if tuple(process.ask(exchange.request, turns, limit).actions) != exchange.actions:
                    return False
                if (seconds := seconds + exchange.seconds) > _REPEAT_SECONDS:
                    return True
    except BotFailure:
        return False
    return True


def choices_a_game(conditions: Conditions) -> float:
    """Counts a seat's turns with more than one legal move, as a mean over a few random games."""
    rng, choices = Random(0), 0
    for _ in range(_GAMES_TO_COUNT):
        game = Game.under(conditions, rng.randbytes(16))
        while game.seat is not None:
            choices += len(game.legal) > 1
            game.play(rng.randrange(len(game.legal)))
    return choices / _GAMES_TO_COUNT / conditions.players


def _no_table(capabilities: Capabilities, tables: Sequence[Conditions]) -> str:
    games = " and ".join(capabilities.games) or "any game"
    sizes = (
        f" at tables of {', '.join(map(str, capabilities.players))}" if capabilities.players else ""
    )
    wanted = ", ".join(f"{each.game} for {each.players}" for each in tables)
    return (
        f"The bot plays {games}{sizes}, but your settings allow only {wanted}; "
        "correct the games and players that it claims, or change those settings."
    )
