from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Encoding(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ENCODING_UNSPECIFIED: _ClassVar[Encoding]
    ENCODING_JSON: _ClassVar[Encoding]
ENCODING_UNSPECIFIED: Encoding
ENCODING_JSON: Encoding

class HelloRequest(_message.Message):
    __slots__ = ("protocol_version",)
    PROTOCOL_VERSION_FIELD_NUMBER: _ClassVar[int]
    protocol_version: int
    def __init__(self, protocol_version: _Optional[int] = ...) -> None: ...

class HelloResponse(_message.Message):
    __slots__ = ("protocol_version", "games", "players", "games_at_once", "params", "concurrent", "many_tables")
    PROTOCOL_VERSION_FIELD_NUMBER: _ClassVar[int]
    GAMES_FIELD_NUMBER: _ClassVar[int]
    PLAYERS_FIELD_NUMBER: _ClassVar[int]
    GAMES_AT_ONCE_FIELD_NUMBER: _ClassVar[int]
    PARAMS_FIELD_NUMBER: _ClassVar[int]
    CONCURRENT_FIELD_NUMBER: _ClassVar[int]
    MANY_TABLES_FIELD_NUMBER: _ClassVar[int]
    protocol_version: int
    games: _containers.RepeatedScalarFieldContainer[str]
    players: _containers.RepeatedScalarFieldContainer[int]
    games_at_once: int
    params: _containers.RepeatedCompositeFieldContainer[Param]
    concurrent: bool
    many_tables: bool
    def __init__(self, protocol_version: _Optional[int] = ..., games: _Optional[_Iterable[str]] = ..., players: _Optional[_Iterable[int]] = ..., games_at_once: _Optional[int] = ..., params: _Optional[_Iterable[_Union[Param, _Mapping]]] = ..., concurrent: bool = ..., many_tables: bool = ...) -> None: ...

class Param(_message.Message):
    __slots__ = ("name", "value", "low", "high", "whole", "text", "hidden")
    NAME_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    LOW_FIELD_NUMBER: _ClassVar[int]
    HIGH_FIELD_NUMBER: _ClassVar[int]
    WHOLE_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    HIDDEN_FIELD_NUMBER: _ClassVar[int]
    name: str
    value: float
    low: float
    high: float
    whole: bool
    text: str
    hidden: bool
    def __init__(self, name: _Optional[str] = ..., value: _Optional[float] = ..., low: _Optional[float] = ..., high: _Optional[float] = ..., whole: bool = ..., text: _Optional[str] = ..., hidden: bool = ...) -> None: ...

class PlayRequest(_message.Message):
    __slots__ = ("sequence", "table", "turns", "endings")
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    TABLE_FIELD_NUMBER: _ClassVar[int]
    TURNS_FIELD_NUMBER: _ClassVar[int]
    ENDINGS_FIELD_NUMBER: _ClassVar[int]
    sequence: int
    table: Table
    turns: _containers.RepeatedCompositeFieldContainer[Turn]
    endings: _containers.RepeatedCompositeFieldContainer[Ending]
    def __init__(self, sequence: _Optional[int] = ..., table: _Optional[_Union[Table, _Mapping]] = ..., turns: _Optional[_Iterable[_Union[Turn, _Mapping]]] = ..., endings: _Optional[_Iterable[_Union[Ending, _Mapping]]] = ...) -> None: ...

class PlayResponse(_message.Message):
    __slots__ = ("sequence", "actions", "problems", "notes")
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    ACTIONS_FIELD_NUMBER: _ClassVar[int]
    PROBLEMS_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    sequence: int
    actions: _containers.RepeatedScalarFieldContainer[int]
    problems: _containers.RepeatedCompositeFieldContainer[Problem]
    notes: _containers.RepeatedCompositeFieldContainer[Note]
    def __init__(self, sequence: _Optional[int] = ..., actions: _Optional[_Iterable[int]] = ..., problems: _Optional[_Iterable[_Union[Problem, _Mapping]]] = ..., notes: _Optional[_Iterable[_Union[Note, _Mapping]]] = ...) -> None: ...

class Table(_message.Message):
    __slots__ = ("id", "game", "players", "options", "move_time_ms", "encoding", "params", "time_bank_ms", "text_params")
    class OptionsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: OptionValue
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[OptionValue, _Mapping]] = ...) -> None: ...
    class ParamsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    class TextParamsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    ID_FIELD_NUMBER: _ClassVar[int]
    GAME_FIELD_NUMBER: _ClassVar[int]
    PLAYERS_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    MOVE_TIME_MS_FIELD_NUMBER: _ClassVar[int]
    ENCODING_FIELD_NUMBER: _ClassVar[int]
    PARAMS_FIELD_NUMBER: _ClassVar[int]
    TIME_BANK_MS_FIELD_NUMBER: _ClassVar[int]
    TEXT_PARAMS_FIELD_NUMBER: _ClassVar[int]
    id: int
    game: str
    players: int
    options: _containers.MessageMap[str, OptionValue]
    move_time_ms: int
    encoding: Encoding
    params: _containers.ScalarMap[str, float]
    time_bank_ms: int
    text_params: _containers.ScalarMap[str, str]
    def __init__(self, id: _Optional[int] = ..., game: _Optional[str] = ..., players: _Optional[int] = ..., options: _Optional[_Mapping[str, OptionValue]] = ..., move_time_ms: _Optional[int] = ..., encoding: _Optional[_Union[Encoding, str]] = ..., params: _Optional[_Mapping[str, float]] = ..., time_bank_ms: _Optional[int] = ..., text_params: _Optional[_Mapping[str, str]] = ...) -> None: ...

class OptionValue(_message.Message):
    __slots__ = ("flag", "number", "text")
    FLAG_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    flag: bool
    number: int
    text: str
    def __init__(self, flag: bool = ..., number: _Optional[int] = ..., text: _Optional[str] = ...) -> None: ...

class Turn(_message.Message):
    __slots__ = ("game_id", "seat", "seed", "view", "events", "legal", "bank_ms", "table")
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    VIEW_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    LEGAL_FIELD_NUMBER: _ClassVar[int]
    BANK_MS_FIELD_NUMBER: _ClassVar[int]
    TABLE_FIELD_NUMBER: _ClassVar[int]
    game_id: int
    seat: int
    seed: int
    view: bytes
    events: _containers.RepeatedScalarFieldContainer[bytes]
    legal: _containers.RepeatedScalarFieldContainer[bytes]
    bank_ms: int
    table: Table
    def __init__(self, game_id: _Optional[int] = ..., seat: _Optional[int] = ..., seed: _Optional[int] = ..., view: _Optional[bytes] = ..., events: _Optional[_Iterable[bytes]] = ..., legal: _Optional[_Iterable[bytes]] = ..., bank_ms: _Optional[int] = ..., table: _Optional[_Union[Table, _Mapping]] = ...) -> None: ...

class Ending(_message.Message):
    __slots__ = ("game_id", "seat", "view", "events", "places", "scores", "forfeited")
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    VIEW_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    PLACES_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    FORFEITED_FIELD_NUMBER: _ClassVar[int]
    game_id: int
    seat: int
    view: bytes
    events: _containers.RepeatedScalarFieldContainer[bytes]
    places: _containers.RepeatedScalarFieldContainer[int]
    scores: _containers.RepeatedScalarFieldContainer[float]
    forfeited: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, game_id: _Optional[int] = ..., seat: _Optional[int] = ..., view: _Optional[bytes] = ..., events: _Optional[_Iterable[bytes]] = ..., places: _Optional[_Iterable[int]] = ..., scores: _Optional[_Iterable[float]] = ..., forfeited: _Optional[_Iterable[int]] = ...) -> None: ...

class Note(_message.Message):
    __slots__ = ("turn", "text", "value", "counts")
    class CountsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    TURN_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    COUNTS_FIELD_NUMBER: _ClassVar[int]
    turn: int
    text: str
    value: float
    counts: _containers.ScalarMap[str, float]
    def __init__(self, turn: _Optional[int] = ..., text: _Optional[str] = ..., value: _Optional[float] = ..., counts: _Optional[_Mapping[str, float]] = ...) -> None: ...

class Problem(_message.Message):
    __slots__ = ("turn", "text", "illegal", "late", "unavailable")
    TURN_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    ILLEGAL_FIELD_NUMBER: _ClassVar[int]
    LATE_FIELD_NUMBER: _ClassVar[int]
    UNAVAILABLE_FIELD_NUMBER: _ClassVar[int]
    turn: int
    text: str
    illegal: bool
    late: bool
    unavailable: bool
    def __init__(self, turn: _Optional[int] = ..., text: _Optional[str] = ..., illegal: bool = ..., late: bool = ..., unavailable: bool = ...) -> None: ...
