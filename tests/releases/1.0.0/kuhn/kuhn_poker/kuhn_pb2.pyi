from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Optional as _Optional

DESCRIPTOR: _descriptor.FileDescriptor

class Action(_message.Message):
    __slots__ = ("word",)
    WORD_FIELD_NUMBER: _ClassVar[int]
    word: str
    def __init__(self, word: _Optional[str] = ...) -> None: ...

class Event(_message.Message):
    __slots__ = ("seat", "card", "moved", "showed")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    CARD_FIELD_NUMBER: _ClassVar[int]
    MOVED_FIELD_NUMBER: _ClassVar[int]
    SHOWED_FIELD_NUMBER: _ClassVar[int]
    seat: int
    card: str
    moved: str
    showed: bool
    def __init__(self, seat: _Optional[int] = ..., card: _Optional[str] = ..., moved: _Optional[str] = ..., showed: bool = ...) -> None: ...

class View(_message.Message):
    __slots__ = ("cards", "betting")
    CARDS_FIELD_NUMBER: _ClassVar[int]
    BETTING_FIELD_NUMBER: _ClassVar[int]
    cards: _containers.RepeatedScalarFieldContainer[str]
    betting: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, cards: _Optional[_Iterable[str]] = ..., betting: _Optional[_Iterable[str]] = ...) -> None: ...
