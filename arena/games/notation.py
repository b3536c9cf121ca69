"""How a game is written down: for an engine that speaks UCI or GTP, and in a book. Not public."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import NamedTuple

ENGINE_GAMES = {"uci": "openspiel:chess", "gtp": "openspiel:go"}
"""What the engines of each protocol play."""


class Opening(NamedTuple):
    """How a book has a game begin."""

    position: str = ""
    """In the game's own notation, or empty for its usual start."""
    moves: tuple[str, ...] = ()
    """From there, as replays spell them."""


NO_OPENING = Opening()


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
    def find(self, move: str) -> int | None:
        """Gives the index of an engine's move among the legal ones, or None if it is not there."""
