"""What a game must provide. Rules do no I/O and hold no randomness: arena brings all luck."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import ClassVar, Literal, Protocol, Self, cast

from arena.games import json_messages
from arena.games.board import Board, Cell, Hands
from arena.games.luck import Luck
from arena.games.notation import BookEntry, Scoresheet, Transcript

OptionValue = bool | int | str
Options = Mapping[str, OptionValue]
RatedBy = Literal["places", "scores"]


@dataclass(frozen=True)
class Option:
    """A variant of the rules. Its default gives its type."""

    default: OptionValue
    help: str
    minimum: int | None = None
    """The lowest value allowed, for a number."""
    choices: tuple[OptionValue, ...] = ()
    """The only values allowed, if there are just a few."""


@dataclass(frozen=True)
class Outcome:
    """How a game ended, by seat."""

    places: tuple[int, ...]
    """1 is best, and tied seats share the better number."""
    scores: tuple[float, ...] | None = None
    """None where the rules keep no score."""


class Action(ABC):
    """One move. Subclasses are frozen dataclasses."""

    def encode(self) -> bytes:
        """Encodes the action as JSON, unless this is overridden to give a protobuf message."""
        return json_messages.encode(self)

    @abstractmethod
    def __str__(self) -> str:
        """Its spelling in replays, different for each legal action."""


class Event(ABC):
    """Something that happened, secrets included. Subclasses are frozen dataclasses."""

    def seen_by(self, seat: int) -> "Event | None":
        """What that seat learns: the event, a copy without its secrets, or nothing.

        Unless this is overridden, every seat learns all of it.
        """
        return self

    def encode(self) -> bytes:
        """Encodes the event as JSON, unless this is overridden to give a protobuf message."""
        return json_messages.encode(self)

    @abstractmethod
    def tell(self, names: Sequence[str]) -> str:
        """One sentence for a replay, given the players' names by seat."""


class PlaceEvent(Event):
    """An event that announces a place, which a forfeit may overturn. Not public."""

    @abstractmethod
    def _tell_without_place(self, names: Sequence[str]) -> str:
        """The sentence for a game in which someone has forfeited."""


class View(ABC):
    """The table as one seat sees it. Subclasses are frozen dataclasses."""

    def encode(self) -> bytes:
        """Encodes the view as JSON, for `State.encode_view` to return."""
        return json_messages.encode(self)

    @abstractmethod
    def describe(self, names: Sequence[str]) -> str:
        """A few lines of plain text that are enough to play from."""


class State(ABC):
    """One game in progress, secrets included."""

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
        """What a seat sees now, as `View.encode()` or a protobuf message. None sees all.

        It is asked of any seat at any time, also once the game is over.
        """

    @abstractmethod
    def outcome(self) -> Outcome:
        """The result, once the game is over."""

    def sealed(self) -> bool:
        """Whether a choice is waiting for other seats' choices, as in a simultaneous move.

        Until then arena holds back all events, and no view or legal action may show the choice.
        """
        return False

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
    """Raise it whenever the same luck and moves would play out differently."""
    earlier: ClassVar[Sequence[type["Rules"]]] = ()
    """The classes of its earlier versions, which keep their replays playable."""
    players: ClassVar[range]
    """The table sizes. A game for exactly two has `range(2, 3)`."""
    deck: ClassVar[tuple[str, ...]] = ()
    """Every card, as replays spell it, in a game that has cards. A deal is a shuffle of this."""
    options: ClassVar[Mapping[str, Option]] = {}
    rated_by: ClassVar[RatedBy] = "places"
    """With "scores", bots are ranked by their mean score, and `forfeit_scores` is required."""
    opening_moves: ClassVar[int] = 0
    """How many first moves the referee makes at random, to vary a game that has no luck."""
    max_moves: ClassVar[int] = 100_000
    """A game that has not ended after so many is stopped, as a fault of the rules."""
    seat_names: ClassVar[tuple[str, ...]] = ()
    """What the sides are called, such as "White" and "Black"."""

    def begin(self, luck: Luck, players: int, options: Options) -> State:
        """Makes the position before the first move. `options` holds every option."""
        return self.start(luck.deal, players, options)

    def start(self, deal: Sequence[str], players: int, options: Options) -> State:
        """Does the same, for a game whose only luck is its shuffled deck. Write this or `begin`."""
        raise NotImplementedError(f"{type(self).__name__} needs a method begin")

    def forfeit_scores(self, state: State, seat: int) -> Sequence[float]:
        """Gives every seat's score if that seat forfeits now. Its own is the worst it could get."""
        raise NotImplementedError(f"{type(self).__name__} needs a method forfeit_scores")

    def decode_view(self, data: bytes) -> View:
        """Reads what `State.encode_view` wrote. Override all three decoders for protobuf."""
        return cast(View, json_messages.decode(data, View, type(self)))

    def decode_event(self, data: bytes) -> Event:
        """Reads what `Event.encode` wrote."""
        return cast(Event, json_messages.decode(data, Event, type(self)))

    def decode_action(self, data: bytes) -> Action:
        """Reads what `Action.encode` wrote."""
        return cast(Action, json_messages.decode(data, Action, type(self)))

    def draw_board(self, view: View, options: Options) -> Board | None:
        """Draws a view for the pages and the terminal, in place of `View.describe`.

        Optional. Use nothing but the arguments, so that a seat's board shows no more than its view.
        """
        return None

    def sample_state(
        self, view: View, events: Sequence[Event], options: Options, rng: Random
    ) -> State:
        """A state that fits the view of the seat to move and all the events that it has seen.

        Optional: only bots that search need it. Give it other luck: `Luck(rng.randbytes(16))`.
        """
        raise NotImplementedError(f"{self.title} cannot sample states")

    def all_actions(self, players: int, options: Options) -> Sequence[Action]:
        """Lists every action that can ever be legal at such a table, in a fixed order.

        Optional: with `features`, it opens the game to `arena.rl`, which numbers actions by it.
        """
        raise NotImplementedError(f"{self.title} does not list its actions")

    def features(self, view: View, events: Sequence[Event], seat: int) -> Sequence[float]:
        """Turns a seat's view, and all the events that it has seen, into numbers from 0 to 1.

        Optional. There are as many for every seat and moment, under the same table and options.
        """
        raise NotImplementedError(f"{self.title} has no features")


class FileFormat(Protocol):
    """A module that reads and writes a game's own files. Not public."""

    @property
    def SUFFIXES(self) -> Sequence[str]: ...

    def read_book(self, text: str, suffix: str, options: Options) -> Iterator[BookEntry]:
        """Raises BookError at the first wrong entry."""

    def write_game(self, game: Transcript, start: State, options: Options) -> str: ...


class AdaptedRules(Rules):
    """A game of another library, whose messages say too little to show it to people. Not public."""

    @abstractmethod
    def write_page(self) -> str:
        """Gives what a rules.md would hold."""

    @abstractmethod
    def draw_hands(self, state: State, seat: int | None) -> Hands | None:
        """Draws what a seat sees of a game of betting or bidding. None sees all."""

    @abstractmethod
    def find_cells(self, state: State, action: Action, board: Board) -> list[Cell] | None:
        """Finds the cells of a legal move, or gives None if its spelling names them."""

    @abstractmethod
    def open_scoresheet(self, view: View, options: Options) -> Scoresheet:
        """Begins one, before any move, for a game among `ENGINE_GAMES`."""

    @abstractmethod
    def file_format(self) -> FileFormat | None:
        """Gives that of a game among `FILE_GAMES`."""

    @abstractmethod
    def begin_at(self, position: str, luck: Luck, players: int, options: Options) -> State:
        """As `begin`, from the position of an `Opening`. Raises ValueError for a wrong one."""

    @abstractmethod
    def move_counters(self, state: State) -> tuple[int, int] | None:
        """In chess, the full moves so far and the plies since a capture or a pawn's move."""

    @abstractmethod
    def lazy_legal(self, state: State) -> Sequence[Action]:
        """Gives `state.legal()`, but may make each action only when it is read, before any move."""

    @abstractmethod
    def tell_ending(self, state: State) -> list[str]:
        """Words the rule that has ended a game, if it is over and several could have."""

    @abstractmethod
    def tell_openly(self, state: State, events: Sequence[Event], names: Sequence[str]) -> list[str]:
        """Words the move that led here, if all can see it though no event tells them."""
