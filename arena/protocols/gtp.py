"""Version 2 of the Go Text Protocol, from the side of its "controller"."""

import re
from collections.abc import Sequence

from arena.engine.driver import RESIGN
from arena.protocols.dialogue import (
    STRAY,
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

_RESPONSE = re.compile(r"([=?])[0-9]*\s*(.*)")
_MOST_LINES = 1_000
_CLEANUP = "kgs-genmove_cleanup"
"""As genmove, but the engine may not pass while dead stones of the other side are on the board."""


class Gtp(Dialogue):
    """An option is a command, and its value that command's arguments."""

    greeting = "answer 'list_commands'"

    def __init__(self, wire: Wire, settings: EngineSettings) -> None:
        super().__init__(wire, settings)
        self._known: list[str] = []
        self._board: list[str] = []
        """The moves that the engine has on its board."""
        self._genmove = "genmove"

    def greet(self) -> Talk[None]:
        self._known = yield from self._ask(["list_commands"])
        for name, _ in self._settings.params:
            self._command(name, "")
        if self._settings.go:
            self._command(self._settings.go, "")
        yield from self._ask([self._command(*option) for option in self._settings.options])

    def choose(
        self, table: bot_pb2.Table, turn: bot_pb2.Turn, response: bot_pb2.PlayResponse
    ) -> Talk[int]:
        if turn.game_id != self._game_id:
            yield NewClock.SETUP
            yield from self._begin(table, turn)
            yield NewClock.MOVE
        self._follow(turn)
        move = yield from self._generate(table, turn)
        if move == "pass" and self._genmove != _CLEANUP and _CLEANUP in self._known:
            # Every stone counts as alive. Asked so from the start, an engine might never resign.
            self._genmove = _CLEANUP
            yield NewClock.MOVE
            move = yield from self._generate(table, turn)
        if move == "resign":
            return RESIGN
        if (index := self._sheet.find(move)) is None:
            raise MistakeError(f"played {quote(move)}, which is no legal move")
        return index

    def _begin(self, table: bot_pb2.Table, turn: bot_pb2.Turn) -> Talk[None]:
        memory = TableMemory(table)
        self._game_id, self._sheet = turn.game_id, open_scoresheet("gtp", memory, turn)
        self._board, self._genmove = [], "genmove"
        commands = [f"{name} {value}" for name, value in self._sheet.settings.items()]
        commands += ["clear_board"]
        if "set_random_seed" in self._known:
            commands += [f"set_random_seed {turn.seed % (2**31 - 1) + 1}"]
        commands += [self._command(name, spell(value)) for name, value in memory.params]
        if self._settings.go:
            commands += [self._command(self._settings.go, "")]
        elif "time_settings" in self._known:
            commands += [f"time_settings {table.time_bank_ms // 1000} {_seconds(table)} 1"]
        yield from self._ask(commands)

    def _generate(self, table: bot_pb2.Table, turn: bot_pb2.Turn) -> Talk[str]:
        """Brings the engine's board up to date, and asks for a move."""
        moves, side, commands = self._sheet.moves, self._sheet.side, []
        if self._board != moves[: len(self._board)]:  # its last answer was not played
            self._board, commands = [], ["clear_board"]
        commands += [f"play {move}" for move in moves[len(self._board) :]]
        if not self._settings.go and "time_left" in self._known:
            bank = turn.bank_ms // 1000
            commands += [f"time_left {side} " + (f"{bank} 0" if bank else f"{_seconds(table)} 1")]
        answer = yield from self._ask([*commands, f"{self._genmove} {side}"])
        move = " ".join(answer).lower()
        self._board = [*moves, f"{side} {move}"]
        return move

    def _command(self, name: str, value: str) -> str:
        first, *rest = name.split()
        return " ".join([find_name(first, self._known, "command"), *rest, value]).strip()

    def _ask(self, commands: Sequence[str]) -> Talk[list[str]]:
        """Gives the lines of the last response. It sends one at a time, as engines expect."""
        lines: list[str] = []
        for command in commands:
            self._wire.write(f"{command}\n")
            while not (line := (yield None)):
                pass
            if not (found := _RESPONSE.match(line)):
                raise MistakeError(
                    f"printed {quote(line)} where a response to {quote(command)} was due; {STRAY}"
                )
            lines = [found[2]] if found[2] else []
            while line := (yield None):
                lines += [line[:200]] if len(lines) < _MOST_LINES else []
            if found[1] == "?":
                raise MistakeError(f"refused {quote(command)}, with {quote(' '.join(lines))}")
        return lines


def _seconds(table: bot_pb2.Table) -> int:
    """Gives the move time in GTP's whole seconds, where 0 would mean no limit."""
    return max(1, with_margin(table.move_time_ms) // 1000)
