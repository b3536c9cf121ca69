"""What the methods return. A row's attributes are the keys of its command's JSON and CSV.

A key may be added after the others, but never removed.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeVar

from arena.engine.driver import FaultKind
from arena.ratings.fit import Bound
from arena.standings.leaderboard import Leaderboard
from arena.standings.notices import caveats
from arena.store.bots import Change
from arena.store.tournaments import Kind, Status

Row = TypeVar("Row")


class Standings(list[Row]):
    """Rows, with the leaderboards that they come from. Only `notices` is public."""

    def __init__(self, rows: Iterable[Row], boards: Sequence[Leaderboard]) -> None:
        super().__init__(rows)
        self.boards = boards

    @property
    def notices(self) -> list[str]:
        """What may have let a bot know more than the rules show it."""
        return [caveat for board in self.boards for caveat in caveats(board)]


@dataclass(frozen=True)
class BotRow:
    """One version of a bot."""

    bot: str
    name: str
    version: int | None
    """None for a house bot that is not stored yet."""
    latest: bool
    house: bool
    retired: bool
    games: tuple[str, ...]
    players: tuple[int, ...]
    author: str | None
    address: str | None
    submitted_at: str | None


@dataclass(frozen=True)
class SubmitRow:
    """What became of one entry."""

    path: str
    name: str | None
    status: Change | Literal["refused"]
    bot: str | None = None
    version: int | None = None
    remark: str | None = None
    fault: FaultKind | None = None
    """What the check found, also in a bot that was entered by force."""
    detail: str | None = None


@dataclass(frozen=True)
class CheckRow:
    """A bot's trial games of one kind and size. A bot that played none has one row."""

    bot: str
    game: str | None
    players: int | None
    games: int
    moves: int
    start_seconds: float | None
    typical_seconds: float | None
    worst_seconds: float | None
    move_time: float | None
    fault: FaultKind | None
    detail: str | None
    repeatable: bool | None
    sandboxed: bool
    fails_only_in_sandbox: bool | None
    can_play: bool
    remark: str | None


@dataclass(frozen=True)
class _OfTournament:
    tournament: int


@dataclass(frozen=True)
class RatingRow:
    """A bot's standing under one set of conditions."""

    game: str
    players: int
    rank: int | None
    """None, like the figures below, for an entrant that has no game yet."""
    bot: str
    version: int | None
    author: str | None
    house: bool
    score: float | None
    elo: float | None
    low: float | None
    high: float | None
    bound: Bound | None
    games: int
    forfeits: int
    stronger_than_next: float | None
    group: int | None
    rules_version: int
    options: str
    move_time: float


@dataclass(frozen=True)
class ResultRow(RatingRow, _OfTournament):
    """A bot's standing in one tournament."""

    seconds_per_move: float | None
    retries: int | None


@dataclass(frozen=True)
class _OfEntrant(_OfTournament):
    game: str
    bot: str
    version: int | None


@dataclass(frozen=True)
class CrosstableRow(_OfEntrant):
    """A bot's games against one opponent."""

    opponent: str
    opponent_version: int | None
    games: int
    score: float


@dataclass(frozen=True)
class SeatRow(_OfEntrant):
    """A bot's games from one seat."""

    seat: int
    games: int
    score: float | None


@dataclass(frozen=True)
class FaultRow(_OfEntrant):
    """A bot's forfeits of one kind."""

    kind: FaultKind
    games: int
    example: int


@dataclass(frozen=True)
class TournamentRow(_OfTournament):
    """One tournament or duel."""

    kind: Kind
    status: Status
    game: str
    players: int
    options: str
    move_time: float
    deals: int
    tables: int
    games: int
    sandboxed: bool
    started_at: str
    finished_at: str | None
    fresh_deals: bool


@dataclass(frozen=True)
class DuelRow(_OfTournament):
    """The verdict of a duel, and how much stronger the new bot seems."""

    game: str
    new: str
    old: str
    verdict: Literal["stronger", "no_gain", "undecided"]
    elo: float
    low: float
    high: float
    deals: int
    games: int
    llr: float
    new_forfeits: int
    old_forfeits: int
    lost_games: tuple[int, ...]
    """The games of a few deals that the new bot lost from both seats."""


@dataclass(frozen=True)
class GameRow:
    """One game. `bots` and `places` go by seat."""

    id: int
    tournament: int
    game: str
    players: int
    deal_number: int
    seating: int
    bots: tuple[str, ...]
    places: tuple[int, ...]
    moves: int
    faults: tuple[str, ...] = field(metadata={"separator": ", "})


def rounded(number: float | None, decimals: int) -> float | None:
    return None if number is None else round(number, decimals)
