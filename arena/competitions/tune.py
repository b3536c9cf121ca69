"""Tunes a bot's parameters, and tests the result on deals that the tuning has not seen."""

import logging
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from textwrap import shorten
from typing import Literal, NamedTuple

from arena.competitions import planning
from arena.competitions.openings import check_book
from arena.context import Context, Progress
from arena.engine.params import Param, Values, spell_values
from arena.entries import field
from arena.entries.bots import enter_house_bots
from arena.entries.lookup import split_bot
from arena.entries.staging import declared_params
from arena.errors import ArenaError, HostError, RulesError, UsageError, call, keyword
from arena.formats.tuning import Tuning
from arena.rows import figures
from arena.runtime.confinement import Confinement
from arena.runtime.entrant import Candidate
from arena.settings.declared import PathLike, Settings
from arena.standings.notices import describe
from arena.store.bots import verify_stored, versions_named
from arena.store.database import Store
from arena.store.running import taking_turns
from arena.store.tunings import StoredTuning, TuningPlan, all_tunings, create_tuning
from arena.text import counted

log = logging.getLogger(__name__)

DEALS = 4000

_FEWEST_DEALS = 2


@dataclass(frozen=True)
class TuneRow:
    """One parameter. The rest is alike in all rows: the test of all the tuned values together."""

    name: str
    start: float
    tuned: float
    elo: float | None
    low: float | None
    high: float | None
    mean_score: float | None
    """The gain in points, in place of `elo` in a game that is rated by scores."""
    mean_score_low: float | None
    mean_score_high: float | None
    verdict: Literal["stronger", "no_gain"]
    """It is "stronger" if the whole interval lies above 0."""
    bot: str
    """The bot with its tuned values, as other commands take it."""
    against: str | None
    test_deals: int
    forfeits: int
    """How many games had one, in the tuning and the test."""


def tune(
    context: Context, bot: PathLike | None, against: PathLike | None, resume: bool
) -> list[TuneRow]:
    """Tunes all the bot's parameters at once by SPSA, against itself or `against`."""
    if "deals" not in context.settings.given:  # a config's deals are meant for a round robin
        context = context.with_settings(deals=DEALS)
    settings, progress = context.settings, context.progress
    _check_call(settings, bot, against, resume)
    from arena.execution.run import find_workers
    from arena.execution.tuning import play_tuning, stored_tuning

    with context.store(write=True) as store:
        workers = find_workers(store, settings.jobs, settings.cluster)
        stored, params, start, confinement = _prepare(store, settings, bot, against, resume)
        with taking_turns(store, f"tuning-{stored.id}"):
            form = stored_tuning(store, stored, params, start)
            progress(Progress(_heading(stored.plan, form)))
            _warn_of_short_book(stored.plan, form)
            progress(Progress("starting the bots", form.deals_played, form.deals + form.test_deals))
            try:
                play_tuning(
                    store, stored, form, confinement, workers, lambda: progress(_step(form))
                )
            except (KeyboardInterrupt, HostError, RulesError) as error:
                error.add_note("Stopped, and saved. " + planning.how_to_resume("tune", settings))
                raise
        values = versions_named(store, stored.plan.bot)[0].values
    return _rows(stored.plan, start, values, form)


def _heading(plan: TuningPlan, form: Tuning) -> str:
    lengths = f"{counted(form.deals, 'deal')}, then a test of {form.test_deals:,}"
    played = f"; {form.deals_played:,} are played already" if form.deals_played else ""
    who = f"{plan.as_typed} against {plan.against or 'itself'}"
    return f"Tuning {who}: {describe(plan.conditions)}. {lengths}{played}."


def _warn_of_short_book(plan: TuningPlan, form: Tuning) -> None:
    book, starts = plan.conditions.openings, plan.conditions.different_starts
    if book and starts and starts < form.deals + form.test_deals:
        log.warning(
            "%s has only %s, so the test plays some that the tuning has seen, each at most once.",
            *(book.name, counted(book.size, "opening")),
        )


def _step(form: Tuning) -> Progress:
    """Says how far it has come. It tells no score, as the tuning's own would flatter."""
    played = form.deals_played
    if form.testing:
        text = f"testing: {played - form.deals:,} of {form.test_deals:,} deals"
    else:
        values = shorten(" ".join(f"{name}={x:g}" for name, x in form.tuned.items()), 60)
        text = f"{played:,} of {form.deals:,} deals: {values}"
    return Progress(text, played, form.deals + form.test_deals)


def _rows(
    plan: TuningPlan, start: Mapping[str, float], values: Values, form: Tuning
) -> list[TuneRow]:
    gain, tuned, scored = form.gain(), form.tuned, plan.conditions.rated_by == "scores"
    if scored and not plan.against:
        log.warning(
            "Unless one bot's gain is the other's loss, values that beat the starting ones "
            "may still score less in a field; try " + keyword("against") + "."
        )
    return [
        TuneRow(
            *(name, start[name], value),
            **figures(gain, scored),
            verdict="stronger" if gain.low > 0 else "no_gain",
            bot=spell_values(plan.as_typed, tuple(sorted({**dict(values), **tuned}.items()))),
            against=plan.against,
            test_deals=form.test_deals,
            forfeits=form.checkpoint.forfeits,
        )
        for name, value in tuned.items()
    ]


class _Prepared(NamedTuple):
    stored: StoredTuning
    params: Mapping[str, Param[float]]
    start: Mapping[str, float]
    confinement: Confinement


def _check_call(
    settings: Settings, bot: PathLike | None, against: PathLike | None, resume: bool
) -> None:
    """Raises for what is wrong whatever the bot, so that nothing is built or stored."""
    if bot is not None:
        if settings.deals < _FEWEST_DEALS:
            raise UsageError(
                "One deal is too few",
                hint="give " + keyword("deals") + f" at least {_FEWEST_DEALS}.",
            )
        settings.check_games()
        check_book(settings)
    elif not resume:
        raise UsageError(
            "Name the bot to tune, or go on with an earlier one with "
            + keyword("resume", True)
            + "."
        )
    else:
        planning.refuse_changes(
            "resume", "tuning", settings, against=against, deals="deals" in settings.given
        )


def _prepare(
    store: Store, settings: Settings, bot: PathLike | None, against: PathLike | None, resume: bool
) -> _Prepared:
    """Stores a new tuning or finds the one to resume, and asks its bot for the parameters."""
    stored = None
    if bot is None:
        stored = _latest(all_tunings(store), "There is no tuning to resume", "name a bot to tune.")
        settings = _as_begun(settings, stored.plan)
    confinement = settings.confinement(store)
    named = [each for each in (bot, against) if each is not None]
    plan = stored.plan if stored else _plan(store, settings, confinement, named)
    plan.conditions.require_current()
    bots = [versions_named(store, label)[0] for label in (plan.bot, plan.against) if label]
    verify_stored(store, bots)
    params = declared_params(Candidate(plan.bot, bots[0].program, store.files), confinement)
    params = {name: each for name, each in params.items() if not isinstance(each.default, str)}
    if not params:
        raise ArenaError(
            f"{plan.bot} has no parameters to tune",
            hint="declare some, in its class as caution = Param(0.5, low=0, high=1), or under "
            "[params] in its bot.toml.",
        )
    if settings.cluster:  # it is the workers that need a sandbox, and those without one are refused
        confinement = replace(confinement, sandboxed=settings.sandbox != "off")
    start = {name: param.default for name, param in params.items()}
    start |= {name: value for name, value in bots[0].values if name in params}
    stored = stored or _new_or_alike(store, plan, "seed" in settings.given, resume)
    return _Prepared(stored, params, start, confinement)


def _as_begun(settings: Settings, plan: TuningPlan) -> Settings:
    """Confines the bots as at first, unless a sandbox is now asked for or refused."""
    if settings.sandbox == "auto" and plan.sandbox == "off":
        log.warning("The tuning began without the sandbox, and goes on without it.")
    sandbox = plan.sandbox if settings.sandbox == "auto" else settings.sandbox
    return replace(settings, sandbox=sandbox, memory=plan.memory)


def _plan(
    store: Store, settings: Settings, confinement: Confinement, named: Sequence[PathLike]
) -> TuningPlan:
    enter_house_bots(store)
    bot, *opponents = bots = [field.version_or_draft(store, each, confinement) for each in named]
    conditions = planning.shared_game(store, settings, bots)
    if bots[-1].entrant.remote and (conditions.players > 2 or not opponents):
        raise ArenaError(
            f"{bots[-1].label} is a remote bot, which is one process and cannot hold several seats",
            hint="tune with " + keyword("against") + " at a table of two.",
        )
    as_typed = os.fspath(split_bot(store, named[0])[0])  # a label may still hold values
    return TuningPlan(
        bot=bot.label,
        as_typed=as_typed.replace(spell_values("", bot.values), ""),
        against=opponents[0].label if opponents else None,
        conditions=conditions,
        deals=settings.deals,
        fresh_deals=settings.fresh_deals,
        memory=settings.memory,
        sandbox=settings.sandbox,
        seed=settings.seed,
    )


def _new_or_alike(store: Store, plan: TuningPlan, seeded: bool, resume: bool) -> StoredTuning:
    """Stores the plan, or with `resume` finds the tuning that the same call began."""
    alike = [
        each
        for each in all_tunings(store)
        if each.plan == plan and (not seeded or each.plan.seed == plan.seed)
    ]
    if resume:
        return _latest(
            alike,
            f"No tuning of {plan.bot} began with these files and settings",
            call("tune", resume=True) + " alone goes on with the latest.",
        )
    if not all(each.finished for each in alike):
        log.info(
            "This begins anew. To go on with the same unfinished tuning, add "
            + keyword("resume", True)
            + "."
        )
    return create_tuning(store, plan)


def _latest(tunings: Sequence[StoredTuning], refusal: str, hint: str) -> StoredTuning:
    """Chooses the latest unfinished one, or else the latest, whose result is given again."""
    if not tunings:
        raise ArenaError(refusal, hint=hint)
    return max(tunings, key=lambda each: (not each.finished, each.id))
