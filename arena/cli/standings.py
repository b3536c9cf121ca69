"""Prints leaderboards, for `tournament`, `results` and `ratings`."""

import math
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from arena.cli.formats import Cell, Columns, Format, emit, rounded, spell_options
from arena.cli.terminal import counted, duration, percent, show, show_table, tell
from arena.errors import ArenaError
from arena.ratings.fit import MEAN_ELO, Rating
from arena.store.bots import Version, versions_named
from arena.store.database import Store
from arena.store.remarks import caveats, close_call, describe
from arena.store.running import status_of
from arena.store.standings import Leaderboard, Standing, faults_in, leaderboard
from arena.store.tournaments import Tournament, entrants_of


@dataclass(frozen=True)
class Row:
    board: Leaderboard
    version: Version
    standing: Standing | None
    """None for an entrant that has no game yet."""


def _standing(attribute: str, decimals: int | None = None) -> Callable[[Row], Cell]:
    def value_of(row: Row) -> Cell:
        value = attrgetter(attribute)(row.standing) if row.standing else None
        return value if decimals is None else rounded(value, decimals)

    return value_of


RATING_COLUMNS: Columns[Row] = {
    "game": lambda row: row.board.conditions.game,
    "players": lambda row: row.board.conditions.players,
    "rank": _standing("rank"),
    "bot": lambda row: row.version.name,
    "version": lambda row: row.version.number,
    "author": lambda row: row.version.author,
    "house": lambda row: row.version.house,
    "score": _standing("tally.score", 4),
    "elo": _standing("rating.elo", 1),
    "low": _standing("rating.low", 1),
    "high": _standing("rating.high", 1),
    "bound": _standing("rating.bound"),
    "games": lambda row: row.standing.tally.games if row.standing else 0,
    "forfeits": lambda row: row.standing.tally.forfeits if row.standing else 0,
    "stronger_than_next": _standing("stronger_than_next", 4),
    "group": _standing("group"),
    "rules_version": lambda row: row.board.conditions.rules_version,
    "options": lambda row: spell_options(row.board.conditions.options),
    "move_time": lambda row: row.board.conditions.move_time,
}
RESULT_COLUMNS: Columns[Row] = {
    "tournament": lambda row: row.board.tournaments[0].id,
    **RATING_COLUMNS,
    "seconds_per_move": _standing("tally.seconds_a_move", 7),
    "retries": _standing("tally.retries"),
}


def rows_of(boards: Sequence[Leaderboard], unplayed: bool) -> list[Row]:
    rows = []
    for board in boards:
        rows += [Row(board, standing.version, standing) for standing in board.standings]
        rows += [Row(board, version, None) for version in board.unplayed if unplayed]
    return rows


def anchored_boards(
    store: Store, pools: Sequence[Sequence[Tournament]], anchor: str | None, latest_only: bool
) -> list[Leaderboard]:
    """`anchor` is BOT or BOT=ELO. In each pool, a name means its latest version there."""
    if anchor is None:
        return [leaderboard(store, pool, latest_only=latest_only) for pool in pools]
    bot, elo = _read_anchor(anchor)
    labels = [version.label for version in versions_named(store, bot)]
    boards, missing = [], []
    for pool in pools:
        entrants = {v.label for each in pool for v in entrants_of(store, each.id)}
        present = [label for label in labels if label in entrants]
        boards.append(
            leaderboard(store, pool, (present[-1], elo) if present else None, latest_only)
        )
        missing += [] if present else [describe(pool[0].conditions)]
    if pools and len(missing) == len(pools):
        raise ArenaError(f"{bot} has none of these games; anchor a bot that has.")
    for conditions in missing:
        tell(f"Warning: {bot} has no games of {conditions}; there the mean is {MEAN_ELO:g}.")
    return boards


def show_results(
    store: Store, boards: Sequence[Leaderboard], form: Format | None, in_full: bool
) -> None:
    """Each board is of one tournament."""
    if form:
        emit(form, RESULT_COLUMNS, rows_of(boards, unplayed=True))
        tell_caveats(boards)
        return
    for number, board in enumerate(boards):
        if number or not in_full:
            show()
        show_heading(store, board)
        show_standings(board)
        if board.unplayed:
            show(f"Yet to play: {', '.join(version.label for version in board.unplayed)}.")
        if sentence := close_call(board):
            show(sentence)
        if in_full and board.standings:
            show()
            show_crosstable(board)
            show()
            show_seats(board)
        show_faults(store, board)
        for caveat in caveats(board):
            show(caveat)


def tell_caveats(boards: Sequence[Leaderboard]) -> None:
    for board in boards:
        for caveat in caveats(board):
            tell(f"Warning: {caveat}")


def show_heading(store: Store, board: Leaderboard) -> None:
    (tournament,) = board.tournaments
    kind = tournament.settings.kind
    notes = [counted(tournament.games_played, "game")]
    notes += [] if kind == "round_robin" else [f"{kind} of {tournament.settings.focus}"]
    notes += [] if tournament.all_tables else ["a balanced choice of tables"]
    notes += [] if (status := status_of(store, tournament)) == "finished" else [status]
    title = f"Tournament {tournament.id}: {describe(tournament.conditions)}"
    show(f"{title} ({', '.join(notes)})", bold=True)


def show_standings(board: Leaderboard) -> None:
    headings = [">Rank", "Bot", ">Elo", ">95% interval", ">Score", ">Games", ">Forfeits"]
    for number, (_, group) in enumerate(groupby(board.standings, key=attrgetter("group"))):
        if number:
            show("No chain of games links these to the bots above, so the Elos do not compare:")
        show_table([*headings, ">Above next"], map(_standing_cells, group))
    if any(standing.rating.bound for standing in board.standings):
        show("An Elo with > or < is only a bound from a clean sweep; go by the rank.")


def show_crosstable(board: Leaderboard) -> None:
    """Columns go by row number, in as many blocks as the terminal's width takes."""
    labels = [standing.version.label for standing in board.standings]
    meetings = board.crosstable()
    room = shutil.get_terminal_size((100, 24)).columns - max(map(len, labels), default=0) - 6
    width = max(5, room // 5)

    def cell(bot: str, opponent: str) -> str:
        meeting = meetings.get((bot, opponent))
        return f"{meeting.score * 100:.0f}" if meeting else "-" if bot == opponent else ""

    show("Score in percent of each row against each column:")
    for start in range(0, len(labels), width):
        block = labels[start : start + width]
        show_table(
            [">", "Bot", *(f">{start + n:3}" for n in range(1, len(block) + 1))],
            ([n, bot, *(cell(bot, other) for other in block)] for n, bot in enumerate(labels, 1)),
        )


def show_seats(board: Leaderboard) -> None:
    seats = [f">From seat {seat}" for seat in range(board.conditions.players)]
    show_table(
        ["Bot", *seats, ">Time a move"],
        (
            [s.version.label, *map(percent, s.tally.seat_scores), duration(s.tally.seconds_a_move)]
            for s in board.standings
        ),
    )


def show_faults(store: Store, board: Leaderboard) -> None:
    if faults := faults_in(store, board.tournaments):
        show()
        show_table(
            ["Faults of", "Kind", ">Games", "See"],
            ([f.bot, f.kind, f"{f.games:,}", f"arena replay {f.example}"] for f in faults),
        )
    for standing in board.standings:
        if retries := standing.tally.retries:
            show(
                f"{standing.version.label} failed while it held several games, so "
                f"{counted(retries, 'game')} began again, one at a time."
            )


def _standing_cells(standing: Standing) -> list[object]:
    tally, chance = standing.tally, standing.stronger_than_next
    sure = chance is not None and chance >= 0.995
    return [
        *(standing.rank, standing.version.label, *_elo_cells(standing.rating)),
        *(percent(tally.score), f"{tally.games:,}", f"{tally.forfeits:,}"),
        ">99%" if sure else percent(chance, 0),
    ]


def _elo_cells(rating: Rating) -> tuple[str, str]:
    if rating.bound == "at_least":
        return f"> {rating.low:.0f}", "no upper end"
    if rating.bound == "at_most":
        return f"< {rating.high:.0f}", "no lower end"
    return f"{rating.elo:.0f}", f"{rating.low:.0f} to {rating.high:.0f}"


def _read_anchor(anchor: str) -> tuple[str, float]:
    bot, equals, number = anchor.rpartition("=")
    try:
        elo = float(number) if equals else MEAN_ELO
    except ValueError:
        elo = math.nan
    if not abs(elo) < 1e6:
        raise ArenaError(f"The anchor '{anchor}' has no Elo after '='; write it like random=1000.")
    return bot if equals else anchor, elo
