"""Answers the referee's requests by asking a program in lines."""

import re
import reprlib

from arena.sdk.lines.program import LineProgram
from arena.sdk.lines.writer import HELLO, LineWriter, milliseconds_left, writer_for
from arena.sdk.notes import add_count, add_text
from arena.text import listed
from arena.v1 import bot_pb2

# Before a remark on the bot's silence. A clock has ended a move by then, unless there is none.
_SECONDS_TO_LOAD, _SECONDS_OVERDUE = 5, 2
_INDEX = re.compile(r"[-+]?[0-9]{1,18}")
_NOTE = re.compile(r"(note|value|count)(?:\s+|$)")
_STRAY = "a stray print belongs on standard error, as standard output is for answers only"
_quoting = reprlib.Repr()
_quoting.maxstring = 100


class _MistakeError(Exception):
    """The program has printed something wrong. The text goes on from "The bot"."""


class Bridge:
    """One program, which plays one game at a time.

    After a wrong line, nobody can tell which question a later one answers. So the program is
    asked nothing more, every turn gets that problem, and the referee replaces the process.
    """

    def __init__(self, program: LineProgram) -> None:
        """Waits until the program has loaded."""
        self._program = program
        self._game_id: int | None = None
        self._mistake: str | None = None
        program.send(HELLO)
        if (line := program.read_line(_SECONDS_TO_LOAD)) != "ready":
            self._mistake = f"printed {_quoting.repr(line)} where 'ready' was due; {_STRAY}"

    def answer(self, request: bot_pb2.PlayRequest) -> bot_pb2.PlayResponse:
        table, response = request.table, bot_pb2.PlayResponse(sequence=request.sequence)
        writer = writer_for(table.game)
        for ending in request.endings:
            if ending.game_id == self._game_id and not self._mistake:
                self._game_id = None
                self._program.send(writer.end(ending))
        for position, turn in enumerate(request.turns):
            note = bot_pb2.Note()
            try:
                response.actions.append(self._choose(writer, table, turn, note))
            except _MistakeError as error:
                self._mistake = str(error)
                response.actions.append(0)
                response.problems.add(turn=position, text=self._mistake, illegal=True)
            if note.ByteSize():
                note.turn = position
                response.notes.append(note)
        return response

    def _choose(
        self, writer: LineWriter, table: bot_pb2.Table, turn: bot_pb2.Turn, note: bot_pb2.Note
    ) -> int:
        if self._mistake:
            raise _MistakeError(self._mistake)
        if (stray := self._program.unasked()) and not _NOTE.match(stray):
            raise _MistakeError(f"printed {_quoting.repr(stray)} when no answer was due; {_STRAY}")
        lines = writer.turn(table, turn)
        if turn.game_id != self._game_id:  # also if the referee has dropped the last game unended
            self._game_id, lines = turn.game_id, writer.start(table, turn) + lines
        self._program.send(lines)
        patience = milliseconds_left(table, turn) / 1000 + _SECONDS_OVERDUE
        answer = self._program.read_line(patience)
        while (found := _NOTE.match(answer)) and answer not in writer.spellings(turn):
            _add_to(note, found[1], answer[found.end() :])
            answer = self._program.read_line(patience)
        if _INDEX.fullmatch(answer) and 0 <= int(answer) < len(turn.legal):
            return int(answer)
        return _find(answer, writer.spellings(turn))


def _add_to(note: bot_pb2.Note, keyword: str, rest: str) -> None:
    try:
        if keyword == "note":
            add_text(note, rest)
        elif keyword == "value":
            note.value = float(rest)
        else:
            name, number = rest.split()
            add_count(note, name, float(number))
    except ValueError:
        form = "'value 0.25'" if keyword == "value" else "'count nodes 1200'"
        printed = _quoting.repr(f"{keyword} {rest}".strip())
        raise _MistakeError(f"printed {printed}, where the form is {form}") from None


def _find(answer: str, spellings: list[str]) -> int:
    if answer in spellings and not _INDEX.fullmatch(answer):
        return spellings.index(answer)
    raise _MistakeError(
        f"printed {_quoting.repr(answer)}, which is no legal move. A number is an index, here from "
        f"0 to {len(spellings) - 1}, and the moves are "
        f"{listed([_quoting.repr(each) for each in spellings])}. If it was no answer, {_STRAY}"
    )
