"""Keeps bot processes between matches, since starting one costs as much as thousands of moves."""

from collections import OrderedDict, defaultdict
from time import perf_counter
from types import TracebackType
from typing import Self

from arena.runtime import machine
from arena.runtime.confinement import OUTPUT_BYTES, Confinement
from arena.runtime.entrant import Entrant
from arena.runtime.process import BotFailure, BotProcess
from arena.runtime.program import Folders

POOL_SIZE = 25
"""Enough for a table of five at every seating."""


class Pool:
    """Running bots, by entrant and slot. Each seating of duplicate deals has a slot of its own."""

    def __init__(self, folders: Folders, confinement: Confinement) -> None:
        self._folders = folders
        self.confinement = confinement
        self._processes: OrderedDict[tuple[Entrant, int], BotProcess] = OrderedDict()
        self._output: defaultdict[str, str] = defaultdict(str)
        self._restless: set[Entrant] = set()
        """Those that have been seen using the processor between their turns."""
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
        key = entrant, slot
        if key in self._processes and not self._processes[key].has_ended():
            self._processes.move_to_end(key)
            return self._processes[key]
        self.discard(entrant, slot)
        began = perf_counter()
        try:
            self._make_room(players)
            return self._start(entrant, slot)
        finally:
            self.seconds_starting += perf_counter() - began

    def discard(self, entrant: Entrant, slot: int) -> None:
        if process := self._processes.pop((entrant, slot), None):
            process.stop()
            self._restless |= {entrant} if process.restless else set()
            self._keep_output(entrant, process)

    def clear(self) -> None:
        for key in list(self._processes):
            self.discard(*key)

    def take_output(self) -> dict[str, str]:
        """By label, the end of what each bot printed since the last call."""
        for (entrant, _), process in self._processes.items():
            self._keep_output(entrant, process)
        taken, self._output = dict(self._output), defaultdict(str)
        return taken

    def _make_room(self, players: int) -> None:
        while len(self._processes) >= max(POOL_SIZE, players**2) or (
            len(self._processes) >= players**2 and self._short_of_memory()
        ):
            self.discard(*next(iter(self._processes)))

    def _start(self, entrant: Entrant, slot: int) -> BotProcess:
        process = BotProcess(entrant.program, self._folders, self.confinement)
        self._processes[entrant, slot] = process
        self.starts += 1
        self._restless |= {other for (other, _), each in self._processes.items() if each.restless}
        try:
            process.greet(restless=entrant in self._restless)
        except BotFailure:
            self.discard(entrant, slot)
            raise
        return process

    def _keep_output(self, entrant: Entrant, process: BotProcess) -> None:
        if text := process.take_output():
            self._output[entrant.label] = (self._output[entrant.label] + text)[-OUTPUT_BYTES:]

    def _short_of_memory(self) -> bool:
        available, total = machine.memory()
        return available < max(2 * self.confinement.memory, total // 5)
