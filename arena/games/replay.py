"""A recorded game that can be played out again, and its form in an exported file."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Self, get_args

from arena.errors import ArenaError
from arena.games import deals
from arena.games.conditions import DEFAULT_MOVE_TIME, Conditions
from arena.games.contract import Action, Event, State
from arena.games.driver import FaultKind, Forfeit
from arena.games.registry import find_rules


@dataclass(frozen=True)
class Step:
    """One move and what came of it."""

    seat: int
    action: Action
    events: Sequence[Event]
    state: State
    """After the move. It is the same object in every step, so read it before taking the next."""


@dataclass(frozen=True)
class Replay:
    """`bots`, `places`, `scores` and `seconds` go by seat."""

    id: int
    tournament: int
    conditions: Conditions
    bots: tuple[str, ...]
    places: tuple[int, ...]
    moves: tuple[int, ...]
    """Indexes into the legal actions."""
    forfeits: tuple[Forfeit, ...]
    deal_key: bytes
    """It decides each seat's seed, and the cards unless `given_deal` does."""
    scores: tuple[float, ...] | None = None
    seconds: tuple[float, ...] | None = None
    table_id: int = 0
    """As the bots were told it."""
    deal_number: int = 0
    seating: int = 0
    given_deal: tuple[str, ...] | None = None

    def deal(self) -> Sequence[str]:
        """The whole deck. Like all below, it raises ArenaError if the rules are not installed."""
        return self.given_deal or deals.shuffled(self.deal_key, self.conditions.rules().deck)

    def start(self) -> State:
        conditions = self.conditions
        return conditions.rules().start(self.deal(), conditions.players, conditions.options)

    def steps(self) -> Iterator[Step]:
        state = self.start()
        for number, index in enumerate(self.moves):
            if (seat := state.seat) is None or index >= len(legal := state.legal()):
                raise ArenaError(
                    f"Move {number} of game {self.id} does not fit the installed rules of "
                    f"{self.conditions.game}; use the release that it was played with."
                )
            yield Step(seat, legal[index], state.apply(legal[index]), state)

    def to_json(self) -> dict[str, Any]:
        """One line of `arena export`. Without its rules, a game keeps its moves as indexes."""
        conditions = self.conditions
        played_out: dict[str, Any]
        try:
            moves = [{"seat": step.seat, "action": str(step.action)} for step in self.steps()]
            played_out = {"deal": list(self.deal()), "moves": moves}
        except ArenaError as error:
            played_out = {"deal": None, "moves": None, "move_indexes": list(self.moves)}
            played_out["unplayable"] = str(error)
        return {
            "id": self.id,
            "tournament": self.tournament,
            "game": conditions.game,
            "bots": list(self.bots),
            "options": dict(conditions.options),
            **played_out,
            "places": list(self.places),
            "forfeits": [asdict(forfeit) for forfeit in self.forfeits],
            "scores": self.scores and list(self.scores),
            "seconds": self.seconds and list(self.seconds),
            "rules_version": conditions.rules_version,
            "move_time": conditions.move_time,
            "table_id": f"{self.table_id:016x}",
            "deal_key": self.deal_key.hex(),
            "deal_number": self.deal_number,
            "seating": self.seating,
        }

    @classmethod
    def from_json(cls, fields: Any) -> Self:
        """Reads what `to_json` wrote. The keys after `forfeits` may be missing."""
        if not isinstance(fields, dict):
            raise ArenaError("A replay must be a JSON object; write one with `arena export`.")
        try:
            return cls._read(fields)
        except KeyError as error:
            problem = f"lacks the key {error}"
        except (TypeError, ValueError, AttributeError, OverflowError) as error:
            problem = f"holds a wrong value ({error})"
        raise ArenaError(f"The replay {problem}; write it again with `arena export`.")

    @classmethod
    def _read(cls, fields: Mapping[str, Any]) -> Self:
        rules = find_rules(fields["game"])
        bots = tuple(map(str, fields["bots"]))
        version = int(fields.get("rules_version", rules.version))
        replace(Conditions.of(rules, rules.players[0]), rules_version=version).rules()
        move_time = float(fields.get("move_time", DEFAULT_MOVE_TIME))
        replay = cls(
            id=int(fields["id"]),
            tournament=int(fields["tournament"]),
            conditions=Conditions.of(rules, len(bots), fields["options"], move_time),
            bots=bots,
            places=tuple(int(place) for place in _by_seat(fields["places"], bots)),
            moves=tuple(map(int, fields.get("move_indexes", ()))),
            forfeits=tuple(_forfeit(each, len(bots)) for each in fields["forfeits"]),
            deal_key=bytes.fromhex(fields.get("deal_key", ""))[:16],
            scores=_numbers(fields.get("scores"), bots),
            seconds=_numbers(fields.get("seconds"), bots),
            table_id=int(fields.get("table_id", "0"), 16) % 2**64,
            deal_number=int(fields.get("deal_number", 0)),
            seating=int(fields.get("seating", 0)),
        )
        if "move_indexes" in fields:
            return replay
        if sorted(fields["deal"]) != sorted(rules.deck):
            raise ValueError(f"its deal is not the deck of {rules.name}")
        replay = replace(replay, given_deal=tuple(fields["deal"]))
        return replace(replay, moves=tuple(_indexes(replay.start(), fields["moves"])))


def _indexes(state: State, moves: Sequence[Mapping[str, Any]]) -> Iterator[int]:
    for number, move in enumerate(moves):
        legal = () if state.seat is None or state.seat != move["seat"] else state.legal()
        spellings = [str(action) for action in legal]
        if move["action"] not in spellings:
            raise ValueError(f"move {number}, {move['action']!r}, is not legal")
        index = spellings.index(move["action"])
        state.apply(legal[index])
        yield index


def _by_seat(values: Sequence[Any], bots: Sequence[str]) -> Sequence[Any]:
    if len(values) != len(bots):
        raise ValueError(f"{values} is not one for each of {len(bots)} seats")
    return values


def _numbers(values: Sequence[Any] | None, bots: Sequence[str]) -> tuple[float, ...] | None:
    return tuple(map(float, _by_seat(values, bots))) if values else None


def _forfeit(fields: Mapping[str, Any], players: int) -> Forfeit:
    if fields["seat"] not in range(players) or fields["kind"] not in get_args(FaultKind):
        raise ValueError(f"no forfeit has the seat {fields['seat']} and kind {fields['kind']}")
    return Forfeit(int(fields["seat"]), int(fields["move"]), fields["kind"], str(fields["detail"]))
