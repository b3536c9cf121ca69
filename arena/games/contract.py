"""What a game must provide. Rules do no I/O and hold no randomness: the deal decides all luck."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import ClassVar, Self

OptionValue = bool | int | str
Options = Mapping[str, OptionValue]


@dataclass(frozen=True)
class Option:
    """A variant of the rules. Its default gives its type."""

    default: OptionValue
    help: str
    minimum: int | None = None
    """The lowest value allowed, for a number."""


@dataclass(frozen=True)
class Outcome:
    """How a game ended, by seat."""

    places: tuple[int, ...]
    """1 is best, and tied seats share the better number."""
    scores: tuple[float, ...] | None = None
    """None where the rules keep no score."""


class Action(ABC):
    """One move. Subclasses are frozen dataclasses."""

    @abstractmethod
    def encode(self) -> bytes:
        """The action as the game's protobuf message."""

    @abstractmethod
    def __str__(self) -> str:
        """Its spelling in replays, different for each legal action."""


class Event(ABC):
    """Something that happened, hidden cards included. Subclasses are frozen dataclasses."""

    def seen_by(self, seat: int) -> "Event | None":
        """What that seat learns: the event, a copy without its secrets, or nothing.

        Unless this is overridden, every seat learns all of it.
        """
        return self

    @abstractmethod
    def encode(self) -> bytes:
        """The event as the game's protobuf message."""

    @abstractmethod
    def tell(self, names: Sequence[str]) -> str:
        """One sentence for a replay, given the players' names by seat."""


class View(ABC):
    """The table as one seat sees it. Subclasses are frozen dataclasses."""

    @abstractmethod
    def describe(self, names: Sequence[str]) -> str:
        """A few lines of plain text that are enough to play from."""


class State(ABC):
    """One game in progress, hidden cards included."""

    seat: int | None
    """The seat to move, or None once the game is over."""

    @abstractmethod
    def legal(self) -> tuple[Action, ...]:
        """What the seat to move may do: never empty, each action once, in a fixed order."""

    @abstractmethod
    def apply(self, action: Action) -> Sequence[Event]:
        """Makes a move, which must be one of `legal()`, and returns what happened."""

    @abstractmethod
    def encode_view(self, seat: int | None) -> bytes:
        """What a seat sees now, as the game's protobuf message. None sees all, for replays.

        It is asked of any seat at any time, also once the game is over.
        """

    @abstractmethod
    def outcome(self) -> Outcome:
        """The result, once the game is over."""

    def copy(self) -> Self:
        """A game that goes on independently. Override it to make searches faster."""
        return copy.deepcopy(self)


class Rules(ABC):
    """One kind of game. The entry point `arena.games` names a subclass.

    It is made once in each process, without arguments. A rules.md beside its module is its page.
    """

    name: ClassVar[str]
    """The name on the command line and of the entry point."""
    title: ClassVar[str]
    version: ClassVar[int]
    """Raise it whenever a deal and its moves would play out differently."""
    players: ClassVar[range]
    """The table sizes. A game for exactly two has `range(2, 3)`."""
    deck: ClassVar[tuple[str, ...]]
    """Every card, as replays spell it. A deal is a shuffle of this."""
    options: ClassVar[Mapping[str, Option]] = {}

    @abstractmethod
    def start(self, deal: Sequence[str], players: int, options: Options) -> State:
        """The position before the first move. `options` holds every option."""

    @abstractmethod
    def decode_view(self, data: bytes) -> View:
        """Reads what `State.encode_view` wrote."""

    @abstractmethod
    def decode_event(self, data: bytes) -> Event:
        """Reads what `Event.encode` wrote."""

    @abstractmethod
    def decode_action(self, data: bytes) -> Action:
        """Reads what `Action.encode` wrote."""

    def sample_state(
        self, view: View, events: Sequence[Event], options: Options, rng: Random
    ) -> State:
        """A state that fits the view of the seat to move and all the events that it has seen.

        Optional: only bots that search need it.
        """
        raise NotImplementedError(f"{self.title} cannot sample states")
