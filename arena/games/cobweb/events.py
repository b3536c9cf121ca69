"""What happens in a hunt. `seat` is always the player who did it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from arena.games.cobweb.cards import Cards, spell
from arena.games.cobweb.enums import CARD, FACING, SOURCE, Facing, Source
from arena.games.cobweb.v1 import cobweb_pb2 as pb
from arena.games.contract import Event


@dataclass(frozen=True)
class Placed(Event):
    """The hunter placed the spider."""

    seat: int
    slot: int
    facing: Facing

    def encode(self) -> bytes:
        placed = pb.Event.Placed(slot=self.slot, facing=FACING.number[self.facing])
        return pb.Event(seat=self.seat, placed=placed).SerializeToString()

    def tell(self, names: Sequence[str]) -> str:
        looking = f", looking {self.facing}" if len(names) > 2 else ""
        return f"{names[self.seat]} puts the spider beside slot {self.slot}{looking}."


@dataclass(frozen=True)
class Drew(Event):
    """The hunter drew a card, which is None for everyone else."""

    seat: int
    card: str | None

    def seen_by(self, seat: int) -> Event:
        return self if seat == self.seat else replace(self, card=None)

    def encode(self) -> bytes:
        drew = pb.Event.Drew(card=CARD.number[self.card])
        return pb.Event(seat=self.seat, drew=drew).SerializeToString()

    def tell(self, names: Sequence[str]) -> str:
        return f"{names[self.seat]} draws a {self.card or 'card'}."


@dataclass(frozen=True)
class Claimed(Event):
    """The hunter named a bug."""

    seat: int
    bug: str

    def encode(self) -> bytes:
        claimed = pb.Event.Claimed(bug=CARD.number[self.bug])
        return pb.Event(seat=self.seat, claimed=claimed).SerializeToString()

    def tell(self, names: Sequence[str]) -> str:
        return f"{names[self.seat]} claims a {self.bug}."


@dataclass(frozen=True)
class Answered(Event):
    """A player objected to the claim, or accepted it."""

    seat: int
    objects: bool

    def encode(self) -> bytes:
        answered = pb.Event.Answered(objects=self.objects)
        return pb.Event(seat=self.seat, answered=answered).SerializeToString()

    def tell(self, names: Sequence[str]) -> str:
        return f"{names[self.seat]} {'objects' if self.objects else 'accepts'}."


@dataclass(frozen=True)
class Showed(Event):
    """The hunter had to show the drawn card."""

    seat: int
    card: str
    bluff: bool

    def encode(self) -> bytes:
        showed = pb.Event.Showed(card=CARD.number[self.card], bluff=self.bluff)
        return pb.Event(seat=self.seat, showed=showed).SerializeToString()

    def tell(self, names: Sequence[str]) -> str:
        verdict = "it was a bluff" if self.bluff else "the claim was true"
        return f"{names[self.seat]} shows the {self.card}: {verdict}."


@dataclass(frozen=True)
class Caught(Event):
    """A player caught a card. If that was unseen, the card is None for everyone else."""

    seat: int
    card: str | None
    source: Source
    unseen: bool

    def seen_by(self, seat: int) -> Event:
        return replace(self, card=None) if self.unseen and seat != self.seat else self

    def encode(self) -> bytes:
        caught = pb.Event.Caught(
            card=CARD.number[self.card], source=SOURCE.number[self.source], unseen=self.unseen
        )
        return pb.Event(seat=self.seat, caught=caught).SerializeToString()

    def tell(self, names: Sequence[str]) -> str:
        if self.source == "web":
            return f"{names[self.seat]} catches the {self.card} from the web."
        unseen = ", unseen" if self.unseen else ""
        return f"{names[self.seat]} catches the drawn {self.card or 'card'}{unseen}."


@dataclass(frozen=True)
class Refilled(Event):
    """The hunter's drawn card filled the slot of a caught web card."""

    seat: int
    slot: int
    card: str

    def encode(self) -> bytes:
        refilled = pb.Event.Refilled(slot=self.slot, card=CARD.number[self.card])
        return pb.Event(seat=self.seat, refilled=refilled).SerializeToString()

    def tell(self, names: Sequence[str]) -> str:
        return f"{names[self.seat]} lays the drawn {self.card} in slot {self.slot}."


@dataclass(frozen=True)
class Scored(Event):
    """The game is over, and a player laid their whole catch open."""

    seat: int
    cards: Cards
    score: int

    def encode(self) -> bytes:
        scored = pb.Event.Scored(cards=[CARD.number[card] for card in self.cards], score=self.score)
        return pb.Event(seat=self.seat, scored=scored).SerializeToString()

    def tell(self, names: Sequence[str]) -> str:
        return f"{names[self.seat]} scores {self.score} with {spell(self.cards)}."


def decode_event(data: bytes) -> Event:
    event = pb.Event.FromString(data)
    seat = event.seat
    match event.WhichOneof("kind"):
        case "placed":
            return Placed(seat, event.placed.slot, FACING.word[event.placed.facing])
        case "drew":
            return Drew(seat, CARD.word[event.drew.card])
        case "claimed":
            return Claimed(seat, CARD.word[event.claimed.bug])
        case "answered":
            return Answered(seat, event.answered.objects)
        case "showed":
            return Showed(seat, CARD.word[event.showed.card], event.showed.bluff)
        case "caught":
            caught = event.caught
            return Caught(seat, CARD.word[caught.card], SOURCE.word[caught.source], caught.unseen)
        case "refilled":
            return Refilled(seat, event.refilled.slot, CARD.word[event.refilled.card])
        case "scored":
            cards = tuple(CARD.word[card] for card in event.scored.cards)
            return Scored(seat, cards, event.scored.score)
    raise ValueError(f"{data!r} is no event of On The Cobweb")
