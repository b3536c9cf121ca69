"""What has gone wrong in a match so far, and what follows from it: retries and walkovers."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from arena.referee.match import BrokenGame, Outage
from arena.runtime.process import BotFailure

STRIKES = 3
PAUSES = (0.5, 1, 2, 4, 8, 16, 30)
"""The seconds before each new try of a turn for which a bot's server was unavailable."""


class FaultLog:
    """Bots go by their index at the table."""

    def __init__(self, one_at_a_time: bool, pauses: Sequence[float] | None = None) -> None:
        self.pauses = PAUSES if pauses is None else pauses
        self.outage: Outage | None = None
        self.one_at_a_time = one_at_a_time
        self.retries: Counter[int] = Counter()
        self.walkovers: dict[int, str] = {}
        """The bots that lose the rest of the match, each with the reason."""
        self.broken: list[BrokenGame] = []
        self.seconds: defaultdict[int, float] = defaultdict(float)
        """How long the match has waited for each bot."""
        self.held_up_by: int | None = None
        self._strikes: Counter[int] = Counter()

    @property
    def endless(self) -> bool:
        """Whether a game had to be stopped. The others might take as long, so the match ends."""
        return any(game.endless for game in self.broken)

    @property
    def stopped(self) -> bool:
        return self.outage is not None or (bool(self.broken) and self.endless)

    def failed(self, bot: int, failure: BotFailure, starting: bool = False) -> None:
        """Counts a failed process towards a walkover."""
        self._strikes[bot] += 1
        self.held_up_by = bot
        last = failure.summary
        if starting and failure.kind == "timeout":  # too slow a failure to wait for again
            self.walkovers[bot] = f"Not played: {last}"
        elif self._strikes[bot] >= STRIKES:
            self.walkovers[bot] = f"Not played after {STRIKES} failed processes in a row. {last}"

    def failed_in_batch(self, bot: int, games: int) -> None:
        """Notes a failure that costs nothing, and ends batching so that the next one does."""
        self.one_at_a_time = True
        self.retries[bot] += games
        self.held_up_by = bot

    def hold_to(self, budget: float) -> None:
        """Makes the bot that has taken longest forfeit the rest, if it is past the budget."""
        bot = max(self.seconds, key=self.seconds.__getitem__)
        if self.seconds[bot] > budget:
            reason = f"Not finished: the bot took over {budget:g} s of a match with a failed batch."
            self.walkovers.setdefault(bot, reason)

    def saw_a_game_through(self, bot: int) -> None:
        self._strikes[bot] = 0
