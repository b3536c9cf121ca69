"""Decides when a bot is late. A busy host costs it no time, and its own threads win it none."""

from collections.abc import Callable
from dataclasses import dataclass
from time import monotonic
from typing import TypeVar

from arena.runtime.command import Usage
from arena.runtime.system import LONGEST_WAIT, Meter

T = TypeVar("T")

_READINGS_A_LIMIT = 10
_SHORTEST_TICK = 0.002


@dataclass
class Bank:
    """The seconds over the limit that a seat may still use in its game."""

    seconds: float


class Clock:
    """The time charged for one request, from readings taken about a tick apart."""

    def __init__(self, limit: float, bank: float = 0.0) -> None:
        self.limit = limit + bank
        self._free = limit
        self.elapsed = 0.0
        self.ran = 0.0
        self._charged = 0.0
        self._unreported_wait = 0.0

    @property
    def tick(self) -> float:
        """The seconds until the next reading. They grow while a move draws on the bank."""
        span = max(self._free, min(self.elapsed, self.limit))
        return max(min(span / _READINGS_A_LIMIT, LONGEST_WAIT), _SHORTEST_TICK)

    def advance(self, seconds: float, usage: Usage) -> None:
        """Takes in one reading."""
        ran, waited = usage.ran, usage.waited
        if not self.elapsed:
            # The first reading reaches back to before the request.
            ran, waited = min(ran, seconds), min(waited, seconds)
        # A reading that comes far too late means that the referee was stalled.
        self._charged = max(0.0, self._charged + min(seconds, 2 * self.tick) - waited)
        self.elapsed += seconds
        self.ran += ran
        if usage.starved:
            self._unreported_wait += seconds
        else:
            self._unreported_wait = seconds if usage.ready else 0.0

    @property
    def remaining(self) -> float:
        """The bot is late once this is not above zero."""
        used = max(self.ran, self._charged - self._unreported_wait)
        return self.limit - min(used, self.elapsed)


def wait_within(
    limit: float, meter: Meter, receive: Callable[[float], T | None], bank: Bank | None = None
) -> T | None:
    """Calls `receive(seconds)` until it gives something. None means that the bot is late."""
    clock = Clock(limit, bank.seconds if bank else 0.0)
    meter.restart()
    started = last = monotonic()
    while (remaining := clock.remaining) > 0:
        received = receive(max(min(clock.tick, remaining), _SHORTEST_TICK))
        now = monotonic()
        if received is not None and now - started <= limit:
            meter.charged = clock.limit - remaining + now - last
            return received
        clock.advance(now - last, meter.read())
        last = now
        if received is not None:
            meter.charged = clock.limit - max(0.0, clock.remaining)
            if bank:
                bank.seconds = max(0.0, min(bank.seconds, clock.remaining))
            # The reply may have waited unread, so it is late only if its processor time says so.
            return received if clock.ran < clock.limit else None
    return None
