"""Plays a match: its deals at each seating in turn."""

from dataclasses import replace

from arena.engine import deals
from arena.engine.records import DealRecord, GameRecord
from arena.referee.fault_log import FaultLog
from arena.referee.match import Match, MatchResult
from arena.referee.seating import Seating
from arena.runtime.pool import Pool

FIRST_SEATING_SECONDS = 1.5


def play_match(
    match: Match, pool: Pool, seconds: float | None = FIRST_SEATING_SECONDS
) -> MatchResult:
    """Plays the deals that the first seating begins in that time, or with None all of them."""
    remote = [entrant for entrant in match.entrants if entrant.remote]
    faults = FaultLog(match.one_at_a_time or bool(remote))
    starts_before, starting_before = pool.starts, pool.seconds_starting
    numbers = match.deals
    seatings: list[dict[int, GameRecord]] = []
    for number in range(match.conditions.players):
        seating = Seating(match, number, pool, faults)
        seatings.append(seating.play(numbers, None if number else seconds))
        numbers = numbers[: len(seatings[0])]
        for entrant in remote:  # it may be able to serve only one stream
            pool.discard(entrant, number)
    rest = replace(match, deals=match.deals[len(numbers) :], one_at_a_time=faults.one_at_a_time)
    return MatchResult(
        deals=tuple(
            DealRecord(n, deals.deal_key(match.table_key, n), tuple(games[n] for games in seatings))
            for n in numbers
        ),
        rest=rest if rest.deals else None,
        retries={match.entrants[bot].label: games for bot, games in faults.retries.items()},
        output=pool.take_output(),
        starts=pool.starts - starts_before,
        seconds_starting=pool.seconds_starting - starting_before,
    )
