"""Finds out whether a bot can play: short games of each kind and size that it claims."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from time import perf_counter

from arena.contestant.sparring import Bout, Fault, Sparring
from arena.contestant.workbench import Candidate
from arena.errors import ArenaError
from arena.games.conditions import Conditions, table_sizes
from arena.games.registry import find_rules, installed_games
from arena.hosting.confinement import Confinement
from arena.hosting.entrant import Claims
from arena.hosting.process import BotFailure
from arena.tournament.planning import options_by_game

OPPONENT = "random"
_GAMES_A_TABLE = 2
_THINKING_SECONDS = 6.0
_REPEAT_SECONDS = 2.0

_SANDBOX_SIGNS = {
    r"Read-only file system|EROFS": "its folder is read-only, so write to /tmp",
    r"Network is unreachable|name resolution|Name or service not known|Connection refused"
    r"|ENETUNREACH|EAI_AGAIN|ECONNREFUSED": "it has no network",
    r"No such file|ENOENT|Cannot run": "it sees no file outside its folder, so put all into it",
    r"No space left|ENOSPC": "its /tmp is small",
    r"os\.environ\b|environment variable": "it gets none of your environment variables",
}


@dataclass(frozen=True)
class TableReport:
    """The games of one kind and size. They end with the first fault."""

    conditions: Conditions
    bouts: tuple[Bout, ...]

    @property
    def fault(self) -> Fault | None:
        return self.bouts[-1].fault

    @property
    def move_seconds(self) -> list[float]:
        return [each.seconds for bout in self.bouts for each in bout.exchanges if each.actions]


@dataclass(frozen=True)
class Report:
    claims: Claims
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


def tables_to_try(
    games: Sequence[str], players: int | None, options: Mapping[str, object], move_time: float
) -> list[Conditions]:
    """Every size of every game, unless some are named."""
    named = {find_rules(game).name: find_rules(game) for game in games}
    all_rules = list((named or installed_games()).values())
    chosen = options_by_game(all_rules, options)
    tables = [
        Conditions.of(rules, size, chosen[rules.name], move_time)
        for rules in all_rules
        for size in rules.players
        if players in (None, size)
    ]
    if not tables:
        sizes = ", ".join(f"{table_sizes(rules)} for {rules.name}" for rules in all_rules)
        raise ArenaError(f"There is no table of {players}; give --players {sizes}.")
    return tables


def check_bot(
    bot: Candidate, opponent: Candidate, tables: Sequence[Conditions], confinement: Confinement
) -> Report:
    """Tries the bot at those of the tables that it claims."""
    with Sparring(bot, opponent, confinement) as sparring:
        began = perf_counter()
        try:
            claims = sparring.start().claims
        except BotFailure as failure:
            fault = Fault(failure.kind, failure.detail)
            return Report(Claims(bot.program.manifest.games), None, fault)
        start_seconds = perf_counter() - began
        claimed = [each for each in tables if claims.cover(each.game, each.players)]
        if not claimed:
            return Report(claims, start_seconds, Fault("illegal", _no_table(claims, tables)))
        seconds = _THINKING_SECONDS / len(claimed)
        reports = tuple(_try_table(sparring, conditions, seconds) for conditions in claimed)
        sparring.stop()
        output, repeatable = sparring.output, None
        if not bot.entrant.remote and not any(report.fault for report in reports):
            repeatable = _repeats(sparring, [bout for each in reports for bout in each.bouts])
        return Report(claims, start_seconds, None, reports, repeatable, output)


def sandbox_causes(fault: Fault) -> list[str]:
    """The sandbox's rules that the fault's text points to."""
    if re.search(r"execvp \./", fault.detail):  # its command is missing from its own folder
        return []
    return [cause for sign, cause in _SANDBOX_SIGNS.items() if re.search(sign, fault.detail)]


def _try_table(sparring: Sparring, conditions: Conditions, seconds: float) -> TableReport:
    bouts: list[Bout] = []
    for number in range(_GAMES_A_TABLE):
        bouts.append(bout := sparring.play(conditions, number, seconds))
        seconds -= sum(exchange.seconds for exchange in bout.exchanges)
        if bout.fault or seconds <= 0:
            break
    return TableReport(conditions, tuple(bouts))


def _repeats(sparring: Sparring, bouts: Sequence[Bout]) -> bool:
    """Sends a new process the same requests, in the same order."""
    seconds = 0.0
    try:
        process = sparring.start()
        for bout in bouts:
            process.begin_game(float("inf"))
            for exchange in bout.exchanges:
                turns, limit = len(exchange.actions), bout.conditions.move_time
                if tuple(process.ask(exchange.request, turns, limit).actions) != exchange.actions:
                    return False
                if (seconds := seconds + exchange.seconds) > _REPEAT_SECONDS:
                    return True
    except BotFailure:
        return False
    return True


def _no_table(claims: Claims, tables: Sequence[Conditions]) -> str:
    games = " and ".join(claims.games) or "any game"
    sizes = f" at tables of {', '.join(map(str, claims.players))}" if claims.players else ""
    wanted = ", ".join(f"{each.game} for {each.players}" for each in tables)
    return (
        f"The bot plays {games}{sizes}, but your settings allow only {wanted}; "
        "correct the games and players that it claims, or change --game or --players."
    )
