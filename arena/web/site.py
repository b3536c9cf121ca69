"""What the pages are made from: one moment of the results, and which replays are on offer."""

from collections.abc import Sequence
from functools import cached_property
from itertools import permutations

from arena.api.snapshot import Snapshot
from arena.engine.registry import installed_games
from arena.engine.replay import Replay


class Site:
    """The source of the pages of one request or one report."""

    def __init__(self, results: Snapshot, held: Sequence[Replay] | None = None) -> None:
        """`held` is the games of a report. Without it the site is live, and has them all."""
        self.results = results
        self.live = held is None
        self.held = {replay.id: replay for replay in held or ()}

    @cached_property
    def game_titles(self) -> dict[str, str]:
        """Of the games that have been played, installed or not."""
        installed = installed_games()
        played = sorted({each.conditions.game for each in self.results.tournaments})
        return {game: installed[game].title if game in installed else game for game in played}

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
