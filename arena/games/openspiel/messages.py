"""What a bot is sent in one of OpenSpiel's games."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from arena.games.contract import Action, Event, View


@dataclass(frozen=True)
class Move(Action):
    """One of OpenSpiel's actions."""

    id: int
    """OpenSpiel's number for it."""
    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Moved(Event):
    """A seat has moved. Unless it is public, only that seat is told."""

    seat: int
    id: int
    text: str
    public: bool

    def seen_by(self, seat: int) -> Event | None:
        return self if self.public or seat == self.seat else None

    def tell(self, names: Sequence[str]) -> str:
        return f"{names[self.seat]} plays {self.text}."


@dataclass(frozen=True)
class Drawn(Event):
    """Chance has moved. Unless it is public, no seat is told."""

    id: int
    text: str
    public: bool

    def seen_by(self, seat: int) -> Event | None:
        return self if self.public else None

    def tell(self, names: Sequence[str]) -> str:
        # Backgammon wraps its own words: "chance outcome 20 (roll: 35)".
        wrapped = re.fullmatch(r"chance outcome \d+ \((.+)\)", self.text)
        return f"By chance: {wrapped[1] if wrapped else self.text}."


@dataclass(frozen=True)
class Observation(View):
    """What OpenSpiel shows one seat."""

    text: str
    """Its information state, if the game has secrets and offers one, or else its observation."""
    players: int
    first_draws: tuple[int, ...] = ()
    """In a game without secrets, what chance did before the first move, which no event tells."""

    def describe(self, names: Sequence[str]) -> str:
        seats = ", ".join(f"{seat} is {name}" for seat, name in enumerate(names))
        return f"Player {seats}.\n{self.text}".rstrip()


@dataclass(frozen=True)
class SetUpObservation(Observation):
    """The same, in a game that began at a position from a book."""

    position: str = ""
    """Before the first move, as a FEN."""
