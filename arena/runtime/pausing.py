"""Keeps a bot from taking another's processor time between its own turns."""

import threading
from time import monotonic

from arena.runtime.system import descendants, signal_each, total_time

_TOLERATED_SHARE = 0.05
"""Of a core, for what a runtime does unasked: timers, collecting garbage, compiling."""
_MOST_CREDIT = 0.03
"""In seconds. It covers the delay of a report, and is too little to be worth saving up."""


class Pauser:
    """Pauses a bot between its turns, once it has been seen using the processor there.

    Signals cost as much as dozens of moves, so a bot that keeps still is never sent one.
    """

    def __init__(self, root: int, restless: bool) -> None:
        self.restless = restless
        self.escaped = False
        """It ran on while it was paused, and has been killed."""
        self._root = root
        self._lock = threading.Lock()
        self._credit = _MOST_CREDIT
        self._used = total_time(root, descendants(root))
        self._reported = monotonic()
        self._turn_began: float | None = None
        self._stopped: set[int] = set()
        self._used_when_stopped: float | None = None

    def begin_turn(self) -> None:
        with self._lock:
            self._turn_began = monotonic()
            if self._stopped:
                signal_each(self._stopped, "SIGCONT")
                self._stopped, self._used_when_stopped = set(), None

    def end_turn(self) -> None:
        with self._lock:
            self._credit += monotonic() - (self._turn_began or 0)
            self._turn_began = None
            if self.restless:
                self._pause()

    def take_report(self, used: float) -> None:
        """Takes in the bot's processor time so far, which its supervisor reports as it grows."""
        with self._lock:
            now = monotonic()
            if self._turn_began is not None:
                self._credit, self._turn_began = self._credit + now - self._turn_began, now
            self._credit += (now - self._reported) * _TOLERATED_SHARE
            self._credit -= max(0, used - self._used)
            self.restless |= self._credit < 0
            if self.restless and self._turn_began is None:
                self._hold(used)
            self._used, self._reported = max(used, self._used), now
            self._credit = min(max(self._credit, 0), _MOST_CREDIT)

    def _hold(self, used: float) -> None:
        """Keeps it paused, and kills it if it has run on all the same."""
        self._pause()
        if self._used_when_stopped is None:
            # Not the report's figure, which may date from before the pause.
            self._used_when_stopped = total_time(self._root, descendants(self._root))
        elif used > self._used_when_stopped + _MOST_CREDIT:
            self.escaped = True
            signal_each(descendants(self._root), "SIGKILL")

    def _pause(self) -> None:
        # Again and again, as one that is not yet stopped may start another.
        while running := descendants(self._root).keys() - self._stopped:
            signal_each(running, "SIGSTOP")
            self._stopped |= running
