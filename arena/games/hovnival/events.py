"""What happens in a game. `seat` is always the player who did it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from arena.games.contract import Event, PlaceEvent
from arena.games.hovnival.cards import NAMES, Cards, count_cards, spell
from arena.games.hovnival.v1 import hovnival_pb2 as pb

_PLACES = {1: "first", 2: "second", 3: "third", 4: "fourth"}


@dataclass(frozen=True)
class Chose(Event):
    """A player chose their face-up cards, which are empty for everyone else."""

    seat: int
    cards: Cards

    def seen_by(self, seat: int) -> Event:
        return self if seat == self.seat else replace(self, cards=())

    def encode(self) -> bytes:
        return pb.Event(seat=self.seat, chose=pb.Event.Chose(cards=self.cards)).SerializeToString()

    def tell(self, names: Sequence[str]) -> str:
        return f"{names[self.seat]} secretly chooses {spell(self.cards) or 'three cards'}."


@dataclass(frozen=True)
class Swapped(Event):
    """All have chosen, and a player laid out their face-up cards."""

    seat: int
    cards: Cards

    def encode(self) -> bytes:
        swapped = pb.Event.Swapped(cards=self.cards)
        return pb.Event(seat=self.seat, swapped=swapped).SerializeToString()

    def tell(self, names: Sequence[str]) -> str:
        return f"{names[self.seat]} lays {spell(self.cards)} face up."


@dataclass(frozen=True)
class Opens(Event):
    """The player is the one to open."""

    seat: int

    def encode(self) -> bytes:
        return pb.Event(seat=self.seat, opens=pb.Event.Opens()).SerializeToString()

    def tell(self, names: Sequence[str]) -> str:
        return f"{names[self.seat]} opens."


@dataclass(frozen=True)
class Played(Event):
    """A player put cards from the hand, or else from the face-up cards, on the pile."""

    seat: int
    rank: int
    count: int
    face_up: bool

    def encode(self) -> bytes:
        played = pb.Event.Played(rank=self.rank, count=self.count, face_up=self.face_up)
        return pb.Event(seat=self.seat, played=played).SerializeToString()

    def tell(self, names: Sequence[str]) -> str:
        source = "the face-up " if self.face_up else ""
        return f"{names[self.seat]} plays {source}{spell([self.rank] * self.count)}."


@dataclass(frozen=True)
class Flipped(Event):
    """A player turned a face-down card onto the pile. If it does not fit, PickedUp follows."""

    seat: int
    rank: int
    fits: bool

    def encode(self) -> bytes:
        flipped = pb.Event.Flipped(rank=self.rank, fits=self.fits)
        return pb.Event(seat=self.seat, flipped=flipped).SerializeToString()

    def tell(self, names: Sequence[str]) -> str:
        verdict = "fits" if self.fits else "does not fit"
        return f"{names[self.seat]} flips {NAMES[self.rank]}, which {verdict}."


@dataclass(frozen=True)
class Burnt(Event):
    """A player's 10, or four of a rank, burnt the whole pile of `count` cards."""

    seat: int
    count: int

    def encode(self) -> bytes:
        return pb.Event(seat=self.seat, burnt=pb.Event.Burnt(count=self.count)).SerializeToString()

    def tell(self, names: Sequence[str]) -> str:
        return f"{names[self.seat]} burns the pile of {count_cards(self.count)}."


@dataclass(frozen=True)
class Drew(Event):
    """A player drew from the stock. The cards are empty for everyone else."""

    seat: int
    count: int
    cards: Cards

    def seen_by(self, seat: int) -> Event:
        return self if seat == self.seat else replace(self, cards=())

    def encode(self) -> bytes:
        drew = pb.Event.Drew(count=self.count, cards=self.cards)
        return pb.Event(seat=self.seat, drew=drew).SerializeToString()

    def tell(self, names: Sequence[str]) -> str:
        return f"{names[self.seat]} draws {spell(self.cards) or count_cards(self.count)}."


@dataclass(frozen=True)
class PickedUp(Event):
    """A player took the whole pile of `count` cards."""

    seat: int
    count: int

    def encode(self) -> bytes:
        picked_up = pb.Event.PickedUp(count=self.count)
        return pb.Event(seat=self.seat, picked_up=picked_up).SerializeToString()

    def tell(self, names: Sequence[str]) -> str:
        return f"{names[self.seat]} picks up the pile of {count_cards(self.count)}."


@dataclass(frozen=True)
class WentOut(PlaceEvent):
    """A player has no cards left."""

    seat: int
    place: int

    def encode(self) -> bytes:
        went_out = pb.Event.WentOut(place=self.place)
        return pb.Event(seat=self.seat, went_out=went_out).SerializeToString()

    def tell(self, names: Sequence[str]) -> str:
        return f"{names[self.seat]} is out, in {_PLACES[self.place]} place."

    def _tell_without_place(self, names: Sequence[str]) -> str:
        return f"{names[self.seat]} has no cards left."


@dataclass(frozen=True)
class Stuck(PlaceEvent):
    """The game ended while the player still held cards: as the last, or `stopped` by max_turns."""

    seat: int
    place: int
    stopped: bool

    def encode(self) -> bytes:
        stuck = pb.Event.Stuck(place=self.place, stopped=self.stopped)
        return pb.Event(seat=self.seat, stuck=stuck).SerializeToString()

    def tell(self, names: Sequence[str]) -> str:
        if self.stopped:
            return f"{names[self.seat]} shares {_PLACES[self.place]} place at the turn limit."
        return f"{names[self.seat]} is left holding cards, and is the Hovnivál."

    def _tell_without_place(self, names: Sequence[str]) -> str:
        when = " at the turn limit" if self.stopped else ""
        return f"{names[self.seat]} is left holding cards{when}."


def decode_event(data: bytes) -> Event:
    event = pb.Event.FromString(data)
    seat = event.seat
    match event.WhichOneof("kind"):
        case "chose":
            return Chose(seat, tuple(event.chose.cards))
        case "swapped":
            return Swapped(seat, tuple(event.swapped.cards))
        case "opens":
            return Opens(seat)
        case "played":
            return Played(seat, event.played.rank, event.played.count, event.played.face_up)
        case "flipped":
            return Flipped(seat, event.flipped.rank, event.flipped.fits)
        case "burnt":
            return Burnt(seat, event.burnt.count)
        case "drew":
            return Drew(seat, event.drew.count, tuple(event.drew.cards))
        case "picked_up":
            return PickedUp(seat, event.picked_up.count)
        case "went_out":
            return WentOut(seat, event.went_out.place)
        case "stuck":
            return Stuck(seat, event.stuck.place, event.stuck.stopped)
    raise ValueError(f"{data!r} is no event of Hovnivál")
