"""Python has words where cobweb.proto has enums: "fly" is CARD_FLY, and None is unspecified."""

from typing import Any, Literal

from google.protobuf.descriptor import EnumDescriptor

from arena.games.cobweb.v1 import cobweb_pb2 as pb

Facing = Literal["left", "right"]
Source = Literal["hand", "web"]
Phase = Literal["place", "claim", "answer", "take", "over"]


class Words:
    """Translates one enum, in both directions."""

    def __init__(self, enum: EnumDescriptor) -> None:
        words = [value.name.partition("_")[2].lower() for value in enum.values[1:]]
        self.word: dict[int, Any] = dict(enumerate([None, *words]))
        self.number: dict[str | None, Any] = {word: number for number, word in self.word.items()}


CARD, FACING, SOURCE, PHASE = (
    Words(pb.DESCRIPTOR.enum_types_by_name[name]) for name in ("Card", "Facing", "Source", "Phase")
)
