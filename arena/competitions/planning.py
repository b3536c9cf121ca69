"""Decides which tournaments to hold and at which tables, and writes that down before any game."""

import logging
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from arena.competitions.openings import warn_if_short, with_book_and_adjudication
from arena.engine.conditions import Conditions
from arena.errors import ArenaError, UsageError, call, joined, keyword
from arena.formats.settling import next_level
from arena.formats.tables import choose_tables
from arena.formats.traits import Kind
from arena.runtime.confinement import Confinement
from arena.settings.declared import PathLike, Settings
from arena.settings.values import checked, is_given, whole
from arena.standings.leaderboard import leaderboard
from arena.standings.notices import describe, verdict
from arena.store import tournaments
from arena.store.bots import Version
from arena.store.database import Store
from arena.store.tournaments import Plan, Tournament

log = logging.getLogger(__name__)

MOST_DEALS_TO_SETTLE = 5000


@dataclass(frozen=True)
class FormatChoice:
    """How a new tournament differs from a round robin of the whole field."""

    gauntlet: PathLike | None
    top: int | None
    settle: int | None
    knockout: bool

    @classmethod
    def of(
        cls, gauntlet: PathLike | None, top: object, settle: object, knockout: bool, bots: object
    ) -> Self:
        choice = cls(
            gauntlet, checked("top", whole(2), top), checked("settle", whole(1), settle), knockout
        )
        formats = {"settle": settle, "knockout": knockout, "gauntlet": gauntlet}
        if len(chosen := [keyword(name) for name in formats if formats[name]]) > 1:
            raise UsageError(joined(chosen, " and ") + " are different formats", hint="choose one.")
        if top and (bots or gauntlet):
            raise UsageError(
                keyword("top") + " chooses the field by its ratings", hint="name no bots with it."
            )
        return choice

    def check_default_field(self, field: Sequence[Version], in_a_contest: bool) -> None:
        """Says where house bots are left out of a final, or may take a contestant's prize."""
        if self.top and len(field) < 2:
            raise ArenaError(
                keyword("top") + " needs two submitted bots, as it leaves the house bots out",
                hint="submit more, or leave it out.",
            )
        if in_a_contest and (self.settle or self.knockout) and any(each.house for each in field):
            log.warning(
                "The house bots take part, and one of them may win. To decide among the "
                "contestants, use " + keyword("no_house") + "."
            )

    def choose(self, store: Store, conditions: Conditions, able: list[Version]) -> list[Version]:
        """Chooses the field among those who play the game, and puts it in order of rating."""
        if self.knockout and conditions.players != 2:
            raise UsageError(
                "A knockout is played at tables of two",
                hint="leave out " + keyword("players") + ".",
            )
        if self.top or self.knockout:
            ranks = _ranks(store, conditions, self.top)
            able = [version for version in able if not version.reference]
            able = sorted(able, key=lambda each: (ranks.get(each.name, len(ranks)), each.label))
            rated = [version for version in able if version.name in ranks][: self.top]
            if self.top and len(rated) < conditions.players:
                raise ArenaError(
                    keyword("top") + f" needs {conditions.players} submitted bots with ratings in "
                    f"{describe(conditions)}, and there are {len(rated)}",
                    hint="play a round robin under those conditions first, or choose another "
                    + keyword("game")
                    + ".",
                )
            able = rated if self.top else able
        if self.knockout and len(able) < 2:
            raise ArenaError(
                f"A knockout of {conditions.game} needs two bots that are no reference bots",
                hint="name or submit more.",
            )
        ranked = sum(not (each.reference or each.disqualified) for each in able)
        if self.settle and self.settle >= ranked:
            raise ArenaError(
                f"All {ranked} bots that play {conditions.game} would be in the top {self.settle}",
                hint="give " + keyword("settle") + " a smaller number.",
            )
        return able

    def apply(self, plan: Plan, field: Sequence[Version]) -> Plan:
        if self.knockout:
            return replace(plan, kind="knockout", seeding=[version.label for version in field])
        if self.settle:
            # Each look at the results takes its deals for new ones.
            deals = min(plan.deals, plan.conditions.different_starts or plan.deals)
            return replace(plan, kind="settling", settle=self.settle, deals=deals)
        return replace(plan, kind="gauntlet") if self.gauntlet else plan


def _ranks(store: Store, conditions: Conditions, top: int | None) -> dict[str, int]:
    """Gives each name's position under those conditions, and says in which standings.

    They are the ratings, unless the latest word is a settling that ranks enough bots.
    """
    played = [
        each
        for each in tournaments.all_tournaments(store)
        if each.conditions == conditions and each.games_played and not each.void
    ]
    pool, source = [each for each in played if each.rated], "the ratings"
    finals = [each for each in played if each.traits.graded and each.finished_at]
    for last in (each for each in finals[-1:] if not each.rated):
        entrants = [each for each in tournaments.entrants_of(store, last.id) if not each.house]
        if not pool or (top and len(entrants) >= top):
            pool, source = [last], f"the standings of tournament {last.id}"
    if not pool:
        return {}
    log.info("%s by %s.", f"The top {top} go" if top else "The seeds go", source)
    standings = leaderboard(store, pool, latest_only=True).standings
    return {each.version.name: position for position, each in enumerate(standings)}


def fields_by_game(
    store: Store,
    settings: Settings,
    tables: Sequence[Conditions],
    field: Sequence[Version],
    focus: Version | None = None,
) -> list[tuple[Conditions, list[Version]]]:
    """Chooses the games to play, each with those of the field that play it."""
    everyone = list({v.label: v for v in [*field, *([focus] if focus else [])]}.values())
    chosen, reasons = [], []
    for conditions in tables:
        game, players = conditions.game, conditions.players
        able = [version for version in everyone if version.capabilities.cover(game, players)]
        if focus and focus not in able:
            reasons.append(f"{focus.label} does not play {game} at a table of {players}")
        elif len(able) < players:
            who = ", ".join(version.label for version in able)
            only = f"only {who} {'plays' if len(able) == 1 else 'play'}" if able else "none plays"
            reasons.append(f"{game} needs {players} bots, and {only} it at that size")
        else:
            chosen.append((conditions, able))
    if not chosen or (settings.game and reasons):
        raise ArenaError(
            f"There are too few bots: {', and '.join(reasons)}",
            hint="name or submit more, or change "
            + keyword("game")
            + " or "
            + keyword("players")
            + ".",
        )
    games, fields = zip(*chosen, strict=True)
    settings.warn_of_idle_options(games)
    return list(zip(with_book_and_adjudication(store, settings, games), fields, strict=True))


def shared_game(store: Store, settings: Settings, bots: Sequence[Version]) -> Conditions:
    """Finds the one game that these bots all play, and raises if there is none or several."""
    tables = settings.conditions((g for bot in bots for g in bot.capabilities.games), usual=True)
    shared = [t for t in tables if all(bot.capabilities.cover(t.game, t.players) for bot in bots)]
    who = " and ".join(bot.label for bot in bots)
    if not shared:
        games = " or ".join(f"{each.game} at a table of {each.players}" for each in tables)
        raise ArenaError(
            f"{who} cannot play {games}",
            hint="choose another " + keyword("game") + " or " + keyword("players") + ".",
        )
    if len(shared) > 1:
        games = " and ".join(conditions.game for conditions in shared)
        raise ArenaError(f"{who} can play {games}", hint="choose one with " + keyword("game") + ".")
    settings.warn_of_idle_options(shared)
    return with_book_and_adjudication(store, settings, shared)[0]


def refuse_changes(mode: str, what: str, settings: Settings, **others: object) -> None:
    """Raises if a call that goes on with a run sets what was fixed when that began."""
    for name in [*settings.given_but_fixed, *(name for name in others if is_given(others[name]))]:
        raise UsageError(
            keyword(mode) + f" keeps a {what}'s settings",
            hint="leave out " + ("the bots" if name == "bots" else keyword(name)) + ".",
        )


def how_to_resume(command: str, settings: Settings) -> str:
    cluster = {"cluster": settings.cluster} if settings.cluster else {}
    return "Go on with " + call(command, resume=True, **cluster) + "."


def new_plan(
    kind: Kind,
    conditions: Conditions,
    settings: Settings,
    confinement: Confinement,
    focus: Version | None = None,
) -> Plan:
    return Plan(
        kind=kind,
        conditions=conditions,
        deals=settings.deals,
        # On a cluster it is the workers that need a sandbox, and those without one are refused.
        sandboxed=settings.sandbox != "off" if settings.cluster else confinement.sandboxed,
        focus=focus.label if focus else None,
        **settings.for_the("plan"),
    )


def plan_tournament(store: Store, plan: Plan, field: Sequence[Version]) -> int:
    """Stores a tournament with its tables, and returns its id."""
    labels = [version.label for version in field]
    focus = [plan.focus] if plan.focus else []
    schedule = choose_tables(labels, plan.conditions.players, focus)
    with store.writing():
        tournament_id = tournaments.create_tournament(store, plan)
        tournaments.add_entrants(store, tournament_id, field)
        if not plan.traits.bracket:  # a bracket's tables come as its rounds do
            tournaments.add_tables(store, tournament_id, schedule.tables, schedule.complete)
    return tournament_id


def check_extensible(tournament: Tournament) -> None:
    name = f"Tournament {tournament.id}"
    if instead := tournament.traits.instead_of_extending:
        raise ArenaError(
            f"{name} is a {tournament.traits.name}, which cannot be extended", hint=instead
        )
    if tournament.void:
        raise ArenaError(
            f"{name} is void",
            hint="restore it with " + call("void", tournament.id, undo=True) + ".",
        )
    if tournament.status == "running":
        raise ArenaError(f"{name} is running", hint="extend it once that run has ended.")
    if not tournament.finished_at:
        raise ArenaError(
            f"{name} is unfinished", hint="finish it with " + call("tournament", resume=True) + "."
        )
    tournament.conditions.require_current()


def plan_more_rounds(store: Store, tournament: Tournament, deals: int | None) -> None:
    """Lets an undecided settling play on, to that many deals a table or else twice as many."""
    name, board = f"Tournament {tournament.id}", leaderboard(store, [tournament])
    if verdict(board) != "undecided":
        raise ArenaError(f"{name} has its verdict", hint="more games would not change it.")
    if tournament.repetitive:
        raise ArenaError(
            f"{name} played the same few games over and over",
            hint="play anew with " + keyword("opening_moves") + ".",
        )
    starts = tournament.conditions.different_starts
    if starts and (deals or 2 * tournament.plan.deals) > starts:
        raise ArenaError(
            f"{name} plays each of its book's {starts:,} openings only once at a table",
            hint="ask for no more " + keyword("deals") + ", or play anew with a larger book.",
        )
    # Each look at the results is a chance of a false verdict, so they must stay as far apart.
    least = next_level(max(table.planned for table in board.tables), sys.maxsize)
    if (deals := deals or max(2 * tournament.plan.deals, least)) < least:
        raise ArenaError(
            f"{name} keeps its error rate only if it goes on by whole rounds",
            hint="give " + keyword("deals") + f" a total of {least} or more.",
        )
    with store.writing():
        tournaments.reopen(store, tournament.id, max(deals, tournament.plan.deals))


def plan_extension(
    store: Store, tournament: Tournament, late: Sequence[Version], deals: int | None
) -> None:
    """Adds tables for late entries, and raises every table to that many deals."""
    plan, conditions = tournament.plan, tournament.conditions
    present = {version.label for version in tournaments.entrants_of(store, tournament.id)}
    for version in late:
        if not version.capabilities.cover(conditions.game, conditions.players):
            raise ArenaError(
                f"{version.label} does not play {conditions.game} at a table of "
                f"{conditions.players}",
                hint="leave it out, or extend another tournament.",
            )
    new = {version.label for version in late} - present
    deals = deals or plan.deals
    if late and not new and deals == plan.deals:
        raise ArenaError(
            f"{late[0].label} is in tournament {tournament.id} already",
            hint="name a bot that is not, or give " + keyword("deals") + " a larger total.",
        )
    if deals < plan.deals or (deals == plan.deals and not new):
        raise ArenaError(
            f"Tournament {tournament.id} has {plan.deals} deals a table already",
            hint="name a bot that is not in it, or give " + keyword("deals") + " a larger total.",
        )
    warn_if_short(conditions, deals)
    with store.writing():
        if new:
            focus = [plan.focus] if plan.focus else new
            schedule = choose_tables([*present, *new], conditions.players, focus)
            tables = [table for table in schedule.tables if new.intersection(table)]
            tournaments.add_tables(store, tournament.id, tables, schedule.complete)
        tournaments.reopen(store, tournament.id, deals)
