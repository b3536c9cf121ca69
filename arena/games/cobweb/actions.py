"""The moves."""

from dataclasses import dataclass

from arena.games.cobweb.enums import CARD, FACING, SOURCE, Facing, Source
from arena.games.cobweb.v1 import cobweb_pb2 as pb
from arena.games.contract import Action


@dataclass(frozen=True)
class Place(Action):
    """Puts the spider beside a slot. The others will answer in the direction that it faces."""

    slot: int
    facing: Facing = "left"

    def encode(self) -> bytes:
        place = pb.Action.Place(slot=self.slot, facing=FACING.number[self.facing])
        return pb.Action(place=place).SerializeToString()

    def __str__(self) -> str:
        return f"place {self.slot} {self.facing}"


@dataclass(frozen=True)
class Claim(Action):
    """Names a bug, truthfully or not."""

    bug: str

    def encode(self) -> bytes:
        return pb.Action(claim=pb.Action.Claim(bug=CARD.number[self.bug])).SerializeToString()

    def __str__(self) -> str:
        return f"claim {self.bug}"


@dataclass(frozen=True)
class Accept(Action):
    """Lets the claim pass."""

    def encode(self) -> bytes:
        return pb.Action(accept=pb.Action.Accept()).SerializeToString()

    def __str__(self) -> str:
        return "accept"


@dataclass(frozen=True)
class Object(Action):
    """Challenges the claim."""

    def encode(self) -> bytes:
        return pb.Action(object=pb.Action.Object()).SerializeToString()

    def __str__(self) -> str:
        return "object"


@dataclass(frozen=True)
class Take(Action):
    """After exposing a bluff, catches the drawn card ("hand") or the one beside the spider."""

    source: Source

    def encode(self) -> bytes:
        return pb.Action(take=pb.Action.Take(source=SOURCE.number[self.source])).SerializeToString()

    def __str__(self) -> str:
        return f"take {self.source}"


def decode_action(data: bytes) -> Action:
    action = pb.Action.FromString(data)
    match action.WhichOneof("kind"):
        case "place":
            return Place(action.place.slot, FACING.word[action.place.facing])
        case "claim":
            return Claim(CARD.word[action.claim.bug])
        case "accept":
            return Accept()
        case "object":
            return Object()
        case "take":
            return Take(SOURCE.word[action.take.source])
    raise ValueError(f"{data!r} is no action of On The Cobweb")
