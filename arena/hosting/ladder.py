"""Plays a results folder's ladders, one for each game, until it is told to stop."""

import logging
import secrets
import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from threading import Event
from typing import TYPE_CHECKING

from arena.competitions.planning import new_plan
from arena.competitions.ratings import read_anchor
from arena.context import Context
from arena.engine.conditions import Conditions
from arena.entries.bots import enter_house_bots
from arena.entries.field import default_field
from arena.entries.lookup import find_versions
from arena.errors import ArenaError, HostError, call, prefixed
from arena.ratings.fit import MEAN_ELO
from arena.settings.declared import Settings
from arena.standings.leaderboard import save_ratings
from arena.standings.notices import describe
from arena.store import ladders, tournaments
from arena.store.bots import Version, all_versions
from arena.store.database import Store
from arena.store.running import running
from arena.store.tournaments import Plan

if TYPE_CHECKING:
    from arena.execution.ladder import LadderRun

log = logging.getLogger(__name__)

_SECONDS_TO_RECOVER = 10
_SECONDS_BETWEEN_SAVES = 60

Anchor = tuple[str, float]


def check_ladder(context: Context) -> None:
    """Raises if these settings are wrong for a ladder, and warns of a game that can have none."""
    settings = context.settings
    for each in settings.conditions(usual=True) if settings.game else ():
        if each.rated_by == "scores":
            log.warning(
                f"{each.game} has no ladder: it is rated by mean scores, which compare only "
                "bots that met the same opponents. Rank its bots with "
                + call("tournament")
                + ", also while the host runs.",
            )
    _conditions(settings)
    with context.store() as store:
        _named_anchor(context, store)


def play_ladder(context: Context, stop: Event | None = None) -> None:
    """Plays until `stop` is set. It follows the store, and outlasts the machine's troubles."""
    from arena.execution.ladder_loop import POLL_SECONDS

    stop = stop or Event()
    with context.store(write=True) as store:
        enter_house_bots(store)
        watch = _Watch(store, context.settings, _named_anchor(context, store), stop)
        while not stop.wait(POLL_SECONDS):
            try:
                watch.play()
            except HostError as error:
                log.warning(error.text + f" The ladder tries again in {_SECONDS_TO_RECOVER} s.")
                stop.wait(_SECONDS_TO_RECOVER)


class _Watch:
    """Decides which ladders there are, and who plays on each."""

    def __init__(
        self, store: Store, settings: Settings, anchor: Anchor | None, stop: Event
    ) -> None:
        self._store = store
        self._settings = settings
        self._named_anchor = anchor
        self._stop = stop
        confinement = settings.confinement(store)
        settings = replace(settings, deals=0, fresh_deals=True)
        self._plans = [new_plan("ladder", c, settings, confinement) for c in _conditions(settings)]
        self._seen: object = None
        self._saved_at = time.monotonic()

    def play(self) -> None:
        """Plays the ladders that have their bots, until others should be played."""
        from arena.execution.ladder import LadderRun
        from arena.execution.ladder_loop import play_ladders
        from arena.execution.run import find_workers

        if not (ready := self._ready()):
            return
        with ExitStack() as locks:
            runs = []
            for plan in ready:
                anchor = self._anchor_for(plan.conditions)
                ladder_id = self._open(plan, anchor)
                locks.enter_context(running(self._store, ladder_id))
                runs.append(LadderRun(self._store, ladder_id, anchor_may_move=not anchor))
            self._seen = None
            if self._follow(ready, runs):
                try:
                    workers = find_workers(self._store, self._settings.jobs, self._settings.cluster)
                except ArenaError as error:  # a scheduler may come back
                    raise prefixed("", error, HostError) from error
                play_ladders(runs, workers, lambda: self._follow(ready, runs))
        save_ratings(self._store)

    def _follow(self, ready: Sequence[Plan], runs: Sequence["LadderRun"]) -> bool:
        """Tells the runs what has changed in the store, and says whether they should go on."""
        store = self._store
        if time.monotonic() > self._saved_at + _SECONDS_BETWEEN_SAVES:
            save_ratings(store)
            self._saved_at = time.monotonic()
        seen = ladders.changes_by_others(store), [run.tournament.anchor for run in runs]
        if seen != self._seen:
            self._seen = seen
            voided = any(tournaments.find_tournament(store, r.tournament.id).void for r in runs)
            if voided or self._ready() != ready:
                return False
            for run in runs:
                run.set_field(self._field(run.tournament.conditions, run.tournament.anchor))
        return not self._stop.is_set()

    def _ready(self) -> list[Plan]:
        """Lists the plans of the games that someone has entered, and that can fill a table."""
        fields = [self._field(plan.conditions, self._named_anchor) for plan in self._plans]
        return [
            plan
            for plan, field in zip(self._plans, fields, strict=True)
            if len(field) >= plan.conditions.players and not all(each.house for each in field)
        ]

    def _field(self, conditions: Conditions, anchor: Anchor | None) -> list[Version]:
        """Lists who plays. So does the anchor, even once its bot has a newer version."""
        field = default_field(self._store, house=not self._settings.no_house)
        if anchor and all(each.label != anchor[0] for each in field):
            held = (each for each in all_versions(self._store) if each.label == anchor[0])
            field += [each for each in held if not (each.retired or each.disqualified)]
        return [v for v in field if v.capabilities.cover(conditions.game, conditions.players)]

    def _anchor_for(self, conditions: Conditions) -> Anchor | None:
        """Gives the organiser's anchor, if it plays that game."""
        anchor = self._named_anchor
        playing = {each.label for each in self._field(conditions, anchor)}
        return anchor if anchor and anchor[0] in playing else None

    def _open(self, plan: Plan, named: Anchor | None) -> int:
        """Finds the game's ladder, or begins another if the settings have changed."""
        store, conditions = self._store, plan.conditions
        with store.writing():
            earlier = [
                each
                for each in tournaments.all_tournaments(store)
                if each.traits.endless and each.rated and each.conditions == conditions
            ]
            last = earlier[-1] if earlier else None
            anchor = named or (last and last.anchor) or self._first_anchor(conditions)
            if last and (replace(last.plan, seed=plan.seed), last.anchor) == (plan, anchor):
                return last.id
            # Never the contest's seed, or lost games would show the deals of its final.
            number = tournaments.create_tournament(store, replace(plan, seed=secrets.token_hex(16)))
            ladders.set_anchor(store, number, anchor)
        log.info("Tournament %d is a new ladder: %s.", number, describe(conditions))
        return number

    def _first_anchor(self, conditions: Conditions) -> Anchor:
        """Prefers a bot that will stay, and among those one that was written for the game."""
        field = self._field(conditions, None)
        first = min(field, key=lambda v: (not (v.house or v.reference), not v.capabilities.games))
        return first.label, MEAN_ELO


def _conditions(settings: Settings) -> list[Conditions]:
    """Lists those of the games that are rated by places."""
    return [each for each in settings.conditions(usual=True) if each.rated_by == "places"]


def _named_anchor(context: Context, store: Store) -> Anchor | None:
    if not (named := context.config.get("anchor")):
        return None
    bot, elo = read_anchor(store, named)
    versions = find_versions(store, bot)
    return (versions[-1].label, elo) if versions else None
