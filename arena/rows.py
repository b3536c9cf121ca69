"""What the methods return. A row's attributes are the keys of its command's JSON and CSV.

A key may be added after the others, but never removed.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal, TypeVar

from arena.engine.conditions import Conditions, spell_rule
from arena.engine.driver import FaultKind
from arena.formats.traits import Kind
from arena.ratings.cut import Side
from arena.ratings.group import Bound, Estimate
from arena.standings.leaderboard import Leaderboard
from arena.standings.notices import Verdict, caveats
from arena.store.bots import Change
from arena.store.tournaments import Status

Row = TypeVar("Row")
Cell = str | int | float | bool | None


class Standings(list[Row]):
    """Rows, with the leaderboards that they come from. Only `notices` is public."""

    def __init__(self, rows: Iterable[Row], boards: Sequence[Leaderboard]) -> None:
        super().__init__(rows)
        self.boards = boards

    @property
    def notices(self) -> list[str]:
        """What may make the standings unfair or misleading."""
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
    reference: bool = False
    disqualified: bool = False
    network: bool = False
    """Whether it has been granted the network."""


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
class _Standing:
    game: str
    players: int
    rank: int | None
    """None, like the figures below, for an entrant whose games are none or do not count."""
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
class _MeanScore:
    """In a game that is rated by scores, these stand in place of `elo`, `low` and `high`."""

    mean_score: float | None
    mean_score_low: float | None
    mean_score_high: float | None


@dataclass(frozen=True)
class _Prospects(_MeanScore):
    rank_low: int | None
    """The best rank that the bot may truly hold."""
    rank_high: int | None
    chance_first: float | None
    opening_moves: int
    time_bank: float
    provisional: bool
    """Whether a ladder has yet to give it enough games."""
    reference: bool
    """Whether it is the organiser's own, which has figures but no rank."""
    disqualified: bool


@dataclass(frozen=True)
class _Effort:
    seconds_per_move: float | None
    retries: int | None


@dataclass(frozen=True, kw_only=True)
class _BookAndAdjudication:
    openings: str | None = None
    """The name of the book."""
    resign: str | None = None
    """This and the next are spelled as their flags take them."""
    draw: str | None = None


def book_and_adjudication(conditions: Conditions) -> dict[str, Any]:
    """Gives a row's fields for the book and for adjudication."""
    rules = {"resign": spell_rule(conditions.resign), "draw": spell_rule(conditions.draw)}
    return {"openings": conditions.openings.name if conditions.openings else None, **rules}


# A dataclass takes its last base's fields first, which keeps the order of the CSV's columns.
@dataclass(frozen=True)
class RatingRow(_BookAndAdjudication, _Prospects, _Standing):
    """A bot's standing under one set of conditions."""


@dataclass(frozen=True)
class _Reached:
    side: Side | None
    """Of the cut, in a tournament that settles its top."""
    round: int | None
    """The last that it reached in a knockout, from 1. The champion's is one beyond the final."""


@dataclass(frozen=True)
class ResultRow(_BookAndAdjudication, _Reached, _Prospects, _Effort, _Standing, _OfTournament):
    """A bot's standing in one tournament."""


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
    mean_score: float | None
    expected: float | None
    """The score that their Elos predict. None if either has no Elo, or only a bound."""
    surprise: Literal["better", "worse"] | None
    """Set if the score clearly differs from that."""


@dataclass(frozen=True)
class SeatRow(_OfEntrant):
    """A bot's games from one seat."""

    seat: int
    games: int
    score: float | None
    mean_score: float | None


@dataclass(frozen=True)
class FaultRow(_OfEntrant):
    """A bot's forfeits of one kind."""

    kind: FaultKind
    games: int
    example: int


@dataclass(frozen=True)
class CountRow(_OfEntrant):
    """The sum of what a bot counted under one name, beside its strength."""

    count: str
    total: float
    per_game: float
    games: int
    elo: float | None
    score: float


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
    opening_moves: int
    time_bank: float
    distinct_games: int
    settle: int | None
    verdict: Verdict | None
    openings: str | None = None
    resign: str | None = None
    draw: str | None = None


@dataclass(frozen=True)
class DuelRow(_OfTournament):
    """The verdict of a duel, and how much stronger the new bot seems."""

    game: str
    new: str
    old: str
    verdict: Literal["stronger", "no_gain", "undecided"]
    elo: float | None
    low: float | None
    high: float | None
    deals: int
    games: int
    llr: float
    new_forfeits: int
    old_forfeits: int
    lost_games: tuple[int, ...]
    """The games of a few deals that the new bot lost from both seats."""
    mean_score: float | None
    """The new bot's lead in points, in place of `elo` in a game that is rated by scores."""
    mean_score_low: float | None
    mean_score_high: float | None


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
    ended_by: str = "rules"
    """Or "forfeit", "resignation" or "adjudication"."""


def rounded(number: float | None, decimals: int) -> float | None:
    return None if number is None else round(number, decimals)


def figures(estimate: Estimate | None, scored: bool) -> dict[str, Any]:
    """Puts an estimate under the keys of Elo or of mean scores, and None under the others."""
    elo, score = ["elo", "low", "high"], ["mean_score", "mean_score_low", "mean_score_high"]
    found = [estimate.value, estimate.low, estimate.high] if estimate else []
    keys = zip(score if scored else elo, found, strict=False)
    return dict.fromkeys(elo + score) | {key: round(x, 6 if scored else 1) for key, x in keys}


def cells_of(row: Any) -> dict[str, Cell]:
    """Flattens a row for a table: a tuple becomes text, and a mapping a column for each key."""
    cells: dict[str, Cell] = {}
    for column in fields(row):
        value = getattr(row, column.name)
        if "prefix" in column.metadata:
            cells |= {column.metadata["prefix"] + key: each for key, each in value.items()}
        elif isinstance(value, tuple):
            cells[column.name] = column.metadata.get("separator", " ").join(map(str, value))
        else:
            cells[column.name] = value
    return cells
