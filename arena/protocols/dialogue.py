"""What the text protocols have in common.

A dialogue never waits. It is a generator that yields for the bot's next line, so its caller can
keep the clock.
"""

import re
import reprlib
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Protocol, TypeVar

from arena.errors import suggest
from arena.games.contract import AdaptedRules
from arena.games.notation import ENGINE_GAMES, Scoresheet
from arena.sdk.memory import TableMemory
from arena.v1 import bot_pb2

T = TypeVar("T")

STRAY = "a stray print belongs on standard error, as standard output is for answers only"
_quoting = reprlib.Repr()
_quoting.maxstring = 100
quote = _quoting.repr


class NewClock(Enum):
    """What a dialogue yields, in place of None, to have its next steps timed afresh."""

    SETUP = "The engine prepares for a game, and has as long as for its start."
    MOVE = "It has a move's time."


Talk = Generator[NewClock | None, str, T]
"""`line = yield None` gives the bot's next line, without the white space around it."""


class MistakeError(Exception):
    """The bot has printed something wrong. The text goes on from "The bot"."""


class Wire(Protocol):
    """The bot's standard input and output."""

    def write(self, lines: str) -> None: ...

    def unasked(self) -> Sequence[str]:
        """Shows the lines that wait to be read, the last perhaps in part."""


@dataclass(frozen=True)
class EngineSettings:
    """What an engine's bot.toml says."""

    go: str | None = None
    options: Sequence[tuple[str, str]] = ()
    params: Sequence[tuple[str, float | str]] = ()
    """Each parameter's name with a value that it may take: its default, its low and its high."""


class Dialogue(ABC):
    """The referee's side of a protocol, for one process, which plays one game at a time."""

    greeting: str
    """What the bot must do first. It goes on from "The bot did not"."""
    _sheet: Scoresheet

    def __init__(self, wire: Wire, settings: EngineSettings) -> None:
        self._wire = wire
        self._settings = settings
        self._game_id: int | None = None
        self.lent: Scoresheet | None = None
        """The referee's scoresheet, if the next turn is of the position that it has reached."""

    @abstractmethod
    def greet(self) -> Talk[None]:
        """Waits until the bot has loaded."""

    @abstractmethod
    def choose(
        self, table: bot_pb2.Table, turn: bot_pb2.Turn, response: bot_pb2.PlayResponse
    ) -> Talk[int]:
        """Gives the index of the bot's move, or RESIGN. Adds its note, if any."""

    def end(self, table: bot_pb2.Table, ending: bot_pb2.Ending) -> None:  # noqa: B027
        """Tells the bot how its game ended, if the protocol can."""

    def answer(self, request: bot_pb2.PlayRequest) -> Talk[bot_pb2.PlayResponse]:
        """Answers a request as a gRPC bot would. Like `greet`, it raises MistakeError."""
        table, response = request.table, bot_pb2.PlayResponse(sequence=request.sequence)
        for ending in request.endings[:]:
            if ending.game_id == self._game_id:
                self._game_id = None
                self.end(table, ending)
        for turn in request.turns[:]:
            index = yield from self.choose(table, turn, response)
            response.actions.append(index)
        return response

    def _follow(self, turn: bot_pb2.Turn) -> Scoresheet:
        """Gives an engine's game as it stands at that turn."""
        if self.lent:
            self._sheet, self.lent = self.lent, None
        else:
            self._sheet.follow(turn.events[:])
        return self._sheet


def open_scoresheet(protocol: str, table: TableMemory, turn: bot_pb2.Turn) -> Scoresheet:
    """Gives an engine's game as it was before any move."""
    rules = table.rules
    if rules.name != ENGINE_GAMES[protocol] or not isinstance(rules, AdaptedRules):
        raise MistakeError(f"speaks {protocol.upper()}, which is not for {rules.name}")
    return rules.open_scoresheet(rules.decode_view(turn.view), table.options)


def find_name(name: str, known: Iterable[str], kind: str) -> str:
    """Finds an engine's own spelling, whatever the letter case, and with _ for any other sign."""
    by_key = {as_identifier(each).casefold(): each for each in known}
    if found := by_key.get(as_identifier(name).casefold()):
        return found
    cure = suggest(name, by_key.values()) if by_key else "it declares none."
    raise MistakeError(f"has no {kind} {quote(name)}; {cure.removesuffix('.')}")


def as_identifier(name: str) -> str:
    return re.sub(r"\W+", "_", name.strip())


def spell(value: float | str) -> str:
    """Writes a parameter's value for an engine, on one line."""
    return " ".join(value.split()) if isinstance(value, str) else repr(value).removesuffix(".0")


def with_margin(milliseconds: int) -> int:
    """Shortens a move time, as an engine aims at the time that it is told and ends just after."""
    return max(1, milliseconds - min(max(milliseconds // 10, 20), milliseconds // 2, 250))
