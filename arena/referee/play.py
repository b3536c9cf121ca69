"""Plays a match: each seating with processes of its own, or with fresh deals all together."""

from dataclasses import replace

from arena.engine.records import DealRecord, GameRecord
from arena.referee.fault_log import FaultLog
from arena.referee.flight import Place
from arena.referee.match import Match, MatchResult
from arena.referee.session import Session
from arena.runtime.pool import Pool

FIRST_SESSION_SECONDS = 1.5


def play_match(
    match: Match, pool: Pool, seconds: float | None = FIRST_SESSION_SECONDS
) -> MatchResult:
    """Plays the deals that the first session begins in that time, or with None all of them."""
    remote = [entrant for entrant in match.entrants if entrant.remote]
    faults = FaultLog(match.one_at_a_time or bool(remote))
    starts_before, starting_before = pool.starts, pool.seconds_starting
    seatings, numbers = range(match.conditions.players), match.deals
    games: dict[Place, GameRecord] = {}
    for slot, together in enumerate([seatings] if match.fresh_deals else [[n] for n in seatings]):
        played = Session(match, slot, pool, faults).play(
            numbers, together, None if slot else seconds
        )
        games |= played
        numbers = numbers[: len(played) // len(together)]
        for entrant in remote:  # it may be able to serve only one stream
            pool.discard(entrant, slot)
    rest = replace(match, deals=match.deals[len(numbers) :], one_at_a_time=faults.one_at_a_time)
    return MatchResult(
        deals=tuple(DealRecord(n, tuple(games[n, s] for s in seatings)) for n in numbers),
        rest=rest if rest.deals else None,
        retries={match.entrants[bot].label: games for bot, games in faults.retries.items()},
        output=pool.take_output(),
        starts=pool.starts - starts_before,
        seconds_starting=pool.seconds_starting - starting_before,
    )
