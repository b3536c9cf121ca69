"""Prints leaderboards, for `tournament`, `results` and `ratings`."""

import shutil
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import attrgetter

from rich.cells import cell_len

from arena.cli.terminal import Form, duration, emit, rank_cell, show, show_table, tell
from arena.ratings.anchoring import PROVISIONAL_GAMES
from arena.ratings.bracket import Tie
from arena.standings.columns import Column, columns
from arena.standings.leaderboard import Leaderboard, Standing
from arena.standings.notices import (
    apart,
    caveats,
    conclusion,
    describe,
    endings,
    restarts,
    surprising,
)
from arena.text import counted, percent


def emit_standings(form: Form, kind: type, rows: Iterable[object], notices: Sequence[str]) -> None:
    emit(form, kind, rows)
    for notice in notices:
        tell(f"Warning: {notice}")


def show_results(boards: Sequence[Leaderboard], in_full: bool) -> None:
    """Prints the boards of single tournaments."""
    for number, board in enumerate(boards):
        if number or not in_full:
            show()
        show_heading(board)
        (_show_bracket if board.bracket else show_standings)(board)
        if board.unplayed:
            show(f"Yet to play: {', '.join(version.label for version in board.unplayed)}.")
        if sentence := conclusion(board):
            show(sentence)
        if in_full and board.standings:
            show()
            show_crosstable(board)
            show()
            show_seats(board)
        show_faults(board)
        for caveat in caveats(board):
            show(caveat)


def show_heading(board: Leaderboard) -> None:
    (tournament,) = board.tournaments
    traits = tournament.traits
    notes = [counted(tournament.games_played, "game")]
    notes += [f"{board.games:,} of which count"] if board.games < tournament.games_played else []
    if focus := tournament.plan.focus:
        notes.append(f"{traits.name} of {focus}")
    elif traits.in_rounds or traits.endless:
        notes.append(traits.name)
    notes += ["fresh deals"] if tournament.plan.fresh_deals else []
    notes += [] if tournament.all_tables else ["a balanced choice of tables"]
    notes += [] if tournament.status == "finished" else [tournament.status]
    title = f"Tournament {tournament.id}: {describe(tournament.conditions)}"
    show(f"{title} ({', '.join(notes)})", bold=True)


def show_standings(board: Leaderboard) -> None:
    for number, (_, group) in enumerate(groupby(board.standings, key=attrgetter("group"))):
        if number:
            show(apart(board))
        _show_columns(columns(board), group)
    if any(each.rating.bound and not each.rating.vague for each in board.standings):
        show("An Elo with > or < is only a bound from a clean sweep; go by the rank.")
    if any(each.provisional for each in board.standings):
        show(f"A rating marked ? is provisional: it rests on fewer than {PROVISIONAL_GAMES} games.")
    if sentence := surprising(board):
        show(sentence)


def show_crosstable(board: Leaderboard) -> None:
    """Prints it with columns by row number, in as many blocks as the terminal needs."""
    labels = [standing.version.label for standing in board.standings]
    meetings = board.crosstable
    room = shutil.get_terminal_size((100, 24)).columns - max(map(len, labels), default=0) - 6
    width = max(5, room // (9 if board.scored else 6 if board.surprises else 5))

    def cell(bot: str, opponent: str) -> str:
        meeting = meetings.get((bot, opponent))
        if not meeting:
            return "-" if bot == opponent else ""
        if meeting.mean_score is not None:
            return f"{meeting.mean_score:.3g}"
        return f"{'*' if board.surprise(bot, opponent) else ''}{meeting.score * 100:.0f}"

    show(f"{'Mean score' if board.scored else 'Score in percent'} of each row against each column:")
    for start in range(0, len(labels), width):
        block = labels[start : start + width]
        show_table(
            [">", "Bot", *(f">{start + n:3}" for n in range(1, len(block) + 1))],
            ([n, bot, *(cell(bot, other) for other in block)] for n, bot in enumerate(labels, 1)),
        )
    if board.surprises:
        show("A score marked * clearly differs from what the ratings predict.")


def show_seats(board: Leaderboard) -> None:
    seats = [f">From seat {seat}" for seat in range(board.conditions.players)]
    rows = []
    for each in board.standings:
        means = ["" if mean is None else each.rating.spell(mean) for mean in each.tally.seat_means]
        by_seat = means if board.scored else map(percent, each.tally.seat_scores)
        rows.append([each.version.label, *by_seat, duration(each.tally.seconds_a_move)])
    show_table(["Bot", *seats, ">Time a move"], rows)


def show_faults(board: Leaderboard) -> None:
    if faults := board.faults:
        show()
        show_table(
            ["Forfeits of", "Fault", ">Games", "See"],
            ([f.bot, f.kind, f"{f.games:,}", f"arena replay {f.example}"] for f in faults),
        )
    for sentence in endings(board) + restarts(board):
        show(sentence)


def _show_columns(shown: Sequence[Column], rows: Iterable[Standing]) -> None:
    def cell(column: Column, row: Standing) -> str:
        return column.cell(row) + "?" * (row.provisional and column.role == "rating")

    show_table(
        [">Rank", "Bot", *(("" if c.role == "text" else ">") + c.heading for c in shown)],
        ([rank_cell(row.rank), row.version.label, *(cell(c, row) for c in shown)] for row in rows),
    )


def _show_bracket(board: Leaderboard) -> None:
    """Prints the bracket, with a column for each round, and then the standings."""
    rounds, seeding = board.bracket, board.tournaments[0].plan.seeding
    lines = [""] * (4 * len(rounds[0]) - 1)
    for number, ties in enumerate(rounds):
        step = 2**number
        places = [_place(tie, side, seeding) for tie in ties for side in (0, 1)]
        start, width = max(map(cell_len, lines)), max(map(cell_len, places))
        for position, text in enumerate(places):
            row = step - 1 + 2 * step * position
            lines[row] = (
                _pad(lines[row], start) + _pad(f"{text} ", width + 2, "─") + "┐┘"[position % 2]
            )
            for between in range(row + 1, row + 2 * step) if position % 2 == 0 else ():
                joint = "├─ " if between == row + step else "│"
                lines[between] = _pad(lines[between], start + width + 2) + joint
    lines[len(lines) // 2] += rounds[-1][0].winner or "?"
    show("\n".join(lines) + "\n")
    for tie in (tie for ties in rounds for tie in ties if tie.on_seeding):
        show(f"{' and '.join(tie.table)} stayed level, so the higher seed went through.")
    _show_columns(columns(board), board.standings)


def _place(tie: Tie, side: int, seeding: Sequence[str]) -> str:
    if not (bot := tie.bots[side]):
        return "bye" if tie.bye else "?"
    points = f"  {tie.points[side]:g}" if tie.deals else ""
    return f"({seeding.index(bot) + 1}) {bot}{points}"


def _pad(text: str, width: int, filler: str = " ") -> str:
    return text + filler * (width - cell_len(text))
