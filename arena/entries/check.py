"""Tries a bot out without entering it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from arena.context import Context
from arena.engine.conditions import Conditions
from arena.entries.staging import open_staging
from arena.errors import keyword
from arena.protocols.reference import numbers_warning
from arena.referee.check import Report, check_bot, choices_a_game, smallest_tables
from arena.rows import CheckRow, rounded
from arena.runtime.entrant import Candidate
from arena.runtime.sandbox import sandbox_problem
from arena.settings.declared import PathLike
from arena.submissions.remarks import remarks_on

_SANDBOX_SIGNS = {
    r"Read-only file system|EROFS": "its folder is read-only, so write to /tmp",
    r"(No such file|ENOENT).* '/(?!bot/)"
    r"| /(?!bot/)[^:\s]*: No such file": "it sees only the files of its own folder",
    r"No space left|ENOSPC": "its /tmp is small",
}
_SIGNS_WITHOUT_A_GRANT = {
    r"Network is unreachable|name resolution|Name or service not known|Connection refused"
    r"|ENETUNREACH|EAI_AGAIN|ECONNREFUSED": "it has no network",
    r"os\.environ\b|environment variable": "it gets none of your environment variables",
}


class Checked(list[CheckRow]):
    """Rows, with the reports that they come from, which are not public."""

    def __init__(
        self,
        bot: Candidate,
        sandboxed: bool,
        report: Report,
        inside: Report | None,
        remarks: list[str],
    ):
        self.remote, self.report = bot.entrant.remote, report
        self.granted = bool(bot.program.grant)
        self.inside = inside
        """A second check, in the sandbox, of a bot that passed outside it."""
        for table in report.tables or [None]:
            fault, seconds = (table.fault, table.move_seconds) if table else (report.obstacle, [])
            row = CheckRow(
                bot=bot.label,
                game=table.conditions.game if table else None,
                players=table.conditions.players if table else None,
                games=len(table.games) if table else 0,
                moves=len(seconds),
                start_seconds=rounded(report.start_seconds, 3),
                typical_seconds=round(median(seconds), 6) if seconds else None,
                worst_seconds=rounded(max(seconds, default=None), 6),
                move_time=table.conditions.move_time if table else None,
                fault=fault.kind if fault else None,
                detail=fault.detail if fault else None,
                repeatable=report.repeatable,
                sandboxed=sandboxed and not self.remote,
                fails_only_in_sandbox=inside.fault is not None if inside else None,
                can_play=report.fault is None,
                remark=" ".join(remarks) or None,
            )
            self.append(row)


def check(context: Context, bot: PathLike) -> Checked:
    """Tries a bot out without entering it, and gives a row for each kind and size of game."""
    settings = context.settings
    settings.check_games(usual=False)
    context.grants.require_among([bot])
    with context.store() as store:
        confinement = replace(settings.confinement(store), guards=context.config.guards())
        with open_staging(store, confinement, settings.allow_remote) as staging:
            candidate = staging.find(bot, context.grants)
            report, inside = check_bot(candidate, settings.conditions, confinement), None
            passed_outside = settings.sandbox == "off" and not report.fault
            if passed_outside and not candidate.entrant.remote and not sandbox_problem():
                inside = check_bot(
                    candidate, settings.conditions, replace(confinement, sandboxed=True)
                )
            manifest = candidate.program.manifest
            built = candidate.folders is staging.files and (manifest.build or manifest.requirements)
            if built and not report.fault:
                staging.keep(candidate.program)  # so that the next check need not build it again
            files = candidate.folders.folder(candidate.program.source)
            remarks = remarks_on(manifest, files)
            if manifest.protocol == "lines":
                warnings = (numbers_warning(table.conditions) for table in report.tables)
                remarks += dict.fromkeys(filter(None, warnings))
    if (candidate.program.grant or report.capabilities.concurrent) and not report.fault:
        remarks.append(_requests_a_game([table.conditions for table in report.tables]))
    return Checked(candidate, confinement.sandboxed, report, inside, remarks)


def _requests_a_game(tables: Sequence[Conditions]) -> str:
    """Estimates them for each game's smallest table, which is the one that is played by default."""
    games = ", ".join(
        f"{choices_a_game(c):,.0f} in {c.game} for {c.players}" for c in smallest_tables(tables)
    )
    return f"With one request for each move that is not forced, a game takes about {games}."


def sandbox_causes(report: Report, granted: bool) -> list[str]:
    """Lists the sandbox's rules that a check's fault points to."""
    text = report.fault.detail if report.fault else ""
    signs = _SANDBOX_SIGNS | ({} if granted else _SIGNS_WITHOUT_A_GRANT)
    causes = [cause for sign, cause in signs.items() if re.search(sign, text)]
    if not granted and any(table.fault and table.games[-1].unavailable for table in report.tables):
        causes.append("a server can be reached only with " + keyword("allow_network"))
    return causes
