"""`arena duel`."""

import sys
from typing import Any

import click

from arena.api import Arena, DuelRow, context_of
from arena.cli import options, standings
from arena.cli.options import complete_bot
from arena.cli.terminal import Form, show, shown_progress
from arena.engine.conditions import Conditions
from arena.errors import call
from arena.ratings.group import Estimate
from arena.settings.declared import Settings
from arena.standings.notices import describe_gain, describe_length

_EXIT_CODES = {"stronger": 0, "no_gain": 3, "undecided": 4}


@click.command()
@click.argument("new", shell_complete=complete_bot)
@click.argument("old", shell_complete=complete_bot)
@options.settings_of(Arena.duel)
@options.with_arena
@options.form
def duel(contest: Arena, new: str, old: str, form: Form | None, **flags: Any) -> None:
    """Test whether one bot is stronger than another.

    NEW and OLD are each a name, name@version or a path. The duel stops as soon as it knows, and
    changes nobody's entry or rating. It exits with 0 if NEW is stronger, 3 if no gain was shown,
    and 4 if it is undecided.
    """
    with shown_progress(timed=False) as progress:
        row = contest.duel(new, old, **flags, progress=progress)
    played = contest.results(row.tournament)
    if form:
        standings.emit_standings(form, DuelRow, [row], played.notices)
    else:
        gain = played.boards[0].groups[0].difference(row.new, row.old)
        settings, conditions = context_of(contest, flags).settings, played.boards[0].conditions
        _show_verdict(row, gain, settings, conditions)
        _show_lost_deals(contest, row, new, conditions)
        standings.show_faults(played.boards[0])
        for notice in played.notices:
            show(notice)
    sys.exit(_EXIT_CODES[row.verdict])


def _show_verdict(
    row: DuelRow, difference: Estimate, settings: Settings, conditions: Conditions
) -> None:
    if row.elo is None and row.mean_score is None:
        show("Undecided: they play the same few games over and over.", bold=True)
        return
    new, old, unit = row.new, row.old, difference.scale.unit
    lower, upper = settings.bounds or (0, float(difference.spell(2 * difference.scale.small_gap)))
    gain, cards = f"{upper:g} {unit}", bool(conditions.rules().deck)
    if row.verdict == "stronger" and lower >= 0:
        verdict = f"{new} is stronger than {old}."
    elif row.verdict == "stronger":
        verdict = f"{new} passes: it is less than {-lower:g} {unit} below {old}, if at all."
    elif row.verdict == "undecided":
        noun = "deals" if cards else "games"
        verdict = f"Undecided: this many {noun} cannot tell whether {new} gains {gain} over {old}."
        # A duel leaves a deal out only once its book has run out.
        more = "Raise --max-deals" if row.deals == settings.max_deals else "Take a larger book"
        verdict += f" {more} to find out."
    elif difference.high < 0:
        verdict = f"No gain: {new} looks weaker than {old}."
    else:
        verdict = f"No gain of {gain} was shown. That does not mean that {new} is worse than {old}."
    show(verdict, bold=True)
    length = describe_length(conditions, row.deals) + " of two games" * cards
    of_size = " its size" if difference.vague and row.verdict != "undecided" else ""
    show(f"Difference: {describe_gain(difference)}{of_size}, after {length}.")


def _show_lost_deals(contest: Arena, row: DuelRow, as_typed: str, conditions: Conditions) -> None:
    if not (games := row.lost_games):
        return
    show(
        f"\n{'Deals' if conditions.rules().deck else 'Starts'} that {row.new} lost from both seats:"
    )
    for first, second in zip(games[::2], games[1::2], strict=True):
        show(f"  games {first} and {second}")
    seat = contest.export(games[0])[0].bots.index(row.new)
    told, debugged = call("replay", games[0]), call("debug", games[0], as_typed, seat=seat)
    show("Look at one with " + told + " or " + debugged + ".")
