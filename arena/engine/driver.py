"""Runs one game: holds its state, writes each seat's messages and applies forfeits. No I/O."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from math import isfinite
from random import Random
from typing import Generic, Literal, Self, TypeVar

from arena.engine import deals
from arena.engine.conditions import Conditions
from arena.engine.registry import overrides
from arena.games.contract import Action, AdaptedRules, Event, Options, Outcome, Rules, State
from arena.games.luck import Luck
from arena.games.notation import ENGINE_GAMES, NO_OPENING, Opening, Scoresheet
from arena.games.wire import Prefixes, bytes_field
from arena.v1 import bot_pb2

T = TypeVar("T")

_LONGEST_KEPT = 32  # thousands of long choices, with all their actions, would take gigabytes

EventFields = list[tuple[int, bytes]]
"""Each seat that learns of an event, with its version of it."""


class IdentityCache(dict[int, T], Generic[T]):
    """Values by an object's `id`, as hashing dataclasses would take a third of a move's time."""

    def __init__(self) -> None:
        self._objects: list[object] = []  # or their ids could be used again

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """Makes a pickled copy empty, as its ids would be of other objects there."""
        return type(self), ()

    def add(self, key: object, value: T) -> T:
        # In this order, no entry outlives its object, even if threads interrupt each other.
        if len(self._objects) >= 1 << 13:
            _held_until_cleared, self._objects = self._objects, []
            self.clear()
        self[id(key)] = value
        self._objects.append(key)
        return value


known_choices = IdentityCache[bytes]()
known_events: defaultdict[int, IdentityCache[EventFields]] = defaultdict(IdentityCache)
"""By table size."""
_known_actions = IdentityCache[bytes]()


def legal_fields(legal: Sequence[Action]) -> bytes:
    """Encodes legal actions that are not among `known_choices`."""
    try:
        fields = b"".join(map(_known_actions.__getitem__, map(id, legal)))
    except KeyError:
        fields = b"".join([_known_actions.add(each, _action_field(each)) for each in legal])
    worth_keeping = type(legal) is tuple and len(legal) <= _LONGEST_KEPT
    return known_choices.add(legal, fields) if worth_keeping else fields


def event_fields(event: Event, players: int) -> EventFields:
    """Encodes an event that is not among `known_events`."""
    return known_events[players].add(event, _event_fields(event, players))


@lru_cache(maxsize=1 << 12)
def _action_field(action: Action) -> bytes:
    return bytes_field(bot_pb2.Turn.LEGAL_FIELD_NUMBER, action.encode())


@lru_cache(maxsize=1 << 14)
def _event_fields(event: Event, players: int) -> EventFields:
    number = bot_pb2.Turn.EVENTS_FIELD_NUMBER
    whole = bytes_field(number, event.encode())
    return [
        (seat, whole if seen is event else bytes_field(number, seen.encode()))
        for seat in range(players)
        if (seen := event.seen_by(seat)) is not None
    ]


FaultKind = Literal["illegal", "error", "crash", "timeout", "limit", "walkover"]
Termination = Literal["resignation", "adjudication"]
"""What has ended a game early, through nobody's fault."""

RESIGN = -100
"""The protocol's answer in place of an index. A bot's slip is more likely to give -1."""
NO_RESIGNING = "only a game for two that is rated by places can be resigned"

_VIEW = Prefixes(bot_pb2.Turn.VIEW_FIELD_NUMBER)
_ID_TAG = bytes([bot_pb2.Turn.GAME_ID_FIELD_NUMBER << 3 | 1])
_SEED_TAG = bytes([bot_pb2.Turn.SEED_FIELD_NUMBER << 3 | 1])
_SEED_BYTES = 9


@dataclass(frozen=True)
class Fault:
    """What a bot did wrong."""

    kind: FaultKind
    detail: str


@dataclass(frozen=True)
class Forfeit:
    """A seat's loss by a fault."""

    seat: int
    move: int
    """The index of the move that the bot failed to make."""
    kind: FaultKind
    detail: str


class _Resignation(Action):
    def __str__(self) -> str:
        return "resign"


RESIGNATION: Action = _Resignation()
"""RESIGN, where an action is due."""


def can_resign(rules: Rules, players: int) -> bool:
    """Whether giving up costs a seat all that it could lose, and decides nothing among others."""
    return players == 2 and rules.rated_by == "places"


class EndlessGameError(Exception):
    """A game has reached its rules' `max_moves`."""


class Envelope:
    """Holds a game's events back while a choice is sealed."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._held: list[Event] = []

    def release(self, events: Sequence[Event]) -> Sequence[Event]:
        """Takes in a move's events, and gives those that the seats may now be told."""
        self._held += events
        if self._state.seat is not None and self._state.sealed():
            return ()
        released, self._held = self._held, []
        return released


def envelope_for(state: State) -> Envelope | None:
    """Makes one, unless the game seals nothing and so need not pay for it."""
    return Envelope(state) if overrides(state, State, "sealed") else None


def begin(rules: Rules, luck: Luck, players: int, options: Options, position: str) -> State:
    """Makes the state before the first move: the usual one, or an `Opening`'s position."""
    if not position:
        return rules.begin(luck, players, options)
    if not isinstance(rules, AdaptedRules):
        raise ValueError(f"{rules.name} cannot begin at a position")
    return rules.begin_at(position, luck, players, options)


class Game:
    """One deal at one seating."""

    def __init__(
        self,
        rules: Rules,
        players: int,
        options: Options,
        key: bytes,
        deal: Sequence[str] | None = None,
        opening_moves: int = 0,
        opening: Opening = NO_OPENING,
    ) -> None:
        """Begins a game. The key decides all luck and seeds, but `deal` may give the cards."""
        self.players = players
        self.key = key
        self._rules = rules
        self._setup = rules, players, options, key, deal, opening_moves, opening
        self._luck = Luck(key, deal or deals.shuffled(key, rules.deck))
        self.state = begin(rules, self._luck, players, options, opening.position)
        self.position = opening.position
        self.moves: list[int] = []
        """Each move as an index into the actions that were legal."""
        self.forfeits: list[Forfeit] = []
        self.seat = self.state.seat
        """The seat to ask next, or None once the game is over."""
        self.termination: Termination | None = None
        self._places = (1,) * players
        """They hold unless the game is played out."""
        self._list_legal: Callable[[], Sequence[Action]] = self.state.legal
        self._engines: tuple[int, ...] = ()
        self.scoresheet: Scoresheet | None = None
        """It is kept once an engine is seated."""
        self.legal: Sequence[Action] = () if self.seat is None else self._list_legal()
        self._headers = [_header(key, seat) for seat in range(players)]
        self._unsent_events = [b""] * players
        self._known_events = known_events[players]
        self._max_moves = rules.max_moves
        self._stand_in: Random | None = None
        self._envelope = envelope_for(self.state)
        self._forfeit_scores: dict[int, Sequence[float]] = {}
        for move in opening.moves:
            if move not in (spellings := list(map(str, self.legal))):
                break  # this deal's luck rules it out
            self._apply(spellings.index(move))
        self.book_moves = len(self.moves)
        while len(self.moves) < self.book_moves + opening_moves and self.seat is not None:
            self._apply(deals.opening_luck(key).roll(len(self.legal), len(self.moves)) - 1)

    @classmethod
    def under(
        cls,
        conditions: Conditions,
        key: bytes,
        deal: Sequence[str] | None = None,
        opening: Opening = NO_OPENING,
    ) -> Self:
        """Begins a game under those conditions."""
        table = conditions.players, conditions.options
        return cls(conditions.rules(), *table, key, deal, conditions.opening_moves, opening)

    @property
    def lucky(self) -> bool:
        """Whether cards or dice have had a part in it."""
        return bool(self._luck.deal) or self._luck._asked

    def seat_engine(self, seat: int) -> None:
        """Leaves the legal actions out of a seat's turns, as its engine knows the rules.

        Spelling them is most of what a ply of chess costs. `legal` then holds only until a move.
        """
        rules, options = self._rules, self._setup[2]
        if isinstance(rules, AdaptedRules) and rules.name in ENGINE_GAMES.values():
            self._engines += (seat,)
            self._list_legal = partial(rules.lazy_legal, self.state)
            if not self.scoresheet:
                view = rules.decode_view(self.state.encode_view(seat))
                self.scoresheet = rules.open_scoresheet(view, options)
                self.scoresheet.attach(self.state)

    def turn(self) -> bytes:
        """The serialized Turn for the seat to move. Each event goes into one Turn only."""
        seat = self.seat
        assert seat is not None
        view = self.state.encode_view(seat)
        unsent = self._unsent_events
        events, unsent[seat] = unsent[seat], b""
        legal = known_choices.get(id(self.legal)) or (
            b"" if seat in self._engines else legal_fields(self.legal)
        )
        return b"".join((self._headers[seat], _VIEW[len(view)], view, events, legal))

    def add_to_next_turn(self, seat: int, fields: bytes) -> None:
        """Lets a seat's next Turn carry further serialized fields."""
        self._unsent_events[seat] += fields

    def turns_from_the_start(self) -> list[bytes]:
        """Serializes every Turn of the seat to move so far, the due one last."""
        twin, turns = Game(*self._setup), []
        for index in self.moves[len(twin.moves) :]:
            if twin.seat == self.seat:
                turns.append(twin.turn())
            twin._apply(index)
        self.turn()  # its events are sent now
        return [*turns, twin.turn()]

    def play(self, index: int) -> None:
        """Makes the legal move with that index, or resigns for RESIGN."""
        if index != RESIGN:
            self._apply(index)
            if self._stand_in:
                self._move_for_forfeited(self._stand_in)
        elif can_resign(self._rules, self.players):
            self.stop("resignation", (1, 2) if self.seat else (2, 1))
        else:
            self.forfeit("illegal", f"The bot resigned, but {NO_RESIGNING}.")

    def stop(self, termination: Termination, places: tuple[int, ...]) -> None:
        """Ends the game before its rules do, with those places."""
        self.termination, self._places, self.seat = termination, places, None

    def forfeit(self, kind: FaultKind, detail: str) -> None:
        """Makes the seat to move lose. If others remain, it moves at random from now on."""
        assert self.seat is not None
        self.forfeits.append(Forfeit(self.seat, len(self.moves), kind, detail))
        if self._rules.rated_by == "scores":
            self._forfeit_scores[self.seat] = self._rules.forfeit_scores(self.state, self.seat)
        if self.players == 2:
            self.seat = None
            return
        self._stand_in = self._stand_in or Random(deals.stand_in_seed(self.key))
        self._move_for_forfeited(self._stand_in)

    def outcome(self) -> Outcome:
        """The result. Those who forfeited share the last place, and the rest close up."""
        played_out = self.state.seat is None
        outcome = self.state.outcome() if played_out else Outcome(self._places)
        if played_out and self._rules.rated_by == "scores":
            _require_scores(outcome, self.players)
        if not self.forfeits:
            return outcome
        standing = list(outcome.places)
        for forfeit in self.forfeits:
            standing[forfeit.seat] = self.players + 1
        places = tuple(1 + sum(other < own for other in standing) for own in standing)
        scores = outcome.scores
        for seat, imposed in self._forfeit_scores.items():
            # Where the others have played on, they keep what they got.
            scores = tuple(
                imposed[n] if n == seat else own for n, own in enumerate(scores or imposed)
            )
        return Outcome(places, scores)

    def ending(self, seat: int, outcome: Outcome) -> bytes:
        """The serialized Ending for a seat."""
        events = bot_pb2.Turn.FromString(self._unsent_events[seat]).events[:]
        seen = bot_pb2.Ending(view=self.state.encode_view(seat), events=events)
        forfeited = tuple([forfeit.seat for forfeit in self.forfeits])
        result = _result_fields(tuple(outcome.places), tuple(outcome.scores or ()), forfeited)
        return self._headers[seat][:-_SEED_BYTES] + seen.SerializeToString() + result

    def _apply(self, index: int) -> None:
        state, unsent = self.state, self._unsent_events
        moves = self.moves
        moves.append(index)
        events = state.apply(self.legal[index])
        for event in self._envelope.release(events) if self._envelope else events:
            fields = self._known_events.get(id(event)) or event_fields(event, self.players)
            for seat, field in fields:
                unsent[seat] += field
        self.seat = seat_to_move = state.seat
        self.legal = () if seat_to_move is None else self._list_legal()
        if seat_to_move is not None and (not self.legal or len(moves) >= self._max_moves):
            if self.legal:
                raise EndlessGameError(f"the game has not ended after {len(moves):,} moves")
            raise ValueError(f"seat {seat_to_move} is to move, but has no legal action")

    def _move_for_forfeited(self, rng: Random) -> None:
        forfeited = {forfeit.seat for forfeit in self.forfeits}
        while self.seat in forfeited:
            self._apply(rng.randrange(len(self.legal)))


def _header(key: bytes, seat: int) -> bytes:
    """Encodes a Turn's game_id, seat and seed. An Ending begins with the same first two."""
    game_id, seed = deals.seat_numbers(key, seat)
    return (
        _ID_TAG
        + game_id.to_bytes(8, "little")
        + _seat_field(seat)
        + _SEED_TAG
        + seed.to_bytes(8, "little")
    )


@cache
def _seat_field(seat: int) -> bytes:
    return bot_pb2.Turn(seat=seat).SerializeToString()


@lru_cache(maxsize=1 << 10)
def _result_fields(
    places: tuple[int, ...], scores: tuple[float, ...], forfeited: tuple[int, ...]
) -> bytes:
    return bot_pb2.Ending(places=places, scores=scores, forfeited=forfeited).SerializeToString()


def _require_scores(outcome: Outcome, players: int) -> None:
    if len(outcome.scores or ()) != players or not all(map(isfinite, outcome.scores or ())):
        raise ValueError(f"a game that is rated by scores needs one for each seat, not {outcome}")


def table_message(
    conditions: Conditions, table_id: int, params: Mapping[str, float | str] | None = None
) -> bot_pb2.Table:
    """What every request tells a bot about its table."""
    in_protobuf = overrides(conditions.rules(), Rules, "decode_view")
    encoding = bot_pb2.ENCODING_UNSPECIFIED if in_protobuf else bot_pb2.ENCODING_JSON
    table = bot_pb2.Table(
        id=table_id,
        game=conditions.game,
        players=conditions.players,
        move_time_ms=round(conditions.move_time * 1000),
        encoding=encoding,
        time_bank_ms=round(conditions.time_bank * 1000),
    )
    for name, setting in (params or {}).items():
        if isinstance(setting, str):
            table.text_params[name] = setting
        else:
            table.params[name] = setting
    for name, value in conditions.options.items():
        if isinstance(value, bool):
            table.options[name].flag = value
        elif isinstance(value, int):
            table.options[name].number = value
        else:
            table.options[name].text = value
    return table
