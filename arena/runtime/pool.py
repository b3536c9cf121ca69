"""Keeps bot processes between matches, since starting one costs as much as thousands of moves."""

from collections import OrderedDict, defaultdict
from collections.abc import Container
from time import perf_counter
from types import TracebackType
from typing import Protocol, Self

from arena.runtime import machine
from arena.runtime.confinement import MB, OUTPUT_BYTES, Confinement
from arena.runtime.entrant import Entrant
from arena.runtime.process import BotFailure, BotProcess
from arena.runtime.program import Folders, Program

USUAL_SIZE = 25
"""What is kept even of large bots, while the machine has room: a table of five at every seating."""
LARGEST_SIZE = 128
SMALL_BOTS_MEMORY = 1700 * MB
"""More than the usual number are kept while all of them fit into this."""
_UNMEASURED = SMALL_BOTS_MEMORY // USUAL_SIZE  # only Linux tells the size of a process
_SECONDS_BETWEEN_MEASURES = 2.0

_Key = tuple[tuple[Program, str], int]


class Processes(Protocol):
    """Where a session gets its bots."""

    def get(self, entrant: Entrant, slot: int, players: int) -> BotProcess: ...

    def discard(self, entrant: Entrant, slot: int) -> None: ...


class Pool:
    """Running bots, by entrant and slot. Each seating of duplicate deals has a slot of its own."""

    def __init__(self, folders: Folders, confinement: Confinement) -> None:
        self._folders = folders
        self.confinement = confinement
        self._processes: OrderedDict[_Key, BotProcess] = OrderedDict()
        self._labels: dict[_Key, str] = {}
        """Whom each process has last played for."""
        self._output: defaultdict[str, str] = defaultdict(str)
        self._restless: set[tuple[Program, str]] = set()
        """Those that have been seen using the processor between their turns."""
        self._measured_at = 0.0
        self._mean_bytes = _UNMEASURED
        self.capacity = USUAL_SIZE
        """How many processes there is room for, going by the size of those that run."""
        self.patience: float | None = None
        """The seconds after which a start is given up, if that is sooner than the rules say."""
        self.starts = 0
        self.seconds_starting = 0.0
        """It includes stopping others to make room."""

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        self.clear()

    def get(self, entrant: Entrant, slot: int, players: int) -> BotProcess:
        """A process that is ready to play. It does not evict the others of its table."""
        key = entrant.identity, slot
        if key in self._processes and not self._processes[key].has_ended():
            self._processes.move_to_end(key)
            self._keep_output(key)
            self._labels[key] = entrant.label
            return self._processes[key]
        self._stop(key)
        began = perf_counter()
        try:
            self.trim(players, wanted=1)
            return self._start(entrant, key)
        finally:
            self.seconds_starting += perf_counter() - began

    def holds(self, entrant: Entrant, slot: int) -> bool:
        return (entrant.identity, slot) in self._processes

    def takes_many_tables(self, entrant: Entrant) -> bool:
        """Whether it is running, and has said that it does."""
        process = self._processes.get((entrant.identity, 0))
        return process is not None and process.capabilities.many_tables

    def discard(self, entrant: Entrant, slot: int) -> None:
        self._stop((entrant.identity, slot))

    def clear(self) -> None:
        for key in list(self._processes):
            self._stop(key)

    def keep_only(self, labels: Container[str]) -> None:
        for key in [key for key, label in self._labels.items() if label not in labels]:
            self._stop(key)

    def take_output(self) -> dict[str, str]:
        """By label, the end of what each bot printed since the last call."""
        for key in self._processes:
            self._keep_output(key)
        taken, self._output = dict(self._output), defaultdict(str)
        return taken

    def trim(self, players: int, wanted: int = 0) -> None:
        """Stops the least recently used until so many more fit, but keeps enough for a table."""
        if self._processes and perf_counter() - self._measured_at > _SECONDS_BETWEEN_MEASURES:
            sizes = [process.memory() for process in self._processes.values()]
            self._mean_bytes = sum(sizes) // len(sizes) or _UNMEASURED
            self._measured_at = perf_counter()
        self.capacity = max(players**2, self._room(self._mean_bytes))
        while len(self._processes) + wanted > self.capacity:
            self._stop(next(iter(self._processes)))

    def _room(self, each: int) -> int:
        """Counts the processes of that size that fit, with memory to spare on the machine."""
        available, total = machine.memory()
        spare = available - max(2 * self.confinement.memory, total // 5)
        allowed = max(USUAL_SIZE, min(SMALL_BOTS_MEMORY // each, LARGEST_SIZE))
        return min(allowed, len(self._processes) + spare // each)

    def _start(self, entrant: Entrant, key: _Key) -> BotProcess:
        process = BotProcess(entrant.program, self._folders, self.confinement)
        self._processes[key], self._labels[key] = process, entrant.label
        self.starts += 1
        self._restless |= {other[0] for other, each in self._processes.items() if each.restless}
        try:
            process.greet(entrant.identity in self._restless, self.patience)
        except BotFailure:
            self._stop(key)
            raise
        return process

    def _stop(self, key: _Key) -> None:
        if process := self._processes.get(key):
            process.stop()
            self._restless |= {key[0]} if process.restless else set()
            self._keep_output(key)
            del self._processes[key], self._labels[key]

    def _keep_output(self, key: _Key) -> None:
        if text := self._processes[key].take_output():
            label = self._labels[key]
            self._output[label] = (self._output[label] + text)[-OUTPUT_BYTES:]
