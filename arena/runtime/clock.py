"""Decides when a bot is late. A busy host costs it no time, and its own threads win it none."""

import heapq
import os
import threading
from collections.abc import Callable, Collection
from dataclasses import dataclass
from time import monotonic
from typing import TypeVar

from arena.runtime.supervisor import (
    LINUX,
    descendants,
    processor_time,
    read_proc,
    read_stat,
    reaped_time,
    resident_memory,
    threads_of,
)

# A request passes through a few threads in turn, whose waits add up. Counting more would let a bot
# buy time with a crowd of threads that wait for one another.
_THREADS_IN_TURN = 4
_SCHED_IDLE = 5
# Positions in /proc/PID/stat, counted from the field after the name.
_STATE, _NICE, _POLICY = 0, 16, 38


@dataclass(frozen=True)
class Usage:
    """What happened between two readings, in seconds."""

    ran: float = 0.0
    waited: float = 0.0
    """For a core. A wait is reported only once it is over."""
    ready: bool = False
    """Some thread wants a core now."""
    starved: bool = False
    """Some thread wants a core, and has had none since the last reading."""


class Meter:
    """Reads a bot's process tree, and the referee's threads that carry its messages."""

    def __init__(self, root: int | None, carriers: Collection[int]) -> None:
        self._root = root
        self._carriers = carriers
        self._tree: Collection[int] = ()
        self._own_time = self._reaped_time = 0.0
        self._threads: dict[int, tuple[int, int]] = {}
        self.charged = 0.0
        """The seconds that the clock charged for the last request, to within a tick."""

    def restart(self) -> None:
        """Forgets processor time up to now. It is cheap enough for every request."""
        self._own_time = sum(map(processor_time, self._tree))

    def read(self) -> Usage:
        """The usage since the last reading, or for processor time since `restart`."""
        if not LINUX:
            return Usage()
        tree = descendants(self._root) if self._root else {}
        before = self._own_time + self._reaped_time
        self._tree = tree.keys()
        self.restart()
        self._reaped_time = sum(map(reaped_time, tree))
        ran = max(0.0, self._own_time + self._reaped_time - before)

        earlier, self._threads = self._threads, {}
        waits, ready, starved = [], False, False
        niceness = os.getpriority(os.PRIO_PROCESS, 0)
        for pid, threads in {**tree, os.getpid(): self._referee_threads()}.items():
            for thread in threads:
                status = read_stat(f"{pid}/task/{thread}")
                times = read_proc(f"{pid}/task/{thread}/schedstat").split()
                # A thread that gives way to others by its own choice is not excused for waiting.
                if not (status and times) or _gives_way(status, niceness):
                    continue
                run_time, wait_time = self._threads[thread] = int(times[0]), int(times[1])
                earlier_run_time, earlier_wait_time = earlier.get(thread, (0, 0))
                waits.append((wait_time - earlier_wait_time) / 1e9)
                if status[_STATE] == b"R":
                    ready = True
                    starved |= thread in earlier and run_time == earlier_run_time
        return Usage(ran, sum(heapq.nlargest(_THREADS_IN_TURN, waits)), ready, starved)

    def memory(self) -> int:
        """The resident bytes of the root and of the tree as it was last read."""
        return sum(map(resident_memory, [self._root, *self._tree])) if self._root else 0

    def _referee_threads(self) -> list[int]:
        """gRPC's own threads and this bot's carriers, but not those of other bots."""
        others = {thread.native_id for thread in threading.enumerate()} - set(self._carriers)
        return [thread for thread in threads_of(os.getpid()) if thread not in others]


def _gives_way(status: list[bytes], niceness: int) -> bool:
    idles = int(status[_POLICY]) == _SCHED_IDLE != os.sched_getscheduler(0)
    return idles or int(status[_NICE]) > niceness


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
        return max(span / _READINGS_A_LIMIT, _SHORTEST_TICK)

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
            # It may have lain waiting for us, so only processor time can speak against it.
            return received if clock.ran < clock.limit else None
    return None
