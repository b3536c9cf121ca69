"""How many games each bot can be given at once, going by its replies so far."""

from arena.referee.match import Match

MOST_GAMES = 512
_SHARE_OF_LIMIT = 1 / 8
# Beyond this a larger batch saves nothing, as a message costs a fraction of a millisecond.
_LONGEST_REPLY = 0.05
# A bot that thinks for longer than a message takes gains little from sharing requests.
_QUICK_TURN, _QUICK_REQUEST = 0.001, 0.005
_TOLERATED_DELAY = 0.25


class Window:
    """The games that one bot can be given at once. It opens only while its replies are quick."""

    def __init__(self, move_time: float) -> None:
        self.most = MOST_GAMES
        self._target = min(move_time * _SHARE_OF_LIMIT, _LONGEST_REPLY)
        self._delay = 0.0
        """By how much its latest replies have taken longer than a quick bot's."""
        self._has_failed = False
        self.size, self._turns, self._seconds = 1, 0, 0.0

    @property
    def quick(self) -> bool:
        """Whether other tables can afford to wait for this bot."""
        return self._delay < _TOLERATED_DELAY and not self._has_failed

    def observe(self, turns: int, seconds: float) -> None:
        """Takes in one reply."""
        self._turns += turns
        self._seconds += seconds
        # The mean remembers the slow moves while a run of forced ones goes by.
        affordable = int(self._target * self._turns / self._seconds)
        wanted = self.size + 1 + self.size // 4 if seconds < self._target else self.size // 2
        self.size = max(1, min(wanted, affordable, self.most))
        delay = self._delay + seconds - _QUICK_REQUEST - turns * _QUICK_TURN
        self._delay = max(0.0, min(delay, 4 * _TOLERATED_DELAY))

    def observe_failure(self) -> None:
        self._has_failed = True
        self.size, self._turns, self._seconds = 1, 0, 0.0


class Windows:
    """Each bot's window, kept from table to table, as a short one would end before it opened."""

    def __init__(self) -> None:
        self._windows: dict[object, Window] = {}

    def of(self, match: Match) -> list[Window]:
        # By label, as the same program may be far slower with other values of its parameters.
        keys = [(bot.program, bot.label, repr(match.conditions)) for bot in match.entrants]
        return [self._windows.setdefault(key, Window(match.conditions.move_time)) for key in keys]
