"""`arena check`."""

from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median
from typing import Any

import click

from arena.cli import options
from arena.cli.completion import complete_bot
from arena.cli.formats import Columns, Format, emit, format_options, rounded
from arena.cli.terminal import counted, duration, percent, show, show_table
from arena.cli.trying import check_options, quoted, sandbox_hint
from arena.contestant.check import OPPONENT, Report, TableReport, check_bot, tables_to_try
from arena.contestant.sparring import Fault
from arena.contestant.workbench import open_workbench
from arena.hosting.confinement import Confinement
from arena.hosting.sandbox import sandbox_problem, use_sandbox
from arena.store.database import open_store

_OUTPUT_LINES = 10
_CLOSE_TO_THE_LIMIT = 0.8


@dataclass(frozen=True)
class _Findings:
    label: str
    remote: bool
    sandboxed: bool
    report: Report
    inside: Report | None
    """A second check, in the sandbox, of a bot that passed outside it."""


@click.command()
@click.argument("bot", shell_complete=complete_bot)
@check_options
@options.results_option
@format_options
@click.pass_context
def check(
    context: click.Context, /, bot: str, folder: Path, form: Format | None, **flags: Any
) -> None:
    """Try a bot out without entering it.

    BOT is a name, name@version or a path. It plays short games of each kind and size that it
    claims, against the house bot `random`. The exit code is 1 if it forfeits any. With --sandbox
    off it is tried inside the sandbox as well, to tell whether it fails only there.
    """
    tables = tables_to_try(flags["games"], flags["players"], flags["options"], flags["move_time"])
    with open_store(folder) as store:
        confinement = Confinement(use_sandbox(flags["sandbox"]), flags["memory"], (store.folder,))
        with open_workbench(store, confinement, flags["allow_remote"]) as bench:
            candidate, opponent = bench.find(bot), bench.house_bot(OPPONENT)
            remote = candidate.entrant.remote
            report, inside = check_bot(candidate, opponent, tables, confinement), None
            if flags["sandbox"] == "off" and not (remote or report.fault or sandbox_problem()):
                inside = check_bot(
                    candidate, opponent, tables, replace(confinement, sandboxed=True)
                )
    sandboxed = confinement.sandboxed and not remote
    findings = _Findings(candidate.label, remote, sandboxed, report, inside)
    if form:
        emit(form, _columns(findings), report.tables or [None])
    else:
        _show(findings)
    context.exit(1 if report.fault else 0)


def _show(findings: _Findings) -> None:
    report = findings.report
    if report.start_seconds is not None:
        where = f"{'inside' if findings.sandboxed else 'outside'} the sandbox"
        began = "answers" if findings.remote else f"starts {where}"
        show(f"{findings.label} {began} in {duration(report.start_seconds)}.\n")
    if report.tables:
        _show_tables(report.tables)
    _show_faults(report)
    if not report.fault and (lines := report.output.splitlines()[-_OUTPUT_LINES:]):
        show("Its output ends:\n" + quoted("\n".join(line[:200] for line in lines)) + "\n")
    for remark in filter(None, [_on_time(report), _on_repeating(report), _on_claims(report)]):
        show(remark)
    _show_sandbox(findings)
    verdict = "cannot play" if report.fault else "can play"
    only_outside = ", but only outside the sandbox" if _fails_only_inside(findings) else ""
    show(f"{findings.label} {verdict}{only_outside}.", bold=True)


def _show_tables(tables: tuple[TableReport, ...]) -> None:
    def row(table: TableReport) -> list[object]:
        seconds, conditions = table.move_seconds, table.conditions
        cut = sum(bout.cut_short for bout in table.bouts)
        result = f"ok ({counted(cut, 'long game')} cut short)" if cut else "ok"
        return [
            *(conditions.game, conditions.players, len(table.bouts), len(seconds)),
            *(duration(_typical(table)), duration(_worst(table)), duration(conditions.move_time)),
            table.fault.kind if table.fault else result,
        ]

    headings = ["Game", ">Players", ">Games", ">Moves", ">Typical", ">Worst", ">Limit", "Result"]
    show_table(headings, map(row, tables))
    show()


def _show_faults(report: Report) -> None:
    if report.obstacle:
        show(f"It plays no game:\n{quoted(report.obstacle.detail)}\n")
    shown = set()
    for table in report.tables:
        # One mistake tends to show at every size, so each game tells each kind once.
        if table.fault and (key := (table.conditions.game, table.fault.kind)) not in shown:
            shown.add(key)
            show(f"It forfeits {key[0]} for {table.conditions.players} players ({key[1]}):")
            show(quoted(table.fault.detail) + "\n")


def _show_sandbox(findings: _Findings) -> None:
    fault, inside = findings.report.fault, findings.inside
    if inside and inside.fault:
        show(f"It fails only inside the sandbox:\n{quoted(inside.fault.detail)}")
        if hint := sandbox_hint(inside.fault):
            show(hint)
    elif inside:
        show("It also plays inside the sandbox.")
    elif fault and findings.sandboxed and (hint := sandbox_hint(fault)):
        show(f"{hint} If the code is your own, compare with --sandbox off.")


def _on_time(report: Report) -> str | None:
    share = max(((_worst(t) or 0) / t.conditions.move_time for t in report.tables), default=0)
    if report.fault or share < _CLOSE_TO_THE_LIMIT:
        return None
    return f"Its slowest move took {percent(share, 0)} of the limit; leave it more to spare."


def _on_repeating(report: Report) -> str | None:
    if report.repeatable is None:
        return None
    if report.repeatable:
        return "It plays the same under the same seed."
    return (
        "It plays differently under the same seed, so its games cannot be reproduced; "
        "take all randomness from the turn's seed (turn.rng), and none from the clock."
    )


def _on_claims(report: Report) -> str | None:
    if not report.fault or all(table.fault for table in report.tables):
        return None
    return "If it is not meant for those tables, narrow the `games` or `players` that it claims."


def _fails_only_inside(findings: _Findings) -> bool | None:
    return findings.inside.fault is not None if findings.inside else None


def _typical(table: TableReport) -> float | None:
    return median(table.move_seconds) if table.move_seconds else None


def _worst(table: TableReport) -> float | None:
    return max(table.move_seconds, default=None)


def _columns(findings: _Findings) -> Columns[TableReport | None]:
    """A bot that plays no game has one row, without a table."""
    report = findings.report

    def fault(table: TableReport | None) -> Fault | None:
        return table.fault if table else report.obstacle

    return {
        "bot": lambda _: findings.label,
        "game": lambda table: table.conditions.game if table else None,
        "players": lambda table: table.conditions.players if table else None,
        "games": lambda table: len(table.bouts) if table else 0,
        "moves": lambda table: len(table.move_seconds) if table else 0,
        "start_seconds": lambda _: rounded(report.start_seconds, 3),
        "typical_seconds": lambda table: rounded(_typical(table), 6) if table else None,
        "worst_seconds": lambda table: rounded(_worst(table), 6) if table else None,
        "move_time": lambda table: table.conditions.move_time if table else None,
        "fault": lambda table: found.kind if (found := fault(table)) else None,
        "detail": lambda table: found.detail if (found := fault(table)) else None,
        "repeatable": lambda _: report.repeatable,
        "sandboxed": lambda _: findings.sandboxed,
        "fails_only_in_sandbox": lambda _: _fails_only_inside(findings),
        "can_play": lambda _: report.fault is None,
    }
