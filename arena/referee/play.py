"""Plays a match: its deals at each seating in turn."""

from dataclasses import replace

from arena.games import deals
from arena.games.records import DealRecord, GameRecord
from arena.hosting.pool import Pool
from arena.referee.conduct import Conduct
from arena.referee.match import Match, MatchResult
from arena.referee.seating import Seating

FIRST_SEATING_SECONDS = 1.5


def play_match(
    match: Match, pool: Pool, seconds: float | None = FIRST_SEATING_SECONDS
) -> MatchResult:
    """Plays the deals that the first seating begins in that time, or with None all of them."""
    remote = [entrant for entrant in match.entrants if entrant.remote]
    conduct = Conduct(match.one_at_a_time or bool(remote))
    starts_before, starting_before = pool.starts, pool.seconds_starting
    numbers = match.deals
    seatings: list[dict[int, GameRecord]] = []
    for number in range(match.conditions.players):
        seating = Seating(match, number, pool, conduct)
        seatings.append(seating.play(numbers, None if number else seconds))
        numbers = numbers[: len(seatings[0])]
        for entrant in remote:  # it may be able to serve only one stream
            pool.discard(entrant, number)
    rest = replace(match, deals=match.deals[len(numbers) :], one_at_a_time=conduct.one_at_a_time)
    return MatchResult(
        deals=tuple(
            DealRecord(n, deals.deal_key(match.table_key, n), tuple(games[n] for games in seatings))
            for n in numbers
        ),
        rest=rest if rest.deals else None,
        retries={match.entrants[bot].label: games for bot, games in conduct.retries.items()},
        output=pool.take_output(),
        starts=pool.starts - starts_before,
        seconds_starting=pool.seconds_starting - starting_before,
    )
