"""What a bot is sent: the actions, the events and the view."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from arena.games import Action, Event, View

from kuhn_poker import kuhn_pb2 as pb

HIDDEN = "?"


@dataclass(frozen=True)
class Move(Action):
    word: str

    def encode(self) -> bytes:
        return pb.Action(word=self.word).SerializeToString()

    def __str__(self) -> str:
        return self.word


@dataclass(frozen=True)
class Moved(Event):
    """A player acted. Only they, and a replay, know with which card."""

    seat: int
    card: str
    word: str

    def seen_by(self, seat: int) -> Event:
        return self if seat == self.seat else replace(self, card=HIDDEN)

    def encode(self) -> bytes:
        return pb.Event(seat=self.seat, card=self.card, moved=self.word).SerializeToString()

    def tell(self, names: Sequence[str]) -> str:
        holding = "" if self.card == HIDDEN else f" with the {self.card}"
        return f"{names[self.seat]} {self.word}s{holding}."


@dataclass(frozen=True)
class Showed(Event):
    """A player showed their card to all."""

    seat: int
    card: str

    def encode(self) -> bytes:
        return pb.Event(seat=self.seat, card=self.card, showed=True).SerializeToString()

    def tell(self, names: Sequence[str]) -> str:
        return f"{names[self.seat]} shows the {self.card}."


@dataclass(frozen=True)
class Table(View):
    cards: tuple[str, ...]
    """Seat 0's, seat 1's, and the one set aside."""
    betting: tuple[str, ...]

    def describe(self, names: Sequence[str]) -> str:
        hands = [f"{name}: {self.cards[seat]}" for seat, name in enumerate(names)]
        return "\n".join([*hands, f"Betting: {', '.join(self.betting) or 'none yet'}"])


def decode_action(data: bytes) -> Move:
    return Move(pb.Action.FromString(data).word)


def decode_event(data: bytes) -> Moved | Showed:
    event = pb.Event.FromString(data)
    if event.WhichOneof("kind") == "moved":
        return Moved(event.seat, event.card, event.moved)
    return Showed(event.seat, event.card)


def decode_view(data: bytes) -> Table:
    view = pb.View.FromString(data)
    return Table(tuple(view.cards), tuple(view.betting))
