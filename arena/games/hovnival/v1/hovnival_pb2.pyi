from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Phase(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    PHASE_UNSPECIFIED: _ClassVar[Phase]
    PHASE_SWAP: _ClassVar[Phase]
    PHASE_OPENING: _ClassVar[Phase]
    PHASE_PLAY: _ClassVar[Phase]
    PHASE_OVER: _ClassVar[Phase]
PHASE_UNSPECIFIED: Phase
PHASE_SWAP: Phase
PHASE_OPENING: Phase
PHASE_PLAY: Phase
PHASE_OVER: Phase

class View(_message.Message):
    __slots__ = ("seat", "to_move", "phase", "stock_size", "burnt", "turns", "hand", "pile", "players", "hidden")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    TO_MOVE_FIELD_NUMBER: _ClassVar[int]
    PHASE_FIELD_NUMBER: _ClassVar[int]
    STOCK_SIZE_FIELD_NUMBER: _ClassVar[int]
    BURNT_FIELD_NUMBER: _ClassVar[int]
    TURNS_FIELD_NUMBER: _ClassVar[int]
    HAND_FIELD_NUMBER: _ClassVar[int]
    PILE_FIELD_NUMBER: _ClassVar[int]
    PLAYERS_FIELD_NUMBER: _ClassVar[int]
    HIDDEN_FIELD_NUMBER: _ClassVar[int]
    seat: int
    to_move: int
    phase: Phase
    stock_size: int
    burnt: _containers.RepeatedScalarFieldContainer[int]
    turns: int
    hand: _containers.RepeatedScalarFieldContainer[int]
    pile: _containers.RepeatedScalarFieldContainer[int]
    players: _containers.RepeatedCompositeFieldContainer[Player]
    hidden: Hidden
    def __init__(self, seat: _Optional[int] = ..., to_move: _Optional[int] = ..., phase: _Optional[_Union[Phase, str]] = ..., stock_size: _Optional[int] = ..., burnt: _Optional[_Iterable[int]] = ..., turns: _Optional[int] = ..., hand: _Optional[_Iterable[int]] = ..., pile: _Optional[_Iterable[int]] = ..., players: _Optional[_Iterable[_Union[Player, _Mapping]]] = ..., hidden: _Optional[_Union[Hidden, _Mapping]] = ...) -> None: ...

class Player(_message.Message):
    __slots__ = ("hand_size", "face_down_count", "place", "face_up", "known")
    HAND_SIZE_FIELD_NUMBER: _ClassVar[int]
    FACE_DOWN_COUNT_FIELD_NUMBER: _ClassVar[int]
    PLACE_FIELD_NUMBER: _ClassVar[int]
    FACE_UP_FIELD_NUMBER: _ClassVar[int]
    KNOWN_FIELD_NUMBER: _ClassVar[int]
    hand_size: int
    face_down_count: int
    place: int
    face_up: _containers.RepeatedScalarFieldContainer[int]
    known: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, hand_size: _Optional[int] = ..., face_down_count: _Optional[int] = ..., place: _Optional[int] = ..., face_up: _Optional[_Iterable[int]] = ..., known: _Optional[_Iterable[int]] = ...) -> None: ...

class Hidden(_message.Message):
    __slots__ = ("hands", "face_down", "stock")
    class Cards(_message.Message):
        __slots__ = ("cards",)
        CARDS_FIELD_NUMBER: _ClassVar[int]
        cards: _containers.RepeatedScalarFieldContainer[int]
        def __init__(self, cards: _Optional[_Iterable[int]] = ...) -> None: ...
    HANDS_FIELD_NUMBER: _ClassVar[int]
    FACE_DOWN_FIELD_NUMBER: _ClassVar[int]
    STOCK_FIELD_NUMBER: _ClassVar[int]
    hands: _containers.RepeatedCompositeFieldContainer[Hidden.Cards]
    face_down: _containers.RepeatedCompositeFieldContainer[Hidden.Cards]
    stock: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, hands: _Optional[_Iterable[_Union[Hidden.Cards, _Mapping]]] = ..., face_down: _Optional[_Iterable[_Union[Hidden.Cards, _Mapping]]] = ..., stock: _Optional[_Iterable[int]] = ...) -> None: ...

class Action(_message.Message):
    __slots__ = ("face_up", "play", "pickup", "flip")
    class FaceUp(_message.Message):
        __slots__ = ("cards",)
        CARDS_FIELD_NUMBER: _ClassVar[int]
        cards: _containers.RepeatedScalarFieldContainer[int]
        def __init__(self, cards: _Optional[_Iterable[int]] = ...) -> None: ...
    class Play(_message.Message):
        __slots__ = ("rank", "count")
        RANK_FIELD_NUMBER: _ClassVar[int]
        COUNT_FIELD_NUMBER: _ClassVar[int]
        rank: int
        count: int
        def __init__(self, rank: _Optional[int] = ..., count: _Optional[int] = ...) -> None: ...
    class Pickup(_message.Message):
        __slots__ = ()
        def __init__(self) -> None: ...
    class Flip(_message.Message):
        __slots__ = ()
        def __init__(self) -> None: ...
    FACE_UP_FIELD_NUMBER: _ClassVar[int]
    PLAY_FIELD_NUMBER: _ClassVar[int]
    PICKUP_FIELD_NUMBER: _ClassVar[int]
    FLIP_FIELD_NUMBER: _ClassVar[int]
    face_up: Action.FaceUp
    play: Action.Play
    pickup: Action.Pickup
    flip: Action.Flip
    def __init__(self, face_up: _Optional[_Union[Action.FaceUp, _Mapping]] = ..., play: _Optional[_Union[Action.Play, _Mapping]] = ..., pickup: _Optional[_Union[Action.Pickup, _Mapping]] = ..., flip: _Optional[_Union[Action.Flip, _Mapping]] = ...) -> None: ...

class Event(_message.Message):
    __slots__ = ("seat", "chose", "swapped", "opens", "played", "flipped", "burnt", "drew", "picked_up", "went_out", "stuck")
    class Chose(_message.Message):
        __slots__ = ("cards",)
        CARDS_FIELD_NUMBER: _ClassVar[int]
        cards: _containers.RepeatedScalarFieldContainer[int]
        def __init__(self, cards: _Optional[_Iterable[int]] = ...) -> None: ...
    class Swapped(_message.Message):
        __slots__ = ("cards",)
        CARDS_FIELD_NUMBER: _ClassVar[int]
        cards: _containers.RepeatedScalarFieldContainer[int]
        def __init__(self, cards: _Optional[_Iterable[int]] = ...) -> None: ...
    class Opens(_message.Message):
        __slots__ = ()
        def __init__(self) -> None: ...
    class Played(_message.Message):
        __slots__ = ("rank", "count", "face_up")
        RANK_FIELD_NUMBER: _ClassVar[int]
        COUNT_FIELD_NUMBER: _ClassVar[int]
        FACE_UP_FIELD_NUMBER: _ClassVar[int]
        rank: int
        count: int
        face_up: bool
        def __init__(self, rank: _Optional[int] = ..., count: _Optional[int] = ..., face_up: bool = ...) -> None: ...
    class Flipped(_message.Message):
        __slots__ = ("rank", "fits")
        RANK_FIELD_NUMBER: _ClassVar[int]
        FITS_FIELD_NUMBER: _ClassVar[int]
        rank: int
        fits: bool
        def __init__(self, rank: _Optional[int] = ..., fits: bool = ...) -> None: ...
    class Burnt(_message.Message):
        __slots__ = ("count",)
        COUNT_FIELD_NUMBER: _ClassVar[int]
        count: int
        def __init__(self, count: _Optional[int] = ...) -> None: ...
    class Drew(_message.Message):
        __slots__ = ("count", "cards")
        COUNT_FIELD_NUMBER: _ClassVar[int]
        CARDS_FIELD_NUMBER: _ClassVar[int]
        count: int
        cards: _containers.RepeatedScalarFieldContainer[int]
        def __init__(self, count: _Optional[int] = ..., cards: _Optional[_Iterable[int]] = ...) -> None: ...
    class PickedUp(_message.Message):
        __slots__ = ("count",)
        COUNT_FIELD_NUMBER: _ClassVar[int]
        count: int
        def __init__(self, count: _Optional[int] = ...) -> None: ...
    class WentOut(_message.Message):
        __slots__ = ("place",)
        PLACE_FIELD_NUMBER: _ClassVar[int]
        place: int
        def __init__(self, place: _Optional[int] = ...) -> None: ...
    class Stuck(_message.Message):
        __slots__ = ("place", "stopped")
        PLACE_FIELD_NUMBER: _ClassVar[int]
        STOPPED_FIELD_NUMBER: _ClassVar[int]
        place: int
        stopped: bool
        def __init__(self, place: _Optional[int] = ..., stopped: bool = ...) -> None: ...
    SEAT_FIELD_NUMBER: _ClassVar[int]
    CHOSE_FIELD_NUMBER: _ClassVar[int]
    SWAPPED_FIELD_NUMBER: _ClassVar[int]
    OPENS_FIELD_NUMBER: _ClassVar[int]
    PLAYED_FIELD_NUMBER: _ClassVar[int]
    FLIPPED_FIELD_NUMBER: _ClassVar[int]
    BURNT_FIELD_NUMBER: _ClassVar[int]
    DREW_FIELD_NUMBER: _ClassVar[int]
    PICKED_UP_FIELD_NUMBER: _ClassVar[int]
    WENT_OUT_FIELD_NUMBER: _ClassVar[int]
    STUCK_FIELD_NUMBER: _ClassVar[int]
    seat: int
    chose: Event.Chose
    swapped: Event.Swapped
    opens: Event.Opens
    played: Event.Played
    flipped: Event.Flipped
    burnt: Event.Burnt
    drew: Event.Drew
    picked_up: Event.PickedUp
    went_out: Event.WentOut
    stuck: Event.Stuck
    def __init__(self, seat: _Optional[int] = ..., chose: _Optional[_Union[Event.Chose, _Mapping]] = ..., swapped: _Optional[_Union[Event.Swapped, _Mapping]] = ..., opens: _Optional[_Union[Event.Opens, _Mapping]] = ..., played: _Optional[_Union[Event.Played, _Mapping]] = ..., flipped: _Optional[_Union[Event.Flipped, _Mapping]] = ..., burnt: _Optional[_Union[Event.Burnt, _Mapping]] = ..., drew: _Optional[_Union[Event.Drew, _Mapping]] = ..., picked_up: _Optional[_Union[Event.PickedUp, _Mapping]] = ..., went_out: _Optional[_Union[Event.WentOut, _Mapping]] = ..., stuck: _Optional[_Union[Event.Stuck, _Mapping]] = ...) -> None: ...
