"""Plays matches: each seating with processes of its own, or with fresh deals all together."""

from collections.abc import Iterator
from dataclasses import replace

from arena.engine.records import DealRecord, SavedGame
from arena.referee.block import BlockSession, Progress, may_share
from arena.referee.faults import FaultLog
from arena.referee.match import Block, Match, MatchResult
from arena.referee.session import Session
from arena.referee.windows import Windows
from arena.runtime.pool import Pool

FIRST_SESSION_SECONDS = 1.5
_LONGER_FOR_A_BLOCK = 8
_SECONDS_OF_A_USUAL_START = 1
_LONGEST_START_IN_A_BLOCK = 10
"""In seconds. A bot that needs more gets its whole time at its tables, which then play alone."""


def play_block(
    block: Block,
    pool: Pool,
    seconds: float | None = FIRST_SESSION_SECONDS,
    windows: Windows | None = None,
) -> list[MatchResult]:
    """Plays matches at once, as `first_block` has chosen them, and gives a result for each."""
    first = block[0]
    pool.trim(len(first.entrants))
    pool.patience = _patience_with_a_start(block)
    starts_before, starting_before = pool.starts, pool.seconds_starting
    if len(block) == 1:
        results = [_play_alone(first, pool, seconds, windows)]
    else:
        longer = seconds and seconds * _LONGER_FOR_A_BLOCK
        results = _play_together(block, pool, longer, windows or Windows())
    output, room = pool.take_output(), pool.capacity // len(first.only_seatings or first.sessions)
    for number, match in enumerate(block):
        labels = {bot.label for bot in match.entrants} if len(block) > 1 else set(output)
        own = {label: output.pop(label) for label in labels & output.keys()}
        bots = filter(pool.takes_many_tables, match.entrants) if may_share(match) else ()
        fit = frozenset(bot.label for bot in bots if not bot.values)  # or two may share a process
        results[number] = replace(results[number], output=own, room=room, fit_for_blocks=fit)
    results[0] = replace(
        results[0],
        starts=pool.starts - starts_before,
        seconds_starting=pool.seconds_starting - starting_before,
    )
    return results


def _patience_with_a_start(block: Block) -> float | None:
    if patience := block[0].patience:
        return patience + _SECONDS_OF_A_USUAL_START
    return _LONGEST_START_IN_A_BLOCK if len(block) > 1 else None


def _play_alone(
    match: Match, pool: Pool, seconds: float | None, windows: Windows | None
) -> MatchResult:
    remote = [entrant for entrant in match.entrants if entrant.remote]
    faults = FaultLog(match.one_at_a_time or bool(remote))
    progress = Progress(match, faults, match.deals)
    for slot, seatings in enumerate(match.sessions):
        session = Session(match, slot, pool, faults, windows)
        played = session.play(progress.numbers, seatings, None if slot else seconds)
        progress.games |= played
        if faults.outage:
            pool.clear()  # its processes hold games that they would later be shown again
            progress.unfinished = session.unfinished()
            break
        if session.handed_back:
            for entrant, own in zip(match.entrants, match.slots(slot), strict=True):
                pool.discard(entrant, own)  # it holds games that it will not see end
            progress.unfinished = session.unfinished()
            break
        progress.numbers = progress.numbers[: len(played) // len(seatings)]
        for entrant in remote:  # it may be able to serve only one stream
            pool.discard(entrant, slot)
    return _result(progress)


def _play_together(
    block: Block, pool: Pool, seconds: float | None, windows: Windows
) -> list[MatchResult]:
    progresses = [Progress(match, FaultLog(one_at_a_time=False), match.deals) for match in block]
    for progress in progresses:
        progress.games = {game.place: game.record for game in progress.match.begun}
    only = block[0].only_seatings
    for slot, seatings in enumerate(block[0].sessions):
        if slot in only or not only:
            playing = [each for each in progresses if each.unfinished is None and each.numbers]
            limit = seconds if only or not slot else None
            if playing:
                BlockSession(playing, slot, pool, windows).play(seatings, limit)
    for progress in progresses:
        for game in filter(None, progress.games.values()):
            for bot, taken in zip(game.bots, game.seconds, strict=True):
                progress.faults.seconds[bot] += taken
    return list(map(_result, progresses))


def _result(progress: Progress) -> MatchResult:
    match, faults = progress.match, progress.faults
    deals, outage = tuple(_whole_deals(progress)), faults.outage
    left = match.deals[len(progress.numbers) :]
    rest = replace(match, deals=left, one_at_a_time=faults.one_at_a_time)
    partly = len(progress.games) < len(progress.numbers) * match.conditions.players
    if progress.unfinished is not None or (partly and match.only_seatings and not faults.stopped):
        # A `rest` can have no gaps, so a table that is handed back takes its whole deals along.
        deals = deals if outage else ()
        whole = {deal.number for deal in deals}
        ended = [SavedGame(at, g) for at, g in progress.games.items() if g and at[0] not in whole]
        begun = (*ended, *(progress.unfinished or ()))
        alone = progress.unfinished is not None or bool(faults.broken)
        outage = outage and replace(outage, games=begun)
        rest = replace(rest, deals=match.deals, begun=begun, alone=alone)
    return MatchResult(
        deals=deals,
        rest=rest if rest.deals and not faults.stopped else None,
        outage=outage,
        held_up_by=None if faults.held_up_by is None else match.entrants[faults.held_up_by].label,
        retries={match.entrants[bot].label: games for bot, games in faults.retries.items()},
        broken=max(faults.broken, key=lambda game: game.endless, default=None),
        seconds={match.entrants[bot].label: taken for bot, taken in faults.seconds.items()},
    )


def _whole_deals(progress: Progress) -> Iterator[DealRecord]:
    seatings = range(progress.match.conditions.players)
    for number in progress.numbers:
        played = tuple(filter(None, (progress.games.get((number, n)) for n in seatings)))
        if len(played) == len(seatings):
            yield DealRecord(number, played)
