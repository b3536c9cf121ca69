"""One moment of the results, for what shows more than rows: the pages, and a bot's output."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property

from arena.competitions.games import read_filter
from arena.competitions.ratings import anchor_in
from arena.context import Context
from arena.engine.params import split_values
from arena.engine.replay import Replay
from arena.entries.bots import plays_here
from arena.entries.lookup import find_versions
from arena.standings.leaderboard import Fit, Leaderboard, rated_pools
from arena.store.bots import Version, all_versions
from arena.store.database import Store
from arena.store.games import (
    GameFilter,
    count_games,
    find_replay,
    newest_games,
    same_deal,
    sample_games,
)
from arena.store.ladders import RatingPoint, rating_history
from arena.store.people import has_roster
from arena.store.tournaments import Tournament, all_tournaments, bot_outputs, find_tournament

__all__ = ["Fits", "RatingPoint", "Snapshot", "open_snapshot"]


@dataclass(frozen=True)
class Fits:
    """What takes long to work out and keeps changing while a ladder plays. It can be pickled."""

    revision: str
    by_tournaments: Mapping[tuple[int, ...], Fit]


class Snapshot:
    """Reads the results at one moment, and works out nothing twice."""

    def __init__(self, store: Store, context: Context, fits: Fits | None) -> None:
        """Given the fits of an earlier moment, it shows their ratings and has their revision."""
        self._store = store
        self._context = context
        self._anchor = context.config.get("anchor")
        self._earlier = fits
        self._fits = dict(fits.by_tournaments) if fits else {}

    @cached_property
    def tournaments(self) -> list[Tournament]:
        """Newest first."""
        return all_tournaments(self._store)[::-1]

    @cached_property
    def versions(self) -> dict[str, Version]:
        """By label."""
        return {version.label: version for version in all_versions(self._store)}

    @cached_property
    def bots(self) -> dict[str, list[Version]]:
        """By name, each with its versions, oldest first. A draft is no version of a bot.

        The house bots of games that are not played here are left out.
        """
        games = {tournament.conditions.game for tournament in self.tournaments}
        games.update(self._context.config.get("game") or ())
        bots: dict[str, list[Version]] = {}
        for version in self.versions.values():
            fits = not version.house or plays_here(version.capabilities.games, games)
            if version.number and fits:
                bots.setdefault(version.name, []).append(version)
        return bots

    @cached_property
    def has_roster(self) -> bool:
        return has_roster(self._store)

    @cached_property
    def rankings(self) -> list[Leaderboard]:
        """Each bot's latest version, under each set of conditions."""
        return [self._fit(pool).latest for pool in self._pools]

    @cached_property
    def histories(self) -> list[Leaderboard]:
        """The same with every version."""
        return [self._fit(pool).every_version for pool in self._pools]

    @cached_property
    def revision(self) -> str:
        """A word that changes whenever a page might."""
        if self._earlier:
            return self._earlier.revision
        bots = [(v.id, v.retired, v.reference, v.disqualified) for v in self.versions.values()]
        progress = [(t.games_played, t.games_planned, t.status) for t in self.tournaments]
        deadline = self._context.terms.deadline
        closed = deadline and datetime.now(UTC) > deadline
        return hashlib.sha256(repr((bots, progress, closed)).encode()).hexdigest()[:16]

    def fits(self) -> Fits:
        """Works out the leaderboards and the running ladders' standings, for later snapshots."""
        running = [t for t in self.tournaments if t.traits.endless and t.status == "running"]
        for board in *self.rankings, *self.histories, *(self.standings(t.id) for t in running):
            _ = board.crosstable
        return Fits(self.revision, self._fits)

    def standings(self, tournament_id: int) -> Leaderboard:
        """Ranks one tournament. A ladder lists each bot's latest version."""
        tournament = find_tournament(self._store, tournament_id)
        fit = self._fit([tournament])
        return fit.latest if tournament.traits.endless else fit.every_version

    def rating_history(self, name: str) -> list[RatingPoint]:
        """Lists the ratings that a bot has had on ladders, oldest first."""
        return rating_history(self._store, name)

    def replay(self, game_id: int) -> Replay:
        return find_replay(self._store, game_id)

    def seatings(self, game_id: int) -> list[Replay]:
        """Loads a game's deal at every seating, its own included."""
        return list(map(self.replay, same_deal(self._store, game_id)))

    def sample(self, most: int) -> list[Replay]:
        """Chooses at most so many games to stand for all."""
        chosen = map(self.replay, sample_games(self._store, most))
        return [each for each in chosen if each.conditions.playable]

    def games(
        self, wanted: GameFilter, limit: int, before: int | None
    ) -> tuple[GameFilter, list[Replay]]:
        """Finds the newest games below an id. Also returns the filter as it was understood."""
        wanted = read_filter(self._store, wanted)
        counted = replace(wanted, as_counted=True)
        return wanted, list(newest_games(self._store, counted, limit, before))

    def count_games(self, wanted: GameFilter, most: int) -> tuple[int, bool]:
        """Counts the games of a filter that `games` returned, and tells whether there are more."""
        return count_games(self._store, replace(wanted, as_counted=True), most)

    def output(self, bot: str) -> list[tuple[int, str, str]]:
        """Lists the end of what a bot printed, as a draft or with other values too."""
        name = bot.casefold()
        versions = [v for v in self.versions.values() if name in (v.name, split_values(v.name)[0])]
        versions = versions or find_versions(self._store, bot)
        return [
            (tournament_id, version.label, text)
            for version in versions
            for tournament_id, text in bot_outputs(self._store, version.id).items()
        ]

    @cached_property
    def _pools(self) -> list[list[Tournament]]:
        return rated_pools(self._store)

    def _fit(self, pool: Sequence[Tournament]) -> Fit:
        if (ids := tuple(each.id for each in pool)) not in self._fits:
            anchor = anchor_in(self._store, pool, self._anchor) if self._anchor else None
            self._fits[ids] = Fit(self._store, pool, anchor)
        return self._fits[ids]


@contextmanager
def open_snapshot(context: Context, fits: Fits | None = None) -> Iterator[Snapshot]:
    with context.store() as store, store.reading():
        yield Snapshot(store, context, fits)
