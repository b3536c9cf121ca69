"""Remembers the failures of one match, and decides walkovers."""

from collections import Counter

from arena.referee.match import BrokenGame
from arena.runtime.process import BotFailure

STRIKES = 3


class FaultLog:
    """Bots go by their index at the table."""

    def __init__(self, one_at_a_time: bool) -> None:
        self.one_at_a_time = one_at_a_time
        self.retries: Counter[int] = Counter()
        self.walkovers: dict[int, str] = {}
        """The bots that lose the rest of the match, each with the reason."""
        self.broken: list[BrokenGame] = []
        self._strikes: Counter[int] = Counter()

    @property
    def endless(self) -> bool:
        """Whether a game had to be stopped. The others might take as long, so the match ends."""
        return any(game.endless for game in self.broken)

    def failed(self, bot: int, failure: BotFailure, starting: bool = False) -> None:
        """Counts a failed process towards a walkover."""
        self._strikes[bot] += 1
        last = failure.summary
        if starting and failure.kind == "timeout":  # too slow a failure to wait for again
            self.walkovers[bot] = f"Not played: {last}"
        elif self._strikes[bot] >= STRIKES:
            self.walkovers[bot] = f"Not played after {STRIKES} failed processes in a row. {last}"

    def failed_in_batch(self, bot: int, games: int) -> None:
        """Notes a failure that costs nothing, and ends batching so that the next one does."""
        self.one_at_a_time = True
        self.retries[bot] += games

    def saw_a_game_through(self, bot: int) -> None:
        self._strikes[bot] = 0
