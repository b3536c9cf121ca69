"""A recorded game as a line of an exported file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any

import msgspec

from arena.engine.conditions import DEFAULT_MOVE_TIME, Book, Conditions, DrawRule, ResignRule
from arena.engine.driver import Forfeit, Termination, begin
from arena.engine.notes import Note
from arena.engine.registry import find_rules
from arena.engine.replay import Replay
from arena.errors import ArenaError, call
from arena.games.contract import OptionValue, State
from arena.games.luck import Luck


@dataclass(frozen=True)
class Move:
    seat: int
    action: str
    note: str | None = None
    value: float | None = None
    seconds: float | None = None
    output: str | None = None


@dataclass(frozen=True, kw_only=True)
class ExportRow:
    """One game of `export`. Its tuples go by seat, but for the deal, the moves and the forfeits."""

    id: int
    tournament: int
    game: str
    bots: tuple[str, ...]
    options: dict[str, OptionValue]
    deal: tuple[str, ...] | None = None
    moves: tuple[Move, ...] | None = None
    move_indexes: tuple[Annotated[int, msgspec.Meta(ge=0)], ...] | None = None
    """In place of the deal and the moves, where the installed rules cannot play it out."""
    unplayable: str | None = None
    places: tuple[int, ...]
    forfeits: tuple[Forfeit, ...]
    scores: tuple[float, ...] | None = None
    seconds: tuple[float, ...] | None = None
    rules_version: int | None = None
    move_time: float = DEFAULT_MOVE_TIME
    table_id: str = "0"
    deal_key: str = ""
    deal_number: int = 0
    seating: int = 0
    opening_moves: int = 0
    time_bank: float = 0.0
    counts: tuple[dict[str, float], ...] | None = None
    unmade_move: Move | None = None
    """What a bot noted as it ended the game by a forfeit or a resignation. It has no action."""
    termination: Termination | None = None
    """What ended the game, if neither its rules nor a forfeit did."""
    position: str | None = None
    """Where a book had it begin, if not at the usual start."""
    book_moves: int = 0
    openings: Book | None = None
    resign: ResignRule | None = None
    draw: DrawRule | None = None


_ONLY_IF_SET = "counts", "termination", "position", "book_moves", "openings", "resign", "draw"


def export_row(replay: Replay) -> ExportRow:
    """Spells a game out. Without its rules, it keeps its moves as indexes."""
    conditions = replay.conditions
    played_out: dict[str, Any]
    notes = {note.move: note for note in replay.notes}
    last = notes.get(len(replay.moves))
    try:
        moves = tuple(
            _move(step.seat, str(step.action), notes.get(number))
            for number, step in enumerate(replay.steps())
        )
        played_out = {"deal": tuple(replay.deal()), "moves": moves}
    except ArenaError as error:
        played_out = {"move_indexes": replay.moves, "unplayable": str(error)}
    return ExportRow(
        id=replay.id,
        tournament=replay.tournament,
        game=conditions.game,
        bots=replay.bots,
        options=dict(conditions.options),
        places=replay.places,
        forfeits=replay.forfeits,
        scores=replay.scores,
        seconds=replay.seconds,
        rules_version=conditions.rules_version,
        move_time=conditions.move_time,
        table_id=f"{replay.table_id:016x}",
        deal_key=replay.deal_key.hex(),
        deal_number=replay.deal_number,
        seating=replay.seating,
        opening_moves=conditions.opening_moves,
        time_bank=conditions.time_bank,
        counts=tuple(map(dict, replay.counts)) or None,
        unmade_move=_move(last.seat, "", last) if last else None,
        termination=replay.termination,
        position=replay.position or None,
        book_moves=replay.book_moves,
        openings=conditions.openings,
        resign=conditions.resign,
        draw=conditions.draw,
        **played_out,
    )


def _move(seat: int, action: str, note: Note | None) -> Move:
    if note is None:
        return Move(seat, action)
    return Move(seat, action, note.text or None, note.value, note.seconds, note.output or None)


def to_json(row: ExportRow) -> dict[str, Any]:
    """Gives the object that `arena export` writes."""
    fields: dict[str, Any] = msgspec.to_builtins(row)
    if not row.unplayable:
        del fields["move_indexes"], fields["unplayable"]
        fields["moves"] = tuple(map(_without_nulls, fields["moves"]))
    if unmade := fields.pop("unmade_move"):
        fields["unmade_move"] = _without_nulls(unmade)
    return {key: value for key, value in fields.items() if value or key not in _ONLY_IF_SET}


def _without_nulls(move: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in move.items() if value is not None}


def from_json(fields: Any) -> Replay:
    """Reads what `to_json` wrote. The keys after `forfeits` may be missing."""
    try:
        return _replay(msgspec.convert(fields, ExportRow, strict=False))
    except (msgspec.ValidationError, ValueError) as error:
        raise ArenaError(
            f"The replay is damaged ({error})", hint="write it again with " + call("export") + "."
        ) from error


def _replay(row: ExportRow) -> Replay:
    rules, players = find_rules(row.game), len(row.bots)
    if row.rules_version is not None:
        usual = Conditions.of(rules, rules.players[0])
        rules = replace(usual, rules_version=row.rules_version).rules()
    for values in row.places, row.scores or row.bots, row.seconds or row.bots:
        if len(values) != players:
            raise ValueError(f"{list(values)} is not one for each of {players} seats")
    if row.counts and len(row.counts) != players:
        raise ValueError(f"its counts are not one for each of {players} seats")
    if row.unmade_move and row.unmade_move.seat not in range(players):
        raise ValueError(f"no move has the seat {row.unmade_move.seat}")
    for forfeit in row.forfeits:
        if forfeit.seat not in range(players):
            raise ValueError(f"no forfeit has the seat {forfeit.seat}")
    conditions = Conditions.of(
        rules, players, row.options, row.move_time, row.opening_moves, row.time_bank
    )
    if row.position:  # a wrong one is the file's fault, and not the rules'
        begin(rules, Luck(b""), players, conditions.options, row.position)
    replay = Replay(
        id=row.id,
        tournament=row.tournament,
        conditions=replace(conditions, openings=row.openings, resign=row.resign, draw=row.draw),
        bots=row.bots,
        places=row.places,
        moves=row.move_indexes or (),
        forfeits=row.forfeits,
        deal_key=bytes.fromhex(row.deal_key)[:16],
        scores=row.scores or None,
        seconds=row.seconds or None,
        table_id=int(row.table_id, 16) % 2**64,
        deal_number=row.deal_number,
        seating=row.seating,
        notes=tuple(_notes([*(row.moves or ()), row.unmade_move])) if row.moves is not None else (),
        counts=row.counts or (),
        termination=row.termination,
        position=row.position or "",
        book_moves=row.book_moves,
    )
    if row.move_indexes is not None:
        return replay
    if row.deal is None or row.moves is None:
        raise ValueError("it lacks its deal or its moves")
    if sorted(row.deal) != sorted(rules.deck):
        raise ValueError(f"its deal is not the deck of {rules.name}")
    replay = replace(replay, given_deal=row.deal)
    return replace(replay, moves=tuple(_indexes(replay.start(), row.moves)))


def _notes(moves: Sequence[Move | None]) -> Iterator[Note]:
    for number, move in enumerate(moves):
        if move and (move.note or move.output or move.value is not None):
            text, output = move.note or "", move.output or ""
            yield Note(move.seat, number, text, move.value, move.seconds, output=output)


def _indexes(state: State, moves: Sequence[Move]) -> Iterator[int]:
    for number, move in enumerate(moves):
        legal = state.legal() if state.seat == move.seat else ()
        spellings = [str(action) for action in legal]
        if move.action not in spellings:
            raise ValueError(f"move {number}, {move.action!r}, is not legal")
        index = spellings.index(move.action)
        state.apply(legal[index])
        yield index
