"""What the pages are made from: one moment of the store, and which replays are on offer."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from itertools import permutations

from arena.games.registry import installed_games
from arena.games.replay import Replay
from arena.store.bots import Version, all_versions
from arena.store.database import Store
from arena.store.running import Status, status_of
from arena.store.standings import Leaderboard, leaderboard, rated_pools
from arena.store.tournaments import Tournament, all_tournaments


class Site:
    """It lasts for one request or one report, and works out nothing twice."""

    def __init__(self, store: Store, held: Sequence[Replay] | None = None) -> None:
        """`held` is the games of a report. Without it the site is live, and has them all."""
        self.store = store
        self.live = held is None
        self.held = {replay.id: replay for replay in held or ()}

    @cached_property
    def tournaments(self) -> list[Tournament]:
        """Newest first."""
        return all_tournaments(self.store)[::-1]

    @cached_property
    def statuses(self) -> dict[int, Status]:
        return {each.id: status_of(self.store, each) for each in self.tournaments}

    @cached_property
    def versions(self) -> dict[str, Version]:
        """By label."""
        return {version.label: version for version in all_versions(self.store)}

    @cached_property
    def bots(self) -> dict[str, list[Version]]:
        """By name, each with its versions, oldest first. A draft is no version of a bot."""
        bots: dict[str, list[Version]] = {}
        for version in self.versions.values():
            if version.number:
                bots.setdefault(version.name, []).append(version)
        return bots

    @cached_property
    def rankings(self) -> list[Leaderboard]:
        """Each bot's latest version, under each set of conditions."""
        return [leaderboard(self.store, pool, latest_only=True) for pool in rated_pools(self.store)]

    @cached_property
    def histories(self) -> list[Leaderboard]:
        """The same with every version."""
        return [leaderboard(self.store, pool) for pool in rated_pools(self.store)]

    @cached_property
    def game_titles(self) -> dict[str, str]:
        """Of the games that have been played, installed or not."""
        installed = installed_games()
        played = sorted({each.conditions.game for each in self.tournaments})
        return {game: installed[game].title if game in installed else game for game in played}

    @cached_property
    def pulse(self) -> str:
        """It changes whenever a page might."""
        (versions,) = self.store.sql("SELECT count(*) FROM versions").fetchone()
        retired = [name for (name,) in self.store.sql("SELECT name FROM bots WHERE retired")]
        progress = [(t.games_played, t.games_planned) for t in self.tournaments]
        facts = repr((versions, retired, progress, self.statuses))
        return hashlib.sha256(facts.encode()).hexdigest()[:16]

    def has_replay(self, game_id: int) -> bool:
        return self.live or game_id in self.held

    def has_meeting(self, tournament_id: int, bot: str, opponent: str) -> bool:
        return self.live or (tournament_id, bot, opponent) in self._meetings

    @cached_property
    def _meetings(self) -> set[tuple[int, str, str]]:
        return {
            (replay.tournament, bot, opponent)
            for replay in self.held.values()
            for bot, opponent in permutations(replay.bots, 2)
        }
