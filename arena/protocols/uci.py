"""The Universal Chess Interface, from the side of its "GUI"."""

import re
from dataclasses import dataclass

from arena.engine.notes import NOTE_BYTES
from arena.protocols.dialogue import (
    Dialogue,
    EngineSettings,
    MistakeError,
    NewClock,
    Talk,
    Wire,
    find_name,
    open_scoresheet,
    quote,
    spell,
    with_margin,
)
from arena.sdk.memory import TableMemory
from arena.v1 import bot_pb2

MATE = 32_000
"""A mate in N moves has this value less N, in centipawns, and being mated its negative."""
_MOST_OPTIONS = 5_000
_OPTION = re.compile(r"option name (.{1,200}?) type (\w+)(.*)")
_RANGE = re.compile(r" (min|max) (-?[0-9]{1,18})\b")
# Each looks back for its space, as a pattern that begins with a word is found faster.
_SCORE = re.compile(r"score(?<=\sscore)\s+(cp|mate)\s+([-+]?[0-9]{1,9})\b")
_DEPTH = re.compile(r"depth(?<=\sdepth)\s+([0-9]{1,9})\b")
_NODES = re.compile(r"nodes(?<=\snodes)\s+([0-9]{1,15})\b")
_PV = re.compile(r"pv(?<=\spv)((?:\s+[a-z][0-9]\w+)+)")
_OTHER_LINE = re.compile(r"multipv(?<=\smultipv)\s+(?!1\b)")
_SWITCH = {"true": "true", "1": "true", "false": "false", "0": "false"}


@dataclass(frozen=True)
class _Option:
    """One that the engine has declared."""

    name: str
    kind: str
    details: str

    def command(self, value: str) -> str:
        """Gives the line that sets it, or raises MistakeError for a value that it does not take."""
        if self.kind == "button":
            return f"setoption name {self.name}\n" if _SWITCH.get(value) != "false" else ""
        wanted = None
        if self.kind == "check":
            wanted = None if value.lower() in _SWITCH else "true or false"
            value = _SWITCH.get(value.lower(), value)
        elif self.kind == "combo":
            choices = self.details.split(" var ")[1:]
            wanted = None if value.lower() in map(str.lower, choices) else " or ".join(choices)
        elif self.kind == "spin":
            limits = {end: int(number) for end, number in _RANGE.findall(self.details)}
            low, high = limits.get("min", -(2**63)), limits.get("max", 2**63)
            fits = re.fullmatch(r"-?[0-9]{1,18}", value) and low <= int(value) <= high
            wanted = None if fits else f"a whole number from {low} to {high}"
        if wanted:
            raise MistakeError(f"takes {wanted[:500]} for {self.name}, and not {quote(value)}")
        return f"setoption name {self.name} value {value}\n"


class Uci(Dialogue):
    """As the specification asks, it skips any line that it does not know."""

    greeting = "answer 'uci' with 'uciok', and 'isready' with 'readyok',"

    def __init__(self, wire: Wire, settings: EngineSettings) -> None:
        super().__init__(wire, settings)
        self._options: dict[str, _Option] = {}
        self._values: dict[str, str] = {}
        """Those that have been sent. Sending one again might empty a table or reload a file."""

    def greet(self) -> Talk[None]:
        self._wire.write("uci\n")
        while (line := (yield None)) != "uciok":
            found = _OPTION.match(" ".join(line[:NOTE_BYTES].split()))
            if found and len(self._options) < _MOST_OPTIONS:
                self._options[found[1]] = _Option(*found.groups())
        for name, value in self._settings.params:
            self._option(name).command(spell(value))
        for name, text in self._settings.options:
            self._set(name, text)
        yield from self._until_ready()

    def choose(
        self, table: bot_pb2.Table, turn: bot_pb2.Turn, response: bot_pb2.PlayResponse
    ) -> Talk[int]:
        for line in self._wire.unasked():
            if line.startswith("bestmove"):
                raise MistakeError(f"printed {quote(line)} when no move was due")
        if turn.game_id != self._game_id:
            yield NewClock.SETUP
            yield from self._begin(TableMemory(table), turn)
            yield NewClock.MOVE
        sheet = self._follow(turn)
        moves = f" moves {' '.join(sheet.moves)}" if sheet.moves else ""
        limit = self._settings.go or _clock(table, turn)
        self._wire.write(f"position {sheet.start}{moves}\ngo {limit}\n")
        exact = latest = ""
        while not (line := (yield None)).startswith("bestmove"):
            if "score" in line and line.startswith("info"):
                line = line.partition("string")[0]
                if "score" in line and (" multipv 1 " in line or not _OTHER_LINE.search(line)):
                    latest, exact = line, exact if "bound" in line else line
        move = "".join(line.split()[1:2])
        if (index := sheet.find(move)) is None:
            raise MistakeError(f"printed {quote(line)}, which is no legal move in {sheet}")
        if latest:
            _note(response.notes.add(turn=len(response.actions)), exact or latest, latest)
        return index

    def _begin(self, table: TableMemory, turn: bot_pb2.Turn) -> Talk[None]:
        self._game_id, self._sheet = turn.game_id, open_scoresheet("uci", table, turn)
        for name, text in self._sheet.settings.items():
            if text != self._values.get(name, "false"):
                self._set(name, text)
        for name, value in table.params:
            self._set(name, spell(value))
        self._wire.write("ucinewgame\n")
        yield from self._until_ready()

    def _option(self, name: str) -> _Option:
        return self._options[find_name(name, self._options, "option")]

    def _set(self, name: str, value: str) -> None:
        option = self._option(name)
        if self._values.get(option.name) != value:
            self._values[option.name] = value
            self._wire.write(option.command(value))

    def _until_ready(self) -> Talk[None]:
        self._wire.write("isready\n")
        while (yield None) != "readyok":
            pass


def _clock(table: bot_pb2.Table, turn: bot_pb2.Turn) -> str:
    """Tells the move time as the increment. No bot is told the other's bank, so both are alike."""
    increment = with_margin(table.move_time_ms)
    if not turn.bank_ms:
        return f"movetime {increment}"
    left = turn.bank_ms + increment
    return f"wtime {left} btime {left} winc {increment} binc {increment}"


def _note(note: bot_pb2.Note, info: str, latest: str) -> None:
    """Keeps the score, depth and variation of one `info` line, and the nodes of the latest."""
    if score := _SCORE.search(info):
        number = int(score[2])
        note.value = number if score[1] == "cp" else (MATE if number > 0 else -MATE) - number
    parts = [f"mate {score[2]}"] if score and score[1] == "mate" else []
    if depth := _DEPTH.search(info):
        parts.append(f"depth {depth[1]}")
    if variation := _PV.search(info):
        parts.append(f"pv{variation[1]}")
    note.text = ", ".join(parts)
    if nodes := _NODES.search(latest):
        note.counts["nodes"] = int(nodes[1])
