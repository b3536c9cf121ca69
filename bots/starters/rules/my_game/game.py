"""The rulebook. It is a small game of taking stones: change it into yours."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from arena.games import Action, Event, Luck, Options, Outcome, Rules, State, View


@dataclass(frozen=True)
class Take(Action):
    """A move. Bots get these very objects, so keep to numbers, text, None and tuples."""

    stones: int

    def __str__(self) -> str:
        return f"take {self.stones}"


@dataclass(frozen=True)
class Took(Event):
    """Something that happened. Every seat is told, unless you write `seen_by`."""

    seat: int
    stones: int

    def tell(self, names: Sequence[str]) -> str:
        return f"{names[self.seat]} takes {self.stones}."


@dataclass(frozen=True)
class Pile(View):
    """What a seat sees."""

    stones: int
    to_move: int | None

    def describe(self, names: Sequence[str]) -> str:
        return f"Stones left: {self.stones}"


class Position(State):
    """A game in progress. `seat` is the seat to move, or None once it is over."""

    def __init__(self, stones: int, seat: int | None) -> None:
        self.stones = stones
        self.seat = seat
        self.winner: int | None = None

    def legal(self) -> tuple[Action, ...]:
        return tuple(Take(stones) for stones in (1, 2, 3) if stones <= self.stones)

    def apply(self, action: Action) -> list[Event]:
        assert isinstance(action, Take) and self.seat is not None
        took = Took(self.seat, action.stones)
        self.stones -= action.stones
        if self.stones:
            self.seat = 1 - self.seat
        else:
            self.winner, self.seat = self.seat, None
        return [took]

    def encode_view(self, seat: int | None) -> bytes:
        """Leave out here what that seat may not know. None sees everything."""
        return Pile(self.stones, self.seat).encode()

    def outcome(self) -> Outcome:
        return Outcome(places=(1, 2) if self.winner == 0 else (2, 1))


class MyGameRules(Rules):
    name = "my-game"
    title = "My game"
    version = 1  # raise it whenever the same luck and moves would play out differently
    players = range(2, 3)

    def begin(self, luck: Luck, players: int, options: Options) -> State:
        # All randomness comes from `luck`. Keep it in the state to roll during the game.
        return Position(stones=15 + luck.roll(6, "pile"), seat=0)

    def sample_state(
        self, view: View, events: Sequence[Event], options: Options, rng: Random
    ) -> State:
        """Optional: makes a game that fits the view, for bots that search."""
        assert isinstance(view, Pile)
        return Position(view.stones, view.to_move)
