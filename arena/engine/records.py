"""What is kept of a played game: enough to rate it and to play it out again."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256

from arena.engine.driver import Forfeit, Termination
from arena.engine.notes import Counts, Note
from arena.games.wire import by_fields, varint


@dataclass(frozen=True, slots=True)
class GameRecord:
    """One played game. Its tuples go by seat."""

    bots: tuple[int, ...]
    """Indexes into the table's bots."""
    places: tuple[int, ...]
    scores: tuple[float, ...] | None
    turns: tuple[int, ...]
    seconds: tuple[float, ...]
    """Thinking time. The turns of one request share its time equally."""
    moves: bytes
    """As `pack_moves` wrote them."""
    forfeits: tuple[Forfeit, ...]
    key: bytes
    """It decides the luck and the seats' seeds."""
    lucky: bool = True
    """Whether cards or dice had a part in it. If not, the same moves make the same game."""
    notes: tuple[Note, ...] = ()
    """In the order of the moves."""
    counts: tuple[Counts, ...] = ()
    """Empty if no seat counted anything."""
    termination: Termination | None = None
    position: str = ""
    """Where a book had it begin, if not at the usual start."""
    book_moves: int = 0
    """How many of its first moves came from a book."""

    def fingerprint(self) -> bytes:
        """A hash that is the same for the same game at the same table. It is stored."""
        luck = self.key if self.lucky else b""
        return sha256(bytes(self.bots) + self.position.encode() + self.moves + luck).digest()[:16]

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return by_fields(self)

    def places_by_bot(self) -> list[int]:
        return [place for _, place in sorted(zip(self.bots, self.places, strict=True))]

    def scores_by_bot(self) -> list[float]:
        return [score for _, score in sorted(zip(self.bots, self.scores or (), strict=True))]


@dataclass(frozen=True, slots=True)
class DealRecord:
    """One deal, played at every seating."""

    number: int
    games: tuple[GameRecord, ...]

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return by_fields(self)


@dataclass(frozen=True, slots=True)
class SavedGame:
    """A game as far as it was played, to go on with later."""

    place: tuple[int, int]
    """Its deal's number and its seating."""
    record: GameRecord
    """It has no places if the game is not over."""
    banks: tuple[float, ...] = ()
    """What is left in each seat's time bank."""


def pack_moves(indexes: Sequence[int]) -> bytes:
    """Indexes into the legal actions as protobuf varints, so nearly always a byte each."""
    if max(indexes, default=0) < 128:
        return bytes(indexes)
    return b"".join(map(varint, indexes))


def unpack_moves(packed: bytes) -> tuple[int, ...]:
    indexes, value, shift = [], 0, 0
    for byte in packed:
        value |= (byte & 127) << shift
        shift += 7
        if byte < 128:
            indexes.append(value)
            value = shift = 0
    return tuple(indexes)
