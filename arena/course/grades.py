"""Gives each person on the roster their result in one tournament, also as a workbook."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path

from arena.context import Context
from arena.course.results import Result, graded_board, opponent, results_of
from arena.course.rows import GradeRow
from arena.errors import ArenaError, call, keyword, writing_to
from arena.rows import Standings, cells_of, figures, rounded
from arena.settings.declared import PathLike
from arena.settings.values import checked, several
from arena.standings.leaderboard import Leaderboard, Standing
from arena.store.database import Store
from arena.submissions.class_list import STUDENT

_WIDEST_COLUMN = 400  # pixels


def grades(
    context: Context,
    tournament: int | None,
    game: str | None,
    anchor: str | None,
    against: str | Sequence[str] | None,
    xlsx: PathLike | None,
) -> Standings[GradeRow]:
    """Gives a row for each person, the best first, from a tournament or else the latest."""
    bars = checked("against", several(str), against) or ()
    with context.store() as store, store.reading():
        board = graded_board(context, store, tournament, game, anchor)
        results = results_of(store, board)
        if not board:
            raise ArenaError(
                "There is no tournament to grade yet",
                hint="play one with " + call("tournament") + ".",
            )
        labels = dict(_bar(store, board, bot) for bot in bars)
    ranked = sorted((each for each in results if each.standing), key=_place)
    results = [*ranked, *(each for each in results if not each.standing)]
    rows = [_row(each, board, labels) for each in results]
    if xlsx is not None:
        _write_workbook(Path(xlsx), rows)
    return Standings(rows, [board])


def _place(result: Result) -> tuple[int, int]:
    assert result.standing and result.rank
    return result.standing.group, result.rank


def _bar(store: Store, board: Leaderboard, bot: str) -> tuple[str, str]:
    """Gives the heading and the label of a bot to compare with."""
    number = board.tournaments[0].id
    if board.bracket:
        raise ArenaError(
            f"Tournament {number} is a knockout, which measures no strength",
            hint="leave out " + keyword("against") + ".",
        )
    version = opponent(store, board, bot)
    return version.label if "@" in bot else version.name, version.label


def _row(result: Result, board: Leaderboard, bars: Mapping[str, str]) -> GradeRow:
    person, standing, version = result.person, result.standing, result.version
    rating = standing.rating if standing and not board.bracket else None
    return GradeRow(
        *(person.id, person.name, person.email, person.accounts.get(STUDENT), person.team),
        bot=version.name if version else person.bot,
        version=version.number if version else None,
        status=result.status,
        late=result.late,
        rank=result.rank,
        **figures(rating, board.scored),
        score=rounded(standing.tally.score, 4) if standing else None,
        games=standing.tally.games if standing else 0,
        forfeits=standing.tally.forfeits if standing else 0,
        tournament=board.tournaments[0].id,
        remark=result.reason or _remark(result),
        against={name: _chance(board, standing, label) for name, label in bars.items()},
    )


def _chance(board: Leaderboard, standing: Standing | None, other: str) -> float | None:
    """Gives the probability of being stronger than the other, if games link the two."""
    for group in () if board.tournaments[0].measures_nothing else board.groups:
        if standing and {standing.version.label, other} <= {each.bot for each in group.ratings}:
            return round(group.superiority(standing.version.label, other), 4)
    return None


def _remark(result: Result) -> str | None:
    standing, latest, remarks = result.standing, result.latest, []
    if result.refusal:
        remarks += ["The last hand-in was refused." if latest else "", result.refusal.remark or ""]
    elif result.hand_ins and result.hand_ins[0].copy_of and not standing:
        remarks.append(result.hand_ins[0].remark or "")
    if standing and latest and latest != standing.version:
        remarks.append(f"{latest.label} did not play here.")
    if standing and standing.group > 1:
        remarks.append(f"It is ranked apart, in group {standing.group}.")
    if standing and standing.rating.bound and not standing.round:
        remarks.append("After a clean sweep its Elo is only a bound; go by the rank.")
    return " ".join(filter(None, remarks)) or None


def _write_workbook(path: Path, rows: Sequence[GradeRow]) -> None:
    """Writes one sheet. Text stays text, also where it looks like a number, a link or a formula."""
    import xlsxwriter  # late, as every command would pay for it

    if path.suffix.lower() != ".xlsx":
        raise ArenaError(
            f"Excel would not open {path}",
            hint="give " + keyword("xlsx") + " a name that ends in .xlsx.",
        )
    table, data = list(map(cells_of, rows)), io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as workbook:
        sheet, text = workbook.add_worksheet("Grades"), workbook.add_format({"num_format": "@"})
        sheet.write_row(0, 0, list(table[0]), workbook.add_format({"bold": True}))
        for y, cells in enumerate(table, 1):
            for x, value in enumerate(cells.values()):
                if isinstance(value, str):
                    # XlsxWriter would take text within <r> and </r> for XML of its own.
                    sheet.write_string(
                        y, x, f" {value}" if value.startswith("<r>") else value, text
                    )
                else:
                    sheet.write(y, x, value)
        sheet.freeze_panes(1, 0)
        sheet.autofit(_WIDEST_COLUMN)
    with writing_to(path, "close it, or choose another " + keyword("xlsx") + "."):
        path.write_bytes(data.getvalue())
