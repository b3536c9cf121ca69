"""Plays a new tournament, a resumed one or an extended one."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from arena.competitions import planning
from arena.competitions.openings import check_book, warn_if_short
from arena.competitions.planning import MOST_DEALS_TO_SETTLE, FormatChoice
from arena.competitions.ratings import contest_boards
from arena.competitions.results import result_rows
from arena.context import Context, OnProgress, Progress
from arena.entries import field
from arena.entries.bots import enter_house_bots
from arena.errors import ArenaError, HostError, RulesError, UsageError, call, keyword
from arena.referee.match import MatchResult
from arena.rows import ResultRow, Standings
from arena.runtime.grants import Grants
from arena.runtime.sandbox import use_sandbox
from arena.settings.declared import PathLike, Settings
from arena.settings.values import checked, whole
from arena.standings.notices import describe
from arena.store import tournaments
from arena.store.bots import verify_stored
from arena.store.database import Store
from arena.store.people import has_roster
from arena.store.tournaments import Tournament
from arena.text import counted

if TYPE_CHECKING:
    from arena.execution.workers import Workers

log = logging.getLogger(__name__)


def tournament(
    context: Context,
    bots: Sequence[PathLike],
    choice: FormatChoice,
    resume: bool,
    extend: int | None,
    await_entries: Callable[[Context, Store], None],
) -> Standings[ResultRow]:
    """Plays a tournament of each game. `await_entries` holds it back until the field is known."""
    extend, more_deals = checked("extend", whole(1), extend), "deals" in context.settings.given
    if choice.settle and not more_deals:  # a config's deals are meant for a round robin
        context = context.with_settings(deals=MOST_DEALS_TO_SETTLE)
    settings = context.settings
    if resume:
        also = {"bots": bots, "deals": more_deals, "extend": extend}
        planning.refuse_changes("resume", "tournament", settings, **vars(choice), **also)
    elif extend:
        planning.refuse_changes("extend", "tournament", settings, **vars(choice))
    if not resume:  # whose versions have their grants
        context.grants.require_among([*bots, *filter(None, [choice.gauntlet])])
    from arena.execution.run import find_workers

    with context.store(write=True) as store:
        workers = find_workers(store, settings.jobs, settings.cluster)
        if resume:
            ids = _resume(store, settings)
        elif extend:
            ids = _extend(store, context, extend, bots, settings.deals if more_deals else None)
        else:
            if choice.settle or not bots:
                await_entries(context, store)
            ids = _begin(store, settings, bots, choice, context.grants)
        _play(store, ids, workers, settings, context.progress)
        played = [tournaments.find_tournament(store, each) for each in ids]
        return result_rows(contest_boards(context, store, [[each] for each in played]))


def _begin(
    store: Store, settings: Settings, bots: Sequence[PathLike], choice: FormatChoice, grants: Grants
) -> list[int]:
    if choice.knockout and not settings.players:
        settings = replace(settings, players=2)
    settings.check_games()  # a mistake should enter no bot
    check_book(settings)
    confinement = settings.confinement(store)
    enter_house_bots(store)
    versions = field.enter_field(
        store, [*bots, *filter(None, [choice.gauntlet])], confinement, grants
    )
    focus = versions[-1] if choice.gauntlet else None
    if not bots:
        default = field.default_field(store, house=not (settings.no_house or choice.top))
        choice.check_default_field(default, has_roster(store))
        versions += [each for each in default if not focus or each.name != focus.name]
    tables = settings.conditions((g for v in versions for g in v.capabilities.games), usual=True)
    fields = planning.fields_by_game(store, settings, tables, versions, focus)
    fields = [(each, choice.choose(store, each, able)) for each, able in fields]
    playing = {version.label: version for _, able in fields for version in able}
    verify_stored(store, playing.values())
    for label in sorted({version.label for version in versions if bots} - playing.keys()):
        log.warning("%s is left out, as no table of its games and sizes is played.", label)
    for earlier in _unfinished(store):
        log.info(
            f"Tournament {earlier.id} is unfinished; finish it with "
            + call("tournament", resume=True)
            + ", or drop it with "
            + call("void", earlier.id)
            + ".",
        )
    with store.writing():
        ids = []
        for conditions, able in fields:
            plan = planning.new_plan("round_robin", conditions, settings, confinement, focus)
            plan = choice.apply(plan, able)
            warn_if_short(conditions, plan.deals)
            ids.append(planning.plan_tournament(store, plan, able))
        return ids


def _resume(store: Store, settings: Settings) -> list[int]:
    for each in tournaments.all_tournaments(store):
        if each.official and each.status == "running":
            log.info("Tournament %d is running, and needs no resuming.", each.id)
    if not (unfinished := _unfinished(store)):
        log.info("There is no unfinished tournament to resume.")
    for each in unfinished:
        _keep_sandbox_setting(each, settings)
    return [each.id for each in unfinished]


def _extend(
    store: Store, context: Context, extend: int, bots: Sequence[PathLike], deals: int | None
) -> list[int]:
    settings = context.settings
    extended = tournaments.find_tournament(store, extend)
    planning.check_extensible(extended)
    _keep_sandbox_setting(extended, settings)
    if extended.traits.in_rounds:
        if bots:
            raise UsageError(f"A {extended.traits.name} takes no late entries", hint="play anew.")
        planning.plan_more_rounds(store, extended, deals)
        return [extend]
    late = []
    if bots:
        enter_house_bots(store)
        confinement = store.confinement(use_sandbox(settings.sandbox), extended.plan.memory)
        late = field.enter_field(store, bots, confinement, context.grants)
    verify_stored(store, [*late, *tournaments.entrants_of(store, extend)])
    planning.plan_extension(store, extended, late, deals)
    return [extend]


def _keep_sandbox_setting(begun: Tournament, settings: Settings) -> None:
    sandboxed = begun.plan.sandboxed
    if settings.sandbox == ("off" if sandboxed else "on"):
        raise ArenaError(
            f"Tournament {begun.id} began {'with' if sandboxed else 'without'} the sandbox "
            "and must go on so",
            hint="leave out "
            + keyword("sandbox")
            + ", or drop it with "
            + call("void", begun.id)
            + ".",
        )
    if not sandboxed and settings.sandbox == "auto":
        log.warning("Tournament %d began without the sandbox, and goes on without it.", begun.id)
    if sandboxed and not settings.cluster:
        use_sandbox("on")


def _unfinished(store: Store) -> list[Tournament]:
    return [
        t for t in tournaments.all_tournaments(store) if t.official and t.status == "unfinished"
    ]


def _play(
    store: Store, ids: Sequence[int], workers: "Workers", settings: Settings, progress: OnProgress
) -> None:
    from arena.execution.run import play_tournaments

    done = earlier = 0
    for each in (tournaments.find_tournament(store, tournament_id) for tournament_id in ids):
        earlier += each.games_played
        bots = counted(len(tournaments.entrants_of(store, each.id)), "bot")
        progress(
            Progress(f"Tournament {each.id}: {describe(each.conditions)}. {_ahead(each, bots)}")
        )

    def advance(result: MatchResult, total: int, remark: str) -> None:
        nonlocal done
        done += sum(len(deal.games) for deal in result.deals)
        progress(Progress(f"{done:,} of {total:,} games{remark and '; '}{remark}", done, total))

    try:
        if ids:
            progress(Progress("starting the bots", 0, 1))
        play_tournaments(store, ids, workers, advance)
    except (KeyboardInterrupt, HostError, RulesError) as error:
        saved = f"Stopped, with {counted(earlier + done, 'game')} saved. "
        error.add_note(saved + planning.how_to_resume("tournament", settings))
        raise


def _ahead(tournament: Tournament, bots: str) -> str:
    """Says what there is to play."""
    plan, tables = tournament.plan, counted(tournament.tables, "table")
    return plan.traits.announcement.format(
        bots=bots,
        tables=tables if tournament.all_tables else f"a balanced choice of {tables}",
        deals=counted(plan.deals, "deal"),
        games=counted(tournament.games_planned - tournament.games_played, "game"),
        settle=plan.settle,
    )
