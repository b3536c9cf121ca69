"""Plays two bots against each other until a sequential test has its answer."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from arena.games.records import DealRecord
from arena.hosting.confinement import Confinement
from arena.hosting.entrant import Entrant
from arena.hosting.submission.build import build
from arena.ratings.sequential import SequentialTest
from arena.referee.match import Match, MatchResult
from arena.store import tournaments
from arena.store.bots import Version, add_draft
from arena.store.database import Store
from arena.store.games import games_of_deal
from arena.store.recording import record_deals
from arena.store.running import running
from arena.tournament.field import ask_claims, take_in_local, version_or_path
from arena.tournament.round_robin import unplayed_matches
from arena.tournament.scheduler import run_matches
from arena.tournament.workers import Crew

_FEWEST_DEALS_A_MATCH = 20
_LOST_DEALS_KEPT = 3


@dataclass
class Duel:
    """Its progress, and in the end its result."""

    tournament: int
    test: SequentialTest
    lost_deals: list[list[int]] = field(default_factory=list)
    """The game ids of a few deals that the new bot lost from both seats."""


def duellists(
    store: Store, new: str, old: str, confinement: Confinement
) -> tuple[Version, Version]:
    """A path becomes a draft, which touches nobody's entry or rating."""
    first, second = (_version(store, bot, confinement) for bot in (new, old))
    if first.label == second.label:
        second = add_draft(store, f"{second.name}-copy", second.program, second.claims)
    return first, second


def play_duel(store: Store, duel: Duel, crew: Crew, on_progress: Callable[[], None]) -> None:
    """Deals count in the order of the schedule, as quick ones may favour one side."""
    tournament = tournaments.find_tournament(store, duel.tournament)
    early: dict[int, DealRecord] = {}

    def count(match: Match, result: MatchResult) -> bool:
        new = [entrant.label for entrant in match.entrants].index(tournament.settings.focus or "")
        early.update((deal.number, deal) for deal in result.deals)
        counted, lost = [], []
        while duel.test.deals in early and not duel.test.verdict:
            counted.append(deal := early.pop(duel.test.deals))
            duel.test.add(half_points := _half_points(deal, new))
            lost += [] if half_points else [deal.number]
        record_deals(store, match.table, counted, result.retries, result.output)
        for number in lost[: _LOST_DEALS_KEPT - len(duel.lost_deals)]:
            duel.lost_deals.append(games_of_deal(store, match.table, number))
        on_progress()
        return not duel.test.verdict

    with running(store, tournament.id):
        matches = [part for match in unplayed_matches(store, tournament) for part in _parts(match)]
        run_matches(matches, crew, count, in_order=True)
        with store.writing():
            tournaments.mark_finished(store, tournament.id)


def _version(store: Store, bot: str, confinement: Confinement) -> Version:
    found = version_or_path(store, bot)
    if not isinstance(found, Path):
        return found
    name, program = take_in_local(found, store.shelf)
    program = build(program, store.shelf, confinement)
    claims = ask_claims(Entrant(name, program), store.shelf, confinement)
    return add_draft(store, name, program, claims)


def _parts(match: Match) -> Iterator[Match]:
    """Small at first, so that little is played beyond the verdict."""
    deals = match.deals
    while deals:
        size = max(_FEWEST_DEALS_A_MATCH, deals.start // 8)
        yield replace(match, deals=deals[:size])
        deals = deals[size:]


def _half_points(deal: DealRecord, bot: int) -> int:
    places = [game.places_by_bot() for game in deal.games]
    return sum((each[bot] < each[1 - bot]) + (each[bot] <= each[1 - bot]) for each in places)
