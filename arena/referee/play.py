"""Plays a match: each seating with processes of its own, or with fresh deals all together."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from arena.engine.records import DealRecord, GameRecord, SavedGame
from arena.referee.flight import Place
from arena.referee.match import Match, MatchResult
from arena.referee.session import FaultLog, Session, Windows
from arena.runtime.pool import Pool

FIRST_SESSION_SECONDS = 1.5


def play_match(
    match: Match,
    pool: Pool,
    seconds: float | None = FIRST_SESSION_SECONDS,
    windows: Windows | None = None,
) -> MatchResult:
    """Plays the deals that the first session begins in that time, or with None all of them."""
    remote = [entrant for entrant in match.entrants if entrant.remote]
    faults = FaultLog(match.one_at_a_time or bool(remote))
    pool.trim(len(match.entrants))
    starts_before, starting_before = pool.starts, pool.seconds_starting
    seatings, numbers = range(match.conditions.players), match.deals
    games: dict[Place, GameRecord | None] = {}
    for slot, together in enumerate([seatings] if match.fresh_deals else [[n] for n in seatings]):
        session = Session(match, slot, pool, faults, windows)
        played = session.play(numbers, together, None if slot else seconds)
        games |= played
        if faults.outage:
            pool.clear()  # its processes hold games that they would later be shown again
            break
        numbers = numbers[: len(played) // len(together)]
        for entrant in remote:  # it may be able to serve only one stream
            pool.discard(entrant, slot)
    rest = replace(match, deals=match.deals[len(numbers) :], one_at_a_time=faults.one_at_a_time)
    deals, outage = tuple(_whole_deals(games, numbers, seatings)), faults.outage
    if outage:
        whole = {deal.number for deal in deals}
        ended = [SavedGame(at, game) for at, game in games.items() if game and at[0] not in whole]
        outage = replace(outage, games=(*ended, *session.unfinished()))
    return MatchResult(
        deals=deals,
        rest=rest if rest.deals and not faults.stopped else None,
        outage=outage,
        retries={match.entrants[bot].label: games for bot, games in faults.retries.items()},
        output=pool.take_output(),
        starts=pool.starts - starts_before,
        seconds_starting=pool.seconds_starting - starting_before,
        broken=max(faults.broken, key=lambda game: game.endless, default=None),
        room=pool.capacity // (1 if match.fresh_deals else len(seatings)),
        seconds={match.entrants[bot].label: taken for bot, taken in faults.seconds.items()},
    )


def _whole_deals(
    games: Mapping[Place, GameRecord | None], numbers: range, seatings: range
) -> Iterator[DealRecord]:
    for number in numbers:
        played = tuple(filter(None, (games.get((number, seating)) for seating in seatings)))
        if len(played) == len(seatings):
            yield DealRecord(number, played)
