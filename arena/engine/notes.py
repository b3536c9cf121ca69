"""What a bot says about its moves, and how much of that is kept."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from math import isfinite

from arena.games.wire import by_fields
from arena.v1 import bot_pb2

NOTE_BYTES = 2_000
GAME_NOTE_BYTES = 64_000
"""Of text, for one seat."""
LADDER_GAMES = 200
"""A ladder keeps the notes of so many of each bot's games."""
MOST_COUNTS = 16
"""Different names, for one bot."""
LARGEST_COUNT = 1e15
COUNT_NAME = re.compile(r"[^\W\d][\w-]{0,31}")

CUT_NOTICE = (
    f"arena: Some notes were cut. A move keeps {NOTE_BYTES:,} bytes of text, and a game "
    f"{GAME_NOTE_BYTES:,}."
)
_CUT_IN_MOVE = f" [cut: a move keeps {NOTE_BYTES:,} bytes]"
_CUT_IN_GAME = f" [cut from here on: a game keeps {GAME_NOTE_BYTES:,} bytes]"

Counts = Mapping[str, float]


@dataclass(frozen=True, slots=True)
class Note:
    """What a bot said about one move, which may be the one that it forfeited."""

    seat: int
    move: int
    """The move's index in the game."""
    text: str = ""
    value: float | None = None
    """The bot's own estimate of its position, on a scale of its choice."""
    seconds: float | None = None
    """The time that the move took. It is known only if its request held no other turn."""
    cut: bool = False
    output: str = ""
    """What the bot printed meanwhile, where that was collected."""

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return by_fields(self)

    @property
    def facts(self) -> str:
        """Its value and time in brackets, if it has either."""
        facts = [] if self.value is None else [f"value {self.value:g}"]
        facts += [] if self.seconds is None else [f"{self.seconds * 1000:,.1f} ms"]
        return f"({', '.join(facts)})" if facts else ""

    def lines(self) -> list[str]:
        """Words it for a terminal."""
        lines = self.text.splitlines() + self.facts.splitlines()
        return [f"# {line}" for line in lines]


class Notebook:
    """Collects the notes and counts of one game, within the limits."""

    def __init__(
        self, players: int, notes: Sequence[Note] = (), counts: Sequence[Counts] = ()
    ) -> None:
        """Begins with those of a game that was saved."""
        self.notes = list(notes)
        self.counts = tuple(map(dict, counts or [{}] * players))
        self._room = [GAME_NOTE_BYTES] * players
        for note in notes:
            self._room[note.seat] -= len(note.text.encode())

    def add(
        self, seat: int, move: int, message: bot_pb2.Note, seconds: float | None
    ) -> Note | None:
        """Takes in a bot's message, and gives the note that is kept of it, if any."""
        counts = self.counts[seat]
        given = message.counts
        for name in sorted(islice(given, MOST_COUNTS)):
            number = given[name]
            has_room = name in counts or len(counts) < MOST_COUNTS
            if has_room and COUNT_NAME.fullmatch(name) and abs(number) <= LARGEST_COUNT:
                counts[name] = counts.get(name, 0) + number
        value = message.value if message.HasField("value") and isfinite(message.value) else None
        text, cut = self._fit(seat, message.text)
        if not text and value is None:
            return None
        self.notes.append(Note(seat, move, text, value, seconds and round(seconds, 6), cut))
        return self.notes[-1]

    def _fit(self, seat: int, text: str) -> tuple[str, bool]:
        """Gives as much of a text as there is room for, and whether that is less than all."""
        room, data = self._room[seat], text.encode()
        if room < 0:
            return "", False
        self._room[seat] -= min(len(data), NOTE_BYTES)
        if len(data) <= min(room, NOTE_BYTES):
            return text, False
        mark = _CUT_IN_GAME if self._room[seat] < 0 else _CUT_IN_MOVE
        return (data[: min(room, NOTE_BYTES)].decode(errors="ignore") + mark).lstrip(), True
