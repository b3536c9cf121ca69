"""Plays ladders: their matches and records, and a trio loop that waits for new bots."""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from random import Random

import trio

from arena.errors import ArenaError, HostError, call
from arena.execution.loop import run_trio
from arena.execution.run import match_at, save_broken_game
from arena.execution.workers import Worker, WorkerGoneError, WorkerLostError, Workers
from arena.formats.ladder import Contender, Ladder
from arena.referee.match import Match, MatchResult
from arena.standings.leaderboard import Fit, rated_pools
from arena.store import ladders, tournaments
from arena.store.bots import Version, verify_stored
from arena.store.database import Store
from arena.store.recording import record_deals
from arena.store.tallies import tallies_of

log = logging.getLogger(__name__)

SECONDS_OF_REST = 10
"""Between the leaders' matches, while nobody else needs games."""

_SECONDS_BETWEEN_FITS = 1
_SHARE_FOR_FITS = 0.1  # of the time, since no match is handed out during one


class LadderRun:
    """One ladder while it is played."""

    def __init__(self, store: Store, ladder_id: int, anchor_may_move: bool) -> None:
        self._store = store
        self._anchor_may_move = anchor_may_move
        self.tournament = tournaments.find_tournament(store, ladder_id)
        self._format = Ladder(self.tournament.conditions.players, Random())
        self._versions: dict[str, Version] = {}
        self._offered: Sequence[Version] = ()
        self._rest_until = self._next_fit = 0.0
        self._unfitted = True
        self._broken = False

    def set_field(self, versions: Sequence[Version]) -> None:
        """Lets these play from now on, but for any whose files are damaged."""
        if versions == self._offered:
            return
        self._offered, before = versions, self._versions
        self._versions = {v.label: v for v in versions if v.label in before or self._is_sound(v)}
        tallies = tallies_of(self._store, self._pool())
        anchor, _ = self.tournament.anchor or ("", 0)
        field = []
        for label, version in self._versions.items():
            fixed = version.house or version.reference or label == anchor
            bot = Contender(label, fixed=fixed, remote=version.entrant.remote)
            if tally := tallies.get(version.id):
                bot.games, bot.seconds = tally.games, tally.seconds
            field.append(bot)
        self._format.set_field(field, ladders.dealt(self._store, self.tournament.id))
        self._unfitted = True

    @property
    def labels(self) -> Iterable[str]:
        return self._versions.keys()

    def needs(self) -> Match:
        """Gives a match without deals, which shows what a worker must be able to play."""
        entrants = tuple(version.entrant for version in self._versions.values())
        plan = self.tournament.plan
        confinement = self._store.confinement(plan.sandboxed, plan.memory)
        return Match(plan.conditions, entrants, b"", range(0), confinement)

    def next_match(self, workers: int) -> Match | None:
        """Notes its deals in the store first, so that none is dealt again after a crash."""
        self._format.workers = workers
        if self._format.resting:
            if time.monotonic() < self._rest_until:
                return None
            self._rest_until = time.monotonic() + SECONDS_OF_REST
        store, number = self._store, self.tournament.id
        for pairing in self._format.next_pairings():
            with store.writing():
                if not tournaments.table_seating(store, number, pairing.table):
                    tournaments.add_tables(store, number, [pairing.table], all_tables=True)
                table = tournaments.table_seating(store, number, pairing.table)
                assert table
                tournaments.plan_deals(store, table.id, pairing.deals.stop)
            bots = [self._versions[label].entrant for label in pairing.table]
            return match_at(store, self.tournament.plan, table, bots, pairing.deals)
        return None

    def record(self, match: Match, result: MatchResult | None, seconds: float) -> None:
        """Takes a match's result, if it had one. What it left unplayed is never played."""
        labels = tuple(entrant.label for entrant in match.entrants)
        deals = self._format.take_result(labels, result.deals if result else (), seconds)
        if result is None:
            return
        record_deals(self._store, match.table, deals, result.retries, result.output)
        self._unfitted = True
        if result.broken and not self._broken:
            self._broken = True
            path = save_broken_game(self._store, self.tournament.id, result.broken)
            log.warning(
                f"The rules of {match.conditions.game} failed. No bot is blamed, and the "
                "ladder goes on without such games. "
                + call("replay", str(path))
                + f" leads to the first failure.\n{result.broken.story}",
            )

    def fit_if_due(self) -> None:
        began = time.monotonic()
        if self._unfitted and began >= self._next_fit:
            self._fit()
            taken = time.monotonic() - began
            self._next_fit = began + max(_SECONDS_BETWEEN_FITS, taken / _SHARE_FOR_FITS)

    def _fit(self) -> None:
        store, number, anchor = self._store, self.tournament.id, self.tournament.anchor
        assert anchor
        fit, self._unfitted = Fit(store, self._pool(), anchor), False
        moved = self._format.next_anchor(anchor, fit.groups) if self._anchor_may_move else anchor
        self._format.take_ratings(fit.groups)
        groups = ({rating.bot for rating in group.ratings} for group in fit.groups)
        on_scale = self._versions.keys() & next((bots for bots in groups if anchor[0] in bots), ())
        points = [
            (row.version.id, row.tally.games, row.rating.value, row.rating.low, row.rating.high)
            for row in fit.latest.standings
            if row.version.label in on_scale and not (row.rating.vague or row.rating.bound)
        ]
        with store.writing():
            ladders.add_to_history(store, number, points)
            ladders.set_anchor(store, number, moved)
        self.tournament = replace(self.tournament, anchor=moved)

    def _pool(self) -> Sequence[tournaments.Tournament]:
        """Lists all that `ratings` rates together with it."""
        for pool in rated_pools(self._store):
            if pool[0].conditions == self.tournament.conditions:
                return pool
        return [self.tournament]

    def _is_sound(self, version: Version) -> bool:
        try:
            verify_stored(self._store, [version])
        except HostError:
            raise
        except ArenaError as error:
            log.warning("%s The ladder goes on without it.", error)
            return False
        return True


POLL_SECONDS = 0.25
_SECONDS_AFTER_A_LOSS = 2


def play_ladders(runs: Sequence[LadderRun], workers: Workers, go_on: Callable[[], bool]) -> None:
    """Plays for as long as `go_on`, which is asked often, says so. No worker is left running."""
    run_trio(partial(_Loop(runs).run, workers, go_on))


class _Loop:
    def __init__(self, runs: Sequence[LadderRun]) -> None:
        self._runs = deque(runs)
        self._workers = 0
        self._end = trio.CancelScope()

    async def run(self, workers: Workers, go_on: Callable[[], bool]) -> None:
        needs = [run.needs() for run in self._runs]
        with self._end:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(
                    workers.supply, needs, lambda worker: nursery.start_soon(self._work, worker)
                )
                while go_on():
                    for run in self._runs:
                        run.fit_if_due()
                    await trio.sleep(POLL_SECONDS)
                self._end.cancel()

    async def _work(self, worker: Worker) -> None:
        self._workers += 1
        while True:
            if not (offer := self._next_match()):
                await trio.sleep(POLL_SECONDS)
                continue
            (run, match), began = offer, time.monotonic()
            try:
                result = await worker.play(match)
            except (WorkerLostError, ArenaError) as loss:
                await trio.lowlevel.checkpoint()  # a worker that we dismissed is no loss
                bots = ", ".join(entrant.label for entrant in match.entrants)
                log.warning("The ladder goes on without a match of %s: %s", bots, loss)
                run.record(match, None, time.monotonic() - began)
                if isinstance(loss, WorkerGoneError):
                    self._workers -= 1
                    return
                await trio.sleep(_SECONDS_AFTER_A_LOSS)
            else:
                run.record(match, result, time.monotonic() - began)

    def _next_match(self) -> tuple[LadderRun, Match] | None:
        """Asks the ladders by turns."""
        for _ in range(len(self._runs)):
            self._runs.rotate()
            if match := self._runs[0].next_match(self._workers):
                field = frozenset(label for run in self._runs for label in run.labels)
                return self._runs[0], replace(match, field=field)
        return None
