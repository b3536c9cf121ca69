"""One ladder while it is played: plans its matches, records them, and fits its ratings."""

import logging
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

from arena.errors import ArenaError, HostError, call
from arena.execution.run import match_at, record_match, save_broken_game
from arena.formats.contract import Pairing
from arena.formats.ladder import Contender, Ladder
from arena.referee.match import Block, Match, MatchResult
from arena.standings.leaderboard import Fit, rated_pools
from arena.store import ladders, tournaments
from arena.store.bots import Version, verify_stored
from arena.store.database import Store
from arena.store.saved_games import saved_blocks
from arena.store.tallies import tallies_of
from arena.text import quoted

log = logging.getLogger(__name__)

SECONDS_OF_REST = 10
"""Between the leaders' matches, while nobody else needs games."""

SECONDS_AFTER_AN_OUTAGE = 300

MATCH_BUDGET = 30.0
"""The seconds that a bot may take of a match in which a batch has failed."""

_SECONDS_BETWEEN_FITS = 1
_SHARE_FOR_FITS = 0.1  # of the time, since no match is handed out during one


class LadderRun:
    """Joins a ladder's format to the store."""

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
        self._absent_until: dict[str, float] = {}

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

    def next_block(self, workers: int, room_aside: bool, local: bool) -> Block:
        """Gives the matches that a worker is to play next, if there are any."""
        self._format.workers, self._format.room_aside = workers, room_aside or not local
        self._format.in_blocks = room_aside  # for the tables that a block hands back
        now = time.monotonic()
        self._format.absent = {bot for bot, until in self._absent_until.items() if now < until}
        blocks = (Pairing(*each) for each in saved_blocks(self._store, self.tournament.id))
        interrupted = next(filter(self._format.take_up, blocks), None)
        if self._format.resting and not interrupted:
            if time.monotonic() < self._rest_until:
                return []
            self._rest_until = time.monotonic() + SECONDS_OF_REST
        return list(map(self._plan, [interrupted] if interrupted else self._format.next_pairings()))

    def _plan(self, pairing: Pairing) -> Match:
        """Makes a match. Its deals are stored first, so that no crash deals them twice."""
        store, number = self._store, self.tournament.id
        with store.writing():
            if not tournaments.table_seating(store, number, pairing.table):
                tournaments.add_tables(store, number, [pairing.table], all_tables=True)
            table = tournaments.table_seating(store, number, pairing.table)
            assert table
            tournaments.plan_deals(store, table.id, pairing.deals.stop)
        bots = [self._versions[label].entrant for label in pairing.table]
        match = match_at(store, self.tournament.plan, table, bots, pairing.deals)
        return replace(match, budget=MATCH_BUDGET)

    def on_probation(self, match: Match) -> bool:
        return self._format.on_probation(labels_of(match))

    def usual_lag(self, match: Match) -> float:
        return self._format.usual_lag(labels_of(match), len(match.deals) * len(match.entrants))

    def mark_overdue(self, match: Match, held_up_by: str | None = None) -> None:
        self._format.mark_overdue(labels_of(match), match.deals.start, held_up_by)

    def record(self, match: Match, result: MatchResult | None) -> None:
        """Takes a match's result, if it had one. What it left unplayed is never played."""
        if result is None:
            self._format.take_result(labels_of(match), (), first_deal=match.deals.start)
            return
        self._format.take_result(
            *(labels_of(match), result.deals, result.seconds, match.deals.start),
            *(result.held_up_by, result.seconds_starting),
        )
        self._format.allow_blocks(result.fit_for_blocks)
        record_match(self._store, match, result, result.deals)
        if outage := result.outage:
            self._absent_until[outage.bot] = time.monotonic() + SECONDS_AFTER_AN_OUTAGE
            log.warning(
                "%s rests for five minutes, as its server stays unavailable.\n%s",
                *(outage.bot, quoted(outage.cause)),
            )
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
        """Lists the tournaments that `ratings` rates together with this ladder."""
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


def labels_of(*matches: Match) -> tuple[str, ...]:
    return tuple({entrant.label: None for match in matches for entrant in match.entrants})
