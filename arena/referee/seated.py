"""Asks a bot about a single game, where no referee keeps a score."""

from collections.abc import Iterator
from contextlib import contextmanager

from arena.engine.conditions import Conditions
from arena.engine.driver import RESIGN, table_message
from arena.engine.notes import Note, Notebook
from arena.errors import ArenaError
from arena.runtime.clock import Bank
from arena.runtime.command import Pipes
from arena.runtime.confinement import Confinement
from arena.runtime.entrant import Candidate
from arena.runtime.process import BotFailure, BotProcess, fault_kind
from arena.v1 import bot_pb2


class UnclaimedError(ArenaError):
    """The bot does not play that game, or not at that size."""


class SeatedBot:
    """One process in one game. Both methods raise BotFailure."""

    def __init__(self, process: BotProcess, table: bot_pb2.Table, limit: float) -> None:
        self._process = process
        self._table = table
        self._limit = limit
        self._bank = Bank(table.time_bank_ms / 1000) if table.time_bank_ms else None
        self._notebook = Notebook(table.players)
        self._turns = 0
        self.note: Note | None = None
        """What it noted in its last turn. Its `move` counts the seat's own turns."""

    def choose(self, turn: bot_pb2.Turn) -> int:
        """Asks for a move, and gives the index of a legal action, or RESIGN."""
        turn.bank_ms = int(self._bank.seconds * 1000) if self._bank else 0
        self.note = None
        response = self._ask(bot_pb2.PlayRequest(table=self._table, turns=[turn]))
        for message in response.notes[:1]:
            self.note = self._notebook.add(turn.seat, self._turns, message, None)
        self._turns += 1
        for problem in response.problems:
            raise BotFailure(fault_kind(problem), problem.text)
        if (index := response.actions[0]) not in (*range(len(turn.legal)), RESIGN):
            legal = f"its legal actions go from 0 to {len(turn.legal) - 1}"
            raise BotFailure("illegal", f"The bot chose action {index}, but {legal}.")
        return index

    def end(self, ending: bot_pb2.Ending) -> None:
        self._ask(bot_pb2.PlayRequest(table=self._table, endings=[ending]))

    def _ask(self, request: bot_pb2.PlayRequest) -> bot_pb2.PlayResponse:
        return self._process.ask(
            request.SerializeToString(), len(request.turns), self._limit, self._bank
        )


@contextmanager
def seat_bot(
    bot: Candidate,
    conditions: Conditions,
    confinement: Confinement,
    *,
    table_id: int = 0,
    limit: float | None = None,
    pipes: Pipes | None = None,
) -> Iterator[SeatedBot]:
    """Starts it. It is told the move time, and held to `limit` instead if that is given."""
    process = BotProcess(bot.program, bot.folders, confinement, pipes)
    try:
        try:
            process.greet()
            table = table_message(conditions, table_id, process.capabilities.settings(bot.values))
            process.prepare(conditions.game, bot_pb2.PlayRequest(table=table).SerializeToString())
        except BotFailure as failure:
            raise ArenaError(f"{bot.label} does not start. {failure.detail}") from failure
        if not process.capabilities.cover(conditions.game, conditions.players):
            raise UnclaimedError(
                f"{bot.label} does not play {conditions.game} at a table of {conditions.players}",
                hint="choose another bot.",
            )
        yield SeatedBot(process, table, limit or conditions.move_time)
    finally:
        process.stop()
