"""Measures a bot's processor time, and its waits for a core, from Linux's /proc."""

import heapq
import os
import sys
import threading
from collections.abc import Collection

from arena.runtime.command import Usage

assert sys.platform != "win32"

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
    if sys.platform == "linux" and int(status[_POLICY]) == _SCHED_IDLE != os.sched_getscheduler(0):
        return True
    return int(status[_NICE]) > niceness
