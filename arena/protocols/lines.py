"""Arena's own line protocol, for any game."""

import re

from arena.engine.driver import RESIGN
from arena.protocols.dialogue import STRAY, Dialogue, MistakeError, Talk, quote
from arena.protocols.writer import HELLO, writer_for
from arena.sdk.notes import add_count, add_text
from arena.text import listed
from arena.v1 import bot_pb2

_INDEX = re.compile(r"[-+]?[0-9]{1,18}")
_NOTE = re.compile(r"(note|value|count)(?:\s+|$)")


class Lines(Dialogue):
    greeting = "answer 'hello' with 'ready'"
    _wrong_greeting: str | None = None
    """It is a fault of the bot's first turn."""

    def greet(self) -> Talk[None]:
        self._wire.write(HELLO)
        while not (line := (yield None)):
            pass
        if line != "ready":
            self._wrong_greeting = f"printed {quote(line)} where 'ready' was due; {STRAY}"

    def choose(
        self, table: bot_pb2.Table, turn: bot_pb2.Turn, response: bot_pb2.PlayResponse
    ) -> Talk[int]:
        if self._wrong_greeting:
            raise MistakeError(self._wrong_greeting)
        if (stray := next(filter(None, self._wire.unasked()), "")) and not _NOTE.match(stray):
            raise MistakeError(f"printed {quote(stray)} when no answer was due; {STRAY}")
        writer = writer_for(table.game)
        lines = writer.turn(table, turn)
        if turn.game_id != self._game_id:  # also if the referee has dropped the last game unended
            self._game_id, lines = turn.game_id, writer.start(table, turn) + lines
        self._wire.write(lines)
        note = None
        while True:
            answer = yield None
            if _INDEX.fullmatch(answer):
                if 0 <= (index := int(answer)) < len(turn.legal):
                    return index
                raise _no_move(answer, writer.spellings(turn))
            if not answer:
                continue
            if answer in (spellings := writer.spellings(turn)):
                return spellings.index(answer)
            if answer == "resign":
                return RESIGN
            if not (found := _NOTE.match(answer)):
                raise _no_move(answer, spellings)
            note = note or response.notes.add(turn=len(response.actions))
            _add_to(note, found[1], answer[found.end() :])

    def end(self, table: bot_pb2.Table, ending: bot_pb2.Ending) -> None:
        self._wire.write(writer_for(table.game).end(ending))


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
        printed = quote(f"{keyword} {rest}".strip())
        raise MistakeError(f"printed {printed}, where the form is {form}") from None


def _no_move(answer: str, spellings: list[str]) -> MistakeError:
    return MistakeError(
        f"printed {quote(answer)}, which is no legal move. A number is an index, here from "
        f"0 to {len(spellings) - 1}, and the moves are "
        f"{listed([quote(each) for each in spellings])}. If it was no answer, {STRAY}"
    )
