"""Plays stored tournaments: turns their formats' pairings into matches, and records the results."""

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from arena.engine.records import DealRecord
from arena.engine.replay_file import export_row, to_json
from arena.errors import ArenaError, RulesError, call, keyword
from arena.execution.loop import run_matches
from arena.execution.workers import LocalWorkers, Workers
from arena.formats.contract import Format, Pairing, TableState
from arena.formats.knockout import Knockout
from arena.formats.round_robin import RoundRobin
from arena.formats.settling import Settling
from arena.referee.match import BrokenGame, Match, MatchResult
from arena.runtime.entrant import Entrant
from arena.standings.leaderboard import save_ratings
from arena.store import tournaments
from arena.store.books import openings_of
from arena.store.bots import verify_stored
from arena.store.database import Store
from arena.store.recording import record_deals
from arena.store.running import running
from arena.store.saved_games import drop_saved_games, save_games, saved_games
from arena.store.tournaments import Plan, Table, Tournament

FormatOf = Callable[[Store, Tournament], Format]
OnResult = Callable[[MatchResult, int, str], object]
"""Takes a result, the games that have been asked for so far, and the format's remark."""


def find_workers(store: Store, jobs: int | None, cluster: str | None) -> Workers:
    """Connects to a cluster, or else readies the workers of this machine."""
    if cluster is None:
        return LocalWorkers(store.files, jobs)
    if not find_spec("distributed"):
        raise ArenaError(
            keyword("cluster") + " needs Dask",
            hint="install arena with its cluster extra, as with `pip install '.[cluster]'` in "
            "its clone.",
        )
    from arena.execution.cluster import ClusterWorkers

    return ClusterWorkers(cluster, store.files)


def stored_format(store: Store, tournament: Tournament) -> Format:
    """Rebuilds a tournament's format from the deals that it has recorded."""
    plan = tournament.plan
    tables = {
        table.sums.bots: TableState(
            table.sums, tournaments.played_deals(store, table), table.planned
        )
        for table in tournaments.tables_of(store, tournament.id)
    }
    if plan.settle:
        entrants = tournaments.entrants_of(store, tournament.id)
        unranked = {each.label for each in entrants if each.reference}
        out = {each.label for each in entrants if each.disqualified}
        tables = {labels: table for labels, table in tables.items() if out.isdisjoint(labels)}
        return Settling(tables, plan.settle, plan.deals, unranked)
    if plan.seeding:
        return Knockout(tables, plan.seeding, plan.deals, plan.conditions.rated_by == "scores")
    return RoundRobin({labels: table.played for labels, table in tables.items()}, plan.deals)


def play_tournaments(
    store: Store,
    ids: Sequence[int],
    workers: Workers,
    on_result: OnResult,
    format_of: FormatOf = stored_format,
) -> None:
    """Plays them to their ends. Raises first if the rules or a bot's files have changed."""
    with ExitStack() as locks:
        for tournament_id in ids:
            locks.enter_context(running(store, tournament_id))
        chosen = [tournaments.find_tournament(store, each) for each in ids]
        runs = [_Run(store, each, format_of(store, each)) for each in chosen]
        for run in runs:
            run.finish_if_done()
        run_matches(_Together(runs, on_result), workers)
    for run in runs:
        run.raise_if_broken()


def match_at(
    store: Store, plan: Plan, table: Table, bots: Iterable[Entrant], deals: range
) -> Match:
    confinement = store.confinement(plan.sandboxed, plan.memory)
    match = plan.conditions, tuple(bots), table.key, deals, confinement
    begun = saved_games(store, table.id, deals)
    openings = openings_of(store, plan.conditions.openings, table.key, deals)
    return Match(
        *match, fresh_deals=plan.fresh_deals, openings=openings, begun=begun, table=table.id
    )


def record_match(
    store: Store, match: Match, result: MatchResult, deals: Sequence[DealRecord]
) -> None:
    """Records those of a result's deals, and saves the games that an outage has interrupted."""
    with store.writing():
        record_deals(store, match.table, deals, result.retries, result.output)
        if result.outage:
            drop_saved_games(store, match.table, (deal.number for deal in deals))
            save_games(store, match.table, result.outage.games)
        elif match.begun:
            left = result.rest.deals if result.rest else ()
            drop_saved_games(store, match.table, (n for n in match.deals if n not in left))


def save_broken_game(store: Store, tournament_id: int, broken: BrokenGame) -> Path:
    """Writes a game whose rules failed to a file that `replay` reads."""
    path = store.folder / f"broken-game-{tournament_id}.jsonl"
    row = export_row(replace(broken.replay, tournament=tournament_id))
    path.write_text(json.dumps(to_json(row)) + "\n", "utf-8")
    return path


class _Run:
    """One tournament while it is played."""

    def __init__(self, store: Store, tournament: Tournament, form: Format) -> None:
        tournament.conditions.require_current()
        versions = tournaments.entrants_of(store, tournament.id)
        verify_stored(store, versions)
        self.format = form
        self._broken: BrokenGame | None = None
        self._store = store
        self._tournament = tournament
        self._entrants = {version.label: version.entrant for version in versions}
        self._tables = {t.sums.bots: t for t in tournaments.tables_of(store, tournament.id)}

    def next_matches(self) -> list[Match]:
        plan, pairings = self._tournament.plan, [] if self._broken else self.format.next_pairings()
        if pairings:
            self._store_plan(pairings)
        matches = []
        for pairing in pairings:
            table, bots = (
                self._tables[pairing.table],
                map(self._entrants.__getitem__, pairing.table),
            )
            matches.append(match_at(self._store, plan, table, bots, pairing.deals))
        return matches

    def _store_plan(self, pairings: Sequence[Pairing]) -> None:
        """Stores a round's tables and deals before any is played, so that it can be resumed."""
        store, number = self._store, self._tournament.id
        most = {pairing.table: pairing.deals.stop for pairing in pairings}
        with store.writing():
            if new := [labels for labels in most if labels not in self._tables]:
                tournaments.add_tables(store, number, new, all_tables=True)
                self._tables = {t.sums.bots: t for t in tournaments.tables_of(store, number)}
            for labels, deals in most.items():
                tournaments.plan_deals(store, self._tables[labels].id, deals)

    def record(self, match: Match, result: MatchResult) -> None:
        labels = tuple(entrant.label for entrant in match.entrants)
        deals = self.format.take_result(labels, result.deals)
        record_match(self._store, match, result, deals)
        self.finish_if_done()
        self._broken = self._broken or result.broken
        if result.broken and result.broken.endless:
            self._broken = result.broken
            self.raise_if_broken()

    def raise_if_broken(self) -> None:
        """Writes the game whose rules failed to a file, and raises an error that names it."""
        if not self._broken or self.format.done:
            return
        number, game = self._tournament.id, self._tournament.conditions.game
        path = save_broken_game(self._store, number, self._broken)
        raise RulesError(
            f"The rules of {game} failed, so tournament {number} is unfinished. No bot is "
            "blamed, and the other deals that were played are saved.",
            hint=call("replay", str(path)) + " leads to the failure.",
            output=self._broken.story,
        )

    def finish_if_done(self) -> None:
        if self.format.done:
            # In this order, so that a crash in between leaves something to resume.
            if self._tournament.rated:
                save_ratings(self._store)
            with self._store.writing():
                tournaments.mark_finished(self._store, self._tournament.id)


class _Together:
    """Several tournaments as one source of matches, so that they share the workers."""

    def __init__(self, runs: Sequence[_Run], on_result: OnResult) -> None:
        self.in_order = any(run.format.in_order for run in runs)
        self._runs = runs
        self._on_result = on_result
        self._owners: dict[int, _Run] = {}
        self._games = 0

    @property
    def done(self) -> bool:
        return all(run.format.done for run in self._runs)

    def next_matches(self) -> list[Match]:
        offers = [(run, run.next_matches()) for run in self._runs if not run.format.done]
        self._owners |= {match.table: run for run, matches in offers for match in matches}
        matches = [match for _, offer in offers for match in offer]
        self._games += sum(len(match.deals) * len(match.entrants) for match in matches)
        return matches

    def record(self, match: Match, result: MatchResult) -> None:
        if not (run := self._owners[match.table]).format.done:
            run.record(match, result)
            self._on_result(result, self._games, run.format.remark)
