from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Card(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    CARD_UNSPECIFIED: _ClassVar[Card]
    CARD_SHIELDBUG: _ClassVar[Card]
    CARD_FLY: _ClassVar[Card]
    CARD_GRASSHOPPER: _ClassVar[Card]
    CARD_CATERPILLAR: _ClassVar[Card]

class Facing(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    FACING_UNSPECIFIED: _ClassVar[Facing]
    FACING_LEFT: _ClassVar[Facing]
    FACING_RIGHT: _ClassVar[Facing]

class Source(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SOURCE_UNSPECIFIED: _ClassVar[Source]
    SOURCE_HAND: _ClassVar[Source]
    SOURCE_WEB: _ClassVar[Source]

class Phase(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    PHASE_UNSPECIFIED: _ClassVar[Phase]
    PHASE_PLACE: _ClassVar[Phase]
    PHASE_CLAIM: _ClassVar[Phase]
    PHASE_ANSWER: _ClassVar[Phase]
    PHASE_TAKE: _ClassVar[Phase]
    PHASE_OVER: _ClassVar[Phase]
CARD_UNSPECIFIED: Card
CARD_SHIELDBUG: Card
CARD_FLY: Card
CARD_GRASSHOPPER: Card
CARD_CATERPILLAR: Card
FACING_UNSPECIFIED: Facing
FACING_LEFT: Facing
FACING_RIGHT: Facing
SOURCE_UNSPECIFIED: Source
SOURCE_HAND: Source
SOURCE_WEB: Source
PHASE_UNSPECIFIED: Phase
PHASE_PLACE: Phase
PHASE_CLAIM: Phase
PHASE_ANSWER: Phase
PHASE_TAKE: Phase
PHASE_OVER: Phase

class View(_message.Message):
    __slots__ = ("seat", "to_move", "phase", "hunter", "slot", "facing", "barred", "drawn", "claim", "web", "deck_size", "catches", "deck")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    TO_MOVE_FIELD_NUMBER: _ClassVar[int]
    PHASE_FIELD_NUMBER: _ClassVar[int]
    HUNTER_FIELD_NUMBER: _ClassVar[int]
    SLOT_FIELD_NUMBER: _ClassVar[int]
    FACING_FIELD_NUMBER: _ClassVar[int]
    BARRED_FIELD_NUMBER: _ClassVar[int]
    DRAWN_FIELD_NUMBER: _ClassVar[int]
    CLAIM_FIELD_NUMBER: _ClassVar[int]
    WEB_FIELD_NUMBER: _ClassVar[int]
    DECK_SIZE_FIELD_NUMBER: _ClassVar[int]
    CATCHES_FIELD_NUMBER: _ClassVar[int]
    DECK_FIELD_NUMBER: _ClassVar[int]
    seat: int
    to_move: int
    phase: Phase
    hunter: int
    slot: int
    facing: Facing
    barred: int
    drawn: Card
    claim: Card
    web: _containers.RepeatedScalarFieldContainer[Card]
    deck_size: int
    catches: _containers.RepeatedCompositeFieldContainer[Catch]
    deck: _containers.RepeatedScalarFieldContainer[Card]
    def __init__(self, seat: _Optional[int] = ..., to_move: _Optional[int] = ..., phase: _Optional[_Union[Phase, str]] = ..., hunter: _Optional[int] = ..., slot: _Optional[int] = ..., facing: _Optional[_Union[Facing, str]] = ..., barred: _Optional[int] = ..., drawn: _Optional[_Union[Card, str]] = ..., claim: _Optional[_Union[Card, str]] = ..., web: _Optional[_Iterable[_Union[Card, str]]] = ..., deck_size: _Optional[int] = ..., catches: _Optional[_Iterable[_Union[Catch, _Mapping]]] = ..., deck: _Optional[_Iterable[_Union[Card, str]]] = ...) -> None: ...

class Catch(_message.Message):
    __slots__ = ("shown", "unseen_count", "unseen")
    SHOWN_FIELD_NUMBER: _ClassVar[int]
    UNSEEN_COUNT_FIELD_NUMBER: _ClassVar[int]
    UNSEEN_FIELD_NUMBER: _ClassVar[int]
    shown: _containers.RepeatedScalarFieldContainer[Card]
    unseen_count: int
    unseen: _containers.RepeatedScalarFieldContainer[Card]
    def __init__(self, shown: _Optional[_Iterable[_Union[Card, str]]] = ..., unseen_count: _Optional[int] = ..., unseen: _Optional[_Iterable[_Union[Card, str]]] = ...) -> None: ...

class Action(_message.Message):
    __slots__ = ("place", "claim", "accept", "object", "take")
    class Place(_message.Message):
        __slots__ = ("slot", "facing")
        SLOT_FIELD_NUMBER: _ClassVar[int]
        FACING_FIELD_NUMBER: _ClassVar[int]
        slot: int
        facing: Facing
        def __init__(self, slot: _Optional[int] = ..., facing: _Optional[_Union[Facing, str]] = ...) -> None: ...
    class Claim(_message.Message):
        __slots__ = ("bug",)
        BUG_FIELD_NUMBER: _ClassVar[int]
        bug: Card
        def __init__(self, bug: _Optional[_Union[Card, str]] = ...) -> None: ...
    class Accept(_message.Message):
        __slots__ = ()
        def __init__(self) -> None: ...
    class Object(_message.Message):
        __slots__ = ()
        def __init__(self) -> None: ...
    class Take(_message.Message):
        __slots__ = ("source",)
        SOURCE_FIELD_NUMBER: _ClassVar[int]
        source: Source
        def __init__(self, source: _Optional[_Union[Source, str]] = ...) -> None: ...
    PLACE_FIELD_NUMBER: _ClassVar[int]
    CLAIM_FIELD_NUMBER: _ClassVar[int]
    ACCEPT_FIELD_NUMBER: _ClassVar[int]
    OBJECT_FIELD_NUMBER: _ClassVar[int]
    TAKE_FIELD_NUMBER: _ClassVar[int]
    place: Action.Place
    claim: Action.Claim
    accept: Action.Accept
    object: Action.Object
    take: Action.Take
    def __init__(self, place: _Optional[_Union[Action.Place, _Mapping]] = ..., claim: _Optional[_Union[Action.Claim, _Mapping]] = ..., accept: _Optional[_Union[Action.Accept, _Mapping]] = ..., object: _Optional[_Union[Action.Object, _Mapping]] = ..., take: _Optional[_Union[Action.Take, _Mapping]] = ...) -> None: ...

class Event(_message.Message):
    __slots__ = ("seat", "placed", "drew", "claimed", "answered", "showed", "caught", "refilled", "scored")
    class Placed(_message.Message):
        __slots__ = ("slot", "facing")
        SLOT_FIELD_NUMBER: _ClassVar[int]
        FACING_FIELD_NUMBER: _ClassVar[int]
        slot: int
        facing: Facing
        def __init__(self, slot: _Optional[int] = ..., facing: _Optional[_Union[Facing, str]] = ...) -> None: ...
    class Drew(_message.Message):
        __slots__ = ("card",)
        CARD_FIELD_NUMBER: _ClassVar[int]
        card: Card
        def __init__(self, card: _Optional[_Union[Card, str]] = ...) -> None: ...
    class Claimed(_message.Message):
        __slots__ = ("bug",)
        BUG_FIELD_NUMBER: _ClassVar[int]
        bug: Card
        def __init__(self, bug: _Optional[_Union[Card, str]] = ...) -> None: ...
    class Answered(_message.Message):
        __slots__ = ("objects",)
        OBJECTS_FIELD_NUMBER: _ClassVar[int]
        objects: bool
        def __init__(self, objects: bool = ...) -> None: ...
    class Showed(_message.Message):
        __slots__ = ("card", "bluff")
        CARD_FIELD_NUMBER: _ClassVar[int]
        BLUFF_FIELD_NUMBER: _ClassVar[int]
        card: Card
        bluff: bool
        def __init__(self, card: _Optional[_Union[Card, str]] = ..., bluff: bool = ...) -> None: ...
    class Caught(_message.Message):
        __slots__ = ("card", "source", "unseen")
        CARD_FIELD_NUMBER: _ClassVar[int]
        SOURCE_FIELD_NUMBER: _ClassVar[int]
        UNSEEN_FIELD_NUMBER: _ClassVar[int]
        card: Card
        source: Source
        unseen: bool
        def __init__(self, card: _Optional[_Union[Card, str]] = ..., source: _Optional[_Union[Source, str]] = ..., unseen: bool = ...) -> None: ...
    class Refilled(_message.Message):
        __slots__ = ("slot", "card")
        SLOT_FIELD_NUMBER: _ClassVar[int]
        CARD_FIELD_NUMBER: _ClassVar[int]
        slot: int
        card: Card
        def __init__(self, slot: _Optional[int] = ..., card: _Optional[_Union[Card, str]] = ...) -> None: ...
    class Scored(_message.Message):
        __slots__ = ("cards", "score")
        CARDS_FIELD_NUMBER: _ClassVar[int]
        SCORE_FIELD_NUMBER: _ClassVar[int]
        cards: _containers.RepeatedScalarFieldContainer[Card]
        score: int
        def __init__(self, cards: _Optional[_Iterable[_Union[Card, str]]] = ..., score: _Optional[int] = ...) -> None: ...
    SEAT_FIELD_NUMBER: _ClassVar[int]
    PLACED_FIELD_NUMBER: _ClassVar[int]
    DREW_FIELD_NUMBER: _ClassVar[int]
    CLAIMED_FIELD_NUMBER: _ClassVar[int]
    ANSWERED_FIELD_NUMBER: _ClassVar[int]
    SHOWED_FIELD_NUMBER: _ClassVar[int]
    CAUGHT_FIELD_NUMBER: _ClassVar[int]
    REFILLED_FIELD_NUMBER: _ClassVar[int]
    SCORED_FIELD_NUMBER: _ClassVar[int]
    seat: int
    placed: Event.Placed
    drew: Event.Drew
    claimed: Event.Claimed
    answered: Event.Answered
    showed: Event.Showed
    caught: Event.Caught
    refilled: Event.Refilled
    scored: Event.Scored
    def __init__(self, seat: _Optional[int] = ..., placed: _Optional[_Union[Event.Placed, _Mapping]] = ..., drew: _Optional[_Union[Event.Drew, _Mapping]] = ..., claimed: _Optional[_Union[Event.Claimed, _Mapping]] = ..., answered: _Optional[_Union[Event.Answered, _Mapping]] = ..., showed: _Optional[_Union[Event.Showed, _Mapping]] = ..., caught: _Optional[_Union[Event.Caught, _Mapping]] = ..., refilled: _Optional[_Union[Event.Refilled, _Mapping]] = ..., scored: _Optional[_Union[Event.Scored, _Mapping]] = ...) -> None: ...
