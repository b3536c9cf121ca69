"""How a game is written down: for an engine that speaks UCI or GTP, and in files. Not public."""

import re
import reprlib
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

ENGINE_GAMES = {"uci": "openspiel:chess", "gtp": "openspiel:go"}
"""What the engines of each protocol play."""
FILE_GAMES = {"pgn": "openspiel:chess", "sgf": "openspiel:go"}
"""What each format of files is for."""

quote = reprlib.repr
_COMMENT = re.compile(r"^\s*#.*|\s#(\s.*|$)")  # a move may hold one too, as in "a4 #12"


class Opening(NamedTuple):
    """How a book has a game begin."""

    position: str = ""
    """In the game's own notation, or empty for its usual start."""
    moves: tuple[str, ...] = ()
    """From there, as replays spell them."""


NO_OPENING = Opening()


class BookEntry(NamedTuple):
    opening: Opening
    reached: object
    """It is equal for two openings that lead to the same game."""


class BookError(Exception):
    """An entry of a book is wrong."""

    def __init__(self, line: int, cause: str, hint: str = "mend or remove that opening.") -> None:
        super().__init__(cause)
        self.line, self.hint = line, hint

    @classmethod
    def of_ended_game(cls, line: int) -> Self:
        return cls(line, "this opening leaves nothing to play, as the game is over")


def book_lines(text: str) -> Iterator[tuple[int, str]]:
    """Gives each line with its number, but for comments and empty ones."""
    for number, line in enumerate(text.split("\n"), 1):
        if line := (_COMMENT.sub("", line) if "#" in line else line).strip():
            yield number, line


@dataclass(frozen=True)
class Transcript:
    """What a file such as PGN holds of a game for two. `names` and `places` go by seat."""

    id: int
    event: str
    date: str
    """As in 2030-03-15."""
    round: str
    names: Sequence[str]
    places: Sequence[int]
    moves: Sequence[str]
    """As replays spell them."""
    comments: Mapping[int, str]
    """By the index of a move. Like `ending`, they may hold any text of a bot's."""
    ended_by: str
    """One of "rules", the terminations and the kinds of fault."""
    ending: str


class Scoresheet(ABC):
    """One game so far, in the notation of its engines. `str()` gives the position."""

    settings: Mapping[str, str]
    """What an engine must be told before the game: UCI's options, or GTP's commands."""
    start: str = ""
    """The position before `moves`, as UCI's `position` takes it."""
    moves: list[str]
    """Such as "e2e4" or "B d4". For GTP, they begin with the stones that were set up."""

    @property
    @abstractmethod
    def side(self) -> str:
        """The colour to move: "B" or "W"."""

    @abstractmethod
    def follow(self, events: Sequence[bytes]) -> None:
        """Makes the moves that a turn's events tell of."""

    @abstractmethod
    def attach(self, state: object) -> None:
        """Catches up with the referee's State, and reads from that one from now on.

        That saves making each move twice. `follow` then has nothing to do.
        """

    @abstractmethod
    def find(self, move: str) -> int | None:
        """Gives the index of an engine's move among the legal ones, or None if it is not there."""
