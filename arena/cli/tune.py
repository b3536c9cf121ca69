"""`arena tune`."""

from collections.abc import Sequence
from typing import Any

import click

from arena.api import Arena, TuneRow
from arena.cli import options
from arena.cli.options import complete_bot, setting
from arena.cli.terminal import Form, emit, show, show_table, shown_progress, tell
from arena.competitions.tune import DEALS
from arena.ratings.group import Estimate
from arena.ratings.scores import points
from arena.runtime.system import as_typed
from arena.standings.notices import describe_gain
from arena.text import counted

_MANY_FORFEITS = 2
"""For each deal of the test. At a table of two, that is usually a fifth of all the games."""


@click.command()
@click.argument("bot", required=False, shell_complete=complete_bot)
@setting("--against", "BOT", "Tune against this bot.", "itself", shell_complete=complete_bot)
@click.option("--resume", is_flag=True, help="Go on with the latest tuning, or this command's.")
@options.settings_of(
    Arena.tune, deals=("Deals to tune on. The test takes a quarter as many again.", str(DEALS))
)
@options.with_arena
@options.form
def tune(contest: Arena, form: Form | None, **flags: Any) -> None:
    """Tune a bot's parameters, and test the result on new deals.

    BOT is a name, name@version or a path, and BOT:caution=0.7 starts from other values. All its
    parameters are tuned at once, by SPSA. It changes nobody's entry or rating.
    """
    with shown_progress(timed=True) as progress:
        rows = contest.tune(**flags, progress=progress)
    if form:
        emit(form, TuneRow, rows)
    else:
        _show(rows)
    if forfeits := rows[0].forfeits:
        tell(f"Warning: {counted(forfeits, 'game')} had a forfeit, which counted as a loss.")


def _show(rows: Sequence[TuneRow]) -> None:
    show_table(["Parameter", ">Start", ">Tuned"], [(r.name, r.start, r.tuned) for r in rows])
    test = rows[0]
    if test.verdict == "stronger":
        show("\nThe tuned values are stronger than the starting ones.", bold=True)
    elif test.forfeits >= _MANY_FORFEITS * test.test_deals:
        show("\nNo gain was shown, but many games were forfeited, which hides any.", bold=True)
    else:
        show("\nNo gain was shown. More --deals may find one.", bold=True)
    against = f" against {test.against}" if test.against else ""
    deals = counted(test.test_deals, "new deal")
    show(f"Difference{against}: {describe_gain(_gain(test))}, in a test of {deals}.")
    show(f"Play them as {as_typed(test.bot)}")


def _gain(row: TuneRow) -> Estimate:
    figures = row.elo, row.low, row.high, row.mean_score, row.mean_score_low, row.mean_score_high
    value, low, high = (each for each in figures if each is not None)
    if row.elo is None:
        return Estimate(value, low, high, scale=points(10 * (high - low), abs(value)))
    return Estimate(value, low, high)
