"""Works out how each person has fared, and what only they may see of their bot's games."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from arena.competitions.ratings import contest_boards
from arena.competitions.results import choose_tournaments
from arena.context import Context
from arena.course.rows import GradeStatus
from arena.engine.replay import Replay
from arena.errors import ArenaError, call, keyword
from arena.settings.values import checked, whole
from arena.standings.leaderboard import Leaderboard, Standing
from arena.standings.notices import describe
from arena.store.bots import Version, disqualifications, latest_versions, versions_named
from arena.store.database import Store
from arena.store.games import find_replay
from arena.store.people import MERGED, HandInRecord, Person, all_people, hand_ins_of
from arena.store.tallies import FaultCount, distinct_faults
from arena.store.tournaments import bot_outputs
from arena.text import listed

log = logging.getLogger(__name__)

_MOST_FAULTS = 20


@dataclass(frozen=True)
class Result:
    """How one person has fared."""

    person: Person
    status: GradeStatus
    standing: Standing | None
    rank: int | None
    """Among contestants."""
    rivals: int
    """The number of contestants that it is ranked among."""
    latest: Version | None
    hand_ins: Sequence[HandInRecord]
    """The newest first."""
    reason: str | None
    """Why they are disqualified, for the organiser alone."""

    @cached_property
    def refusal(self) -> HandInRecord | None:
        """The last hand-in, if it was refused and nothing has been entered since."""
        newest = self.person.bot, self.latest.number if self.latest else None
        return next(
            (h for h in self.hand_ins[:1] if h.refused and (h.bot, h.version) == newest), None
        )

    @property
    def version(self) -> Version | None:
        return self.standing.version if self.standing else self.latest

    @property
    def late(self) -> bool | None:
        """Whether the version that counts came late, or else the hand-in that was refused."""
        if not (version := self.version):
            return self.refusal.late if self.refusal else None
        own = (h for h in self.hand_ins if (h.bot, h.version) == (version.name, version.number))
        return next((each.late for each in own if not each.refused), None)


def graded_board(
    context: Context, store: Store, tournament: int | None, game: str | None, anchor: str | None
) -> Leaderboard | None:
    """Ranks that tournament, or else the latest of a kind that is graded, if there is one."""
    named = checked("tournament", whole(1), tournament)
    chosen = choose_tournaments(store, named, game, latest_only=False)
    if not named:
        official = [each for each in chosen if each.official]
        chosen = list({e.conditions.game: e for e in official if e.traits.graded}.values())
        if official and not (last := official[-1]).traits.graded:
            log.info(
                "Tournament %d is a %s, and is graded only if named.", last.id, last.traits.name
            )
    if len(chosen) > 1:
        games = listed([f"{each.id} of {each.conditions.game}" for each in chosen])
        raise ArenaError(
            f"The latest tournaments are {games}",
            hint="choose one by its id or " + keyword("game") + ".",
        )
    if not chosen:
        return None
    (graded,) = chosen
    if graded.traits.trial:
        raise ArenaError(
            f"Tournament {graded.id} is a {graded.traits.name}", hint="give the id of a tournament."
        )
    log.info("Tournament %d: %s.", graded.id, describe(graded.conditions))
    if graded.status != "finished":
        log.warning("Tournament %d is %s, so its results are not final.", graded.id, graded.status)
    return contest_boards(context, store, [chosen], anchor, latest_only=True)[0]


def results_of(store: Store, board: Leaderboard | None) -> list[Result]:
    """Lists every person's result, in the order of the roster."""
    if not (people := all_people(store)):
        raise ArenaError(
            "There is nobody on the roster",
            hint="add people with "
            + call("roster")
            + " or "
            + call("collect")
            + ", or see the bots' standings with "
            + call("results")
            + ".",
        )
    latest, disqualified = latest_versions(store), disqualifications(store)
    standings = {each.version.name: each for each in board.standings} if board else {}
    number = board.tournaments[0].id if board else None
    reasons = {
        person.id: disqualified[bot]
        for person in people
        for bot in (person.bot_in(number), person.bot)
        if bot in disqualified
    }
    own = {
        person.id: next(filter(None, map(standings.get, _aliases(person, number))), None)
        for person in people
        if person.id not in reasons
    }
    field = {each.version.name: each for each in own.values() if each}.values()
    results = []
    for person in people:
        standing, hand_ins = own.get(person.id), hand_ins_of(store, person.bot)
        rivals = [each.rank or 0 for each in field if standing and each.group == standing.group]
        rank = 1 + sum(other < (standing.rank or 0) for other in rivals) if standing else None
        status: GradeStatus = "refused" if hand_ins else "missing"
        status = "ranked" if standing else "unplayed" if person.bot in latest else status
        status = "disqualified" if person.id in reasons else status
        if standing and standing.version.name != person.bot:
            hand_ins += hand_ins_of(store, standing.version.name)
        newest, reason = latest.get(person.bot), reasons.get(person.id)
        results.append(
            Result(person, status, standing, rank, len(rivals), newest, hand_ins, reason)
        )
    return results


def _aliases(person: Person, tournament: int | None) -> list[str]:
    """Lists those under which they may have played in it, the likeliest first."""
    of_merged_rows = (bot for bot, last in person.former_bots if last == MERGED)
    return [person.bot_in(tournament), person.bot, *of_merged_rows]


def opponent(store: Store, board: Leaderboard, bot: str) -> Version:
    """Finds the latest version of a bot that has games on this board."""
    number = board.tournaments[0].id
    rated = {rating.bot for group in board.groups for rating in group.ratings}
    if not (versions := [each for each in versions_named(store, bot) if each.label in rated]):
        raise ArenaError(
            f"{bot} has no games that count in tournament {number}",
            hint="name a bot that has, or add it with "
            + call("tournament", bot, extend=number)
            + ".",
        )
    return versions[-1]


@dataclass(frozen=True)
class OwnFault:
    """One version's forfeits of one cause."""

    count: FaultCount
    first: Replay
    detail: str
    """In that game: a traceback, or what else went wrong."""


def own_faults(store: Store, board: Leaderboard, label: str) -> list[OwnFault]:
    faults = []
    for count in distinct_faults(store, board.tournaments, label, board.tables)[:_MOST_FAULTS]:
        game = find_replay(store, count.example)
        details = (f.detail for f in game.forfeits if game.bots[f.seat] == count.bot)
        faults.append(OwnFault(count, game, next(details)))
    return faults


def own_output(store: Store, board: Leaderboard, version: Version) -> str:
    """Gives the end of what it printed, in the last of those tournaments in which it did."""
    outputs = bot_outputs(store, version.id)
    printed_in = outputs.keys() & {each.id for each in board.tournaments}
    return outputs[max(printed_in)] if printed_in else ""
