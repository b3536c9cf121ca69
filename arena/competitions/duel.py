"""Tests whether one bot is stronger than another."""

import logging
from dataclasses import replace

from arena.competitions import planning
from arena.competitions.openings import check_book
from arena.context import Context, Progress
from arena.engine.conditions import Conditions
from arena.engine.params import spell_values
from arena.entries import field
from arena.entries.bots import enter_house_bots
from arena.formats.duel import Duel
from arena.ratings.sequential import ELO_BOUNDS, ScoreTest, SequentialTest, Test
from arena.rows import DuelRow, figures
from arena.settings.declared import PathLike
from arena.standings.notices import describe, describe_gain, describe_length
from arena.store.bots import Version, add_draft, add_variant, verify_stored
from arena.store.database import Store
from arena.store.games import games_of_deal
from arena.store.tallies import tallies_of
from arena.store.tournaments import find_tournament, tables_of
from arena.text import counted

log = logging.getLogger(__name__)

_IDENTICAL = (
    "%s and %s are identical, with the same files and the same values of any parameters, "
    "so only luck can tell them apart."
)


def duel(context: Context, new: PathLike, old: PathLike) -> DuelRow:
    """Plays until it can tell whether `new` is stronger. It changes nobody's entry or rating."""
    settings, progress = replace(context.settings, players=2), context.progress
    from arena.execution.run import find_workers, play_tournaments

    ScoreTest(settings.bounds, settings.error)  # refuses what no game could test
    context.grants.require_among([new, old])
    settings.check_games()  # before anything is built
    check_book(settings)
    with context.store(write=True) as store:
        workers = find_workers(store, settings.jobs, settings.cluster)
        confinement = settings.confinement(store)
        enter_house_bots(store)
        first, second = (
            field.version_or_draft(store, bot, confinement, context.grants) for bot in (new, old)
        )
        if (first.program.source, first.values) == (second.program.source, second.values):
            log.warning(_IDENTICAL, first.label, second.label)
        if first.label == second.label:
            second = _copy(store, second)
        verify_stored(store, [first, second])
        conditions = planning.shared_game(store, settings, [first, second])
        test: Test = (
            ScoreTest(settings.bounds, settings.error)
            if conditions.rated_by == "scores"
            else SequentialTest(*settings.bounds or ELO_BOUNDS, settings.error)
        )
        most = replace(settings, deals=settings.max_deals)
        plan = planning.new_plan("duel", conditions, most, confinement, focus=first)
        played = planning.plan_tournament(store, plan, [first, second])
        progress(Progress(f"{first.label} against {second.label}: {describe(conditions)}."))
        progress(Progress("starting the bots", 0, 1))
        form = Duel(
            first.label, second.label, test, settings.max_deals, conditions.different_starts
        )
        play_tournaments(
            store,
            [played],
            workers,
            lambda *_: progress(_evidence(test, conditions)),
            lambda *_: form,
        )
        if form.repeats and (book := conditions.openings):
            log.warning(
                "%s ran out after %s. %s only repeated earlier ones, and did not count.%s",
                *(book.name, counted(book.size, "opening"), counted(2 * form.repeats, "game")),
                " So the duel stopped there." * form.exhausted,
            )
        return _row(store, played, form, first, second)


def _copy(store: Store, bot: Version) -> Version:
    name = bot.name.removesuffix(spell_values("", bot.values))
    copy = add_draft(store, f"{name}-copy", bot.program, bot.capabilities)
    return add_variant(store, copy, bot.values, draft=True) if bot.values else copy


def _evidence(test: Test, conditions: Conditions) -> Progress:
    """Says how far the evidence has come towards either verdict."""
    gain, leaning = test.estimate(), "stronger" if test.llr > 0 else "no gain"
    text = f"{describe_length(conditions, test.deals)}: {describe_gain(gain)}, leaning to {leaning}"
    return Progress(text, min(1.0, abs(test.llr) / test.thresholds[1]), 1)


def _row(store: Store, played: int, form: Duel, new: Version, old: Version) -> DuelRow:
    tournament, test = find_tournament(store, played), form.test
    (table,), tallies = tables_of(store, played), tallies_of(store, [tournament])
    forfeits = tallies[new.id].forfeits + tallies[old.id].forfeits
    # A bot that fails at once repeats itself too, but that verdict is safe.
    unfounded = tournament.repetitive and forfeits < test.deals
    verdict = None if unfounded else test.verdict
    return DuelRow(
        *(played, tournament.conditions.game, new.label, old.label, verdict or "undecided"),
        **figures(None if unfounded else test.estimate(), isinstance(test, ScoreTest)),
        deals=test.deals,
        games=2 * test.deals,
        llr=round(test.llr, 3),
        new_forfeits=tallies[new.id].forfeits,
        old_forfeits=tallies[old.id].forfeits,
        lost_games=tuple(g for n in form.lost_deals for g in games_of_deal(store, table.id, n)),
    )
