"""Plays whatever planned tournaments still lack. A first run and a resumed one are the same."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack

from arena.hosting.confinement import Confinement
from arena.referee.match import Match, MatchResult
from arena.store import tournaments
from arena.store.database import Store
from arena.store.recording import record_deals
from arena.store.running import running
from arena.store.standings import save_ratings
from arena.store.tournaments import Tournament
from arena.tournament.field import verify_stored
from arena.tournament.scheduler import run_matches
from arena.tournament.workers import Crew

DEALS_A_MATCH = 500
"""Fixed, so that a walkover covers the same deals however many workers there are."""


def play_tournaments(
    store: Store, ids: Sequence[int], crew: Crew, on_result: Callable[[MatchResult], None]
) -> None:
    with ExitStack() as locks:
        for tournament_id in ids:
            locks.enter_context(running(store, tournament_id))
        matches: list[Match] = []
        owners: dict[int, int] = {}
        unplayed = Counter[int]()
        for tournament_id in ids:
            for match in unplayed_matches(store, tournaments.find_tournament(store, tournament_id)):
                matches.append(match)
                owners[match.table] = tournament_id
                unplayed[tournament_id] += len(match.deals)
            if not unplayed[tournament_id]:
                _finish(store, tournament_id)

        def record(match: Match, result: MatchResult) -> bool:
            record_deals(store, match.table, result.deals, result.retries, result.output)
            unplayed[owners[match.table]] -= len(result.deals)
            if not unplayed[owners[match.table]]:
                _finish(store, owners[match.table])
            on_result(result)
            return True

        run_matches(matches, crew, record)


def unplayed_matches(store: Store, tournament: Tournament) -> Iterator[Match]:
    """In the order of the schedule. Raises first if the rules or a bot's files have changed."""
    settings = tournament.settings
    settings.conditions.rules()
    versions = tournaments.entrants_of(store, tournament.id)
    verify_stored(versions, store.shelf)
    entrants = {version.label: version.entrant for version in versions}
    confinement = Confinement(settings.sandboxed, settings.memory, hidden=(store.folder,))
    for table in tournaments.tables_of(store, tournament.id):
        bots = tuple(entrants[label] for label in table.sums.bots)
        for gap in tournaments.unplayed_deals(store, table, settings.deals):
            for deals in _blocks(gap):
                yield Match(
                    settings.conditions, bots, table.key, deals, confinement, table=table.id
                )


def _blocks(deals: range) -> Iterator[range]:
    while deals:
        size = DEALS_A_MATCH - deals.start % DEALS_A_MATCH
        yield deals[:size]
        deals = deals[size:]


def _finish(store: Store, tournament_id: int) -> None:
    with store.writing():
        tournaments.mark_finished(store, tournament_id)
        save_ratings(store)
