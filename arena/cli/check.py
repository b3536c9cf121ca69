"""`arena check`."""

import sys
from typing import Any

import click

from arena.api import Arena, CheckRow
from arena.cli import options
from arena.cli.options import complete_bot
from arena.cli.terminal import Form, duration, emit, show, show_table
from arena.entries.check import Checked, sandbox_causes
from arena.errors import joined
from arena.text import counted, percent, quoted

_OUTPUT_LINES = 10
_CLOSE_TO_THE_LIMIT = 0.8


@click.command()
@click.argument("bot", shell_complete=complete_bot)
@options.checking(Arena.check)
@options.with_arena
@options.form
def check(contest: Arena, bot: str, form: Form | None, **flags: Any) -> None:
    """Try a bot out without entering it.

    BOT is a name, name@version or a path. It plays short games of each kind and size that it
    claims, against the house bot `random`. The exit code is 1 if it forfeits any. With --sandbox
    off it is tried inside the sandbox as well, to tell whether it fails only there.
    """
    rows = contest.check(bot, **flags)
    if form:
        emit(form, CheckRow, rows)
    else:
        _show(rows)
    sys.exit(0 if rows[0].can_play else 1)


def _show(rows: Checked) -> None:
    first, report = rows[0], rows.report
    if first.start_seconds is not None:
        where = f"{'inside' if first.sandboxed else 'outside'} the sandbox"
        began = "answers" if rows.remote else f"starts {where}"
        show(f"{first.bot} {began} in {duration(first.start_seconds)}.\n")
    if report.tables:
        _show_tables(rows)
    _show_faults(rows)
    if first.can_play and (lines := report.output.splitlines()[-_OUTPUT_LINES:]):
        show("Its output ends:\n" + quoted("\n".join(line[:200] for line in lines)) + "\n")
    for remark in filter(
        None, [first.remark, _on_time(rows), _on_repeating(first), _on_claims(rows)]
    ):
        show(remark)
    _show_sandbox(rows)
    verdict = "can play" if first.can_play else "cannot play"
    only_outside = ", but only outside the sandbox" if first.fails_only_in_sandbox else ""
    show(f"{first.bot} {verdict}{only_outside}.", bold=True)


def _show_tables(rows: Checked) -> None:
    cells = []
    for row, table in zip(rows, rows.report.tables, strict=True):
        cut = sum(game.cut_short for game in table.games)
        times = list(map(duration, (row.typical_seconds, row.worst_seconds, row.move_time)))
        if bank := table.conditions.time_bank:
            times[-1] += f" + {duration(bank)}"
        result = row.fault or (f"ok ({counted(cut, 'long game')} cut short)" if cut else "ok")
        cells.append([row.game, row.players, row.games, row.moves, *times, result])
    headings = ["Game", ">Players", ">Games", ">Moves", ">Typical", ">Worst", ">Limit", "Result"]
    show_table(headings, cells)
    show()


def _show_faults(rows: Checked) -> None:
    shown = set()
    for row in rows:
        # One mistake tends to show at every size, so each game tells each kind once.
        if row.fault and (row.game, row.fault) not in shown:
            shown.add((row.game, row.fault))
            forfeits = f"forfeits {row.game} for {row.players} players ({row.fault})"
            show(f"It {forfeits if row.game else 'plays no game'}:\n{quoted(row.detail or '')}\n")


def _show_sandbox(rows: Checked) -> None:
    if (inside := rows.inside) and inside.fault:
        show(f"It fails only inside the sandbox:\n{quoted(inside.fault.detail)}")
        if causes := sandbox_causes(inside, rows.granted):
            show("There " + joined(causes, "; and ") + ".")
    elif inside:
        show("It also plays inside the sandbox.")
    elif rows[0].sandboxed and (causes := sandbox_causes(rows.report, rows.granted)):
        show("In the sandbox " + joined(causes, "; and ") + ".")
        show("If the code is your own, --sandbox off tells whether it fails only in the sandbox.")


def _on_time(rows: Checked) -> str | None:
    bank = max((table.conditions.time_bank for table in rows.report.tables), default=0)
    share = max((row.worst_seconds or 0) / ((row.move_time or 1) + bank) for row in rows)
    if not rows[0].can_play or share < _CLOSE_TO_THE_LIMIT:
        return None
    return f"Its slowest move took {percent(share, 0)} of the limit; leave it more to spare."


def _on_repeating(row: CheckRow) -> str | None:
    if row.repeatable is None:
        return None
    if row.repeatable:
        return "It plays the same under the same seed."
    return (
        "It plays differently under the same seed, so its games cannot be reproduced; "
        "take all randomness from the turn's seed (turn.rng), and none from the clock."
    )


def _on_claims(rows: Checked) -> str | None:
    if rows[0].can_play or all(row.fault for row in rows):
        return None
    return "If it is not meant for those tables, narrow the `games` or `players` that it claims."
