"""The moves."""

from dataclasses import dataclass

from arena.games.contract import Action
from arena.games.hovnival.cards import Cards, spell
from arena.games.hovnival.v1 import hovnival_pb2 as pb


@dataclass(frozen=True)
class FaceUp(Action):
    """Chooses the three cards that lie face up, in ascending order."""

    cards: Cards

    def encode(self) -> bytes:
        return pb.Action(face_up=pb.Action.FaceUp(cards=self.cards)).SerializeToString()

    def __str__(self) -> str:
        return f"faceup {spell(self.cards)}"


@dataclass(frozen=True)
class Play(Action):
    """Plays cards of one rank from the hand or, once that is empty, from the face-up cards."""

    rank: int
    count: int = 1

    def encode(self) -> bytes:
        return pb.Action(play=pb.Action.Play(rank=self.rank, count=self.count)).SerializeToString()

    def __str__(self) -> str:
        return f"play {spell([self.rank] * self.count)}"


@dataclass(frozen=True)
class Pickup(Action):
    """Takes the whole pile."""

    def encode(self) -> bytes:
        return pb.Action(pickup=pb.Action.Pickup()).SerializeToString()

    def __str__(self) -> str:
        return "pickup"


@dataclass(frozen=True)
class Flip(Action):
    """Turns over the next face-down card."""

    def encode(self) -> bytes:
        return pb.Action(flip=pb.Action.Flip()).SerializeToString()

    def __str__(self) -> str:
        return "flip"


def decode_action(data: bytes) -> Action:
    action = pb.Action.FromString(data)
    match action.WhichOneof("kind"):
        case "face_up":
            return FaceUp(tuple(action.face_up.cards))
        case "play":
            return Play(action.play.rank, action.play.count)
        case "pickup":
            return Pickup()
        case "flip":
            return Flip()
    raise ValueError(f"{data!r} is no action of Hovnivál")
