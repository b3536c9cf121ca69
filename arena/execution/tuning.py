"""Plays a stored tuning: turns its pairings into matches, and saves its state after each round."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import ceil

import msgspec

from arena.engine import deals
from arena.engine.params import Param, spell_values
from arena.errors import RulesError
from arena.execution.loop import run_matches
from arena.execution.workers import Workers
from arena.formats.contract import cut
from arena.formats.tuning import OPPONENT, Checkpoint, TunedPairing, Tuning
from arena.games.luck import Luck
from arena.referee.match import Match, MatchResult
from arena.runtime.confinement import Confinement
from arena.runtime.entrant import Entrant
from arena.store.books import openings_of
from arena.store.bots import versions_named
from arena.store.database import Store
from arena.store.tunings import StoredTuning, load_checkpoint, save_checkpoint

log = logging.getLogger(__name__)


def stored_tuning(
    store: Store,
    stored: StoredTuning,
    params: Mapping[str, Param[float]],
    start: Mapping[str, float],
) -> Tuning:
    """Rebuilds the format from its last checkpoint."""
    plan, saved = stored.plan, load_checkpoint(store, stored.id)
    luck = Luck(deals.table_key(plan.seed, plan.conditions.game, ["directions"]))
    checkpoint = msgspec.json.decode(saved, type=Checkpoint) if saved else None
    return Tuning(params, start, plan.conditions, plan.deals, bool(plan.against), luck, checkpoint)


def play_tuning(
    store: Store,
    stored: StoredTuning,
    form: Tuning,
    confinement: Confinement,
    workers: Workers,
    on_result: Callable[[], object],
) -> None:
    """Plays it to its end."""
    run_matches(_Run(store, stored, form, confinement, workers.count, on_result), workers)


@dataclass
class _Run:
    """One tuning while it is played."""

    store: Store
    stored: StoredTuning
    form: Tuning
    confinement: Confinement
    workers: int
    on_result: Callable[[], object]
    in_order = True

    def __post_init__(self) -> None:
        plan = self.stored.plan
        self._key = deals.table_key(plan.seed, plan.conditions.game, ["tuning"], plan.fresh_deals)
        self._bot, self._opponent = (
            versions_named(self.store, label)[0] for label in (plan.bot, plan.against or plan.bot)
        )
        self._warned: set[bool] = set()

    @property
    def done(self) -> bool:
        return self.form.done

    def next_matches(self) -> list[Match]:
        """Cuts the round's pairings so that no worker is idle. That changes no deal or result."""
        plan, pairings = self.stored.plan, self.form.next_pairings()
        return [
            Match(
                *(plan.conditions, self._entrants(pairing), self._key, block, self.confinement),
                fresh_deals=plan.fresh_deals,
                openings=openings_of(self.store, plan.conditions.openings, self._key, block),
            )
            for pairing in pairings
            for block in cut(pairing.deals, ceil(self.workers / len(pairings)))
        ]

    def record(self, match: Match, result: MatchResult) -> None:
        if result.broken:
            raise RulesError(
                f"The rules of {match.conditions.game} failed, so the tuning is unfinished. "
                "No bot is blamed.",
                output=result.broken.story,
            )
        self._warn_of_forfeits(match, result)
        before = self.form.checkpoint
        self.form.take_result(tuple(each.label for each in match.entrants), result.deals)
        if self.form.checkpoint is not before:
            checkpoint = msgspec.json.encode(self.form.checkpoint).decode()
            save_checkpoint(self.store, self.stored.id, checkpoint, self.done)
        self.on_result()

    def _entrants(self, pairing: TunedPairing) -> tuple[Entrant, ...]:
        """The format's labels tell copies apart, so that each has processes of its own."""
        texts = [(name, value) for name, value in self._bot.values if isinstance(value, str)]
        return tuple(
            Entrant(label, self._bot.program, (*values, *texts))
            if values
            else Entrant(label, self._opponent.program, self._opponent.values)
            for label, values in zip(pairing.table, pairing.values, strict=True)
        )

    def _warn_of_forfeits(self, match: Match, result: MatchResult) -> None:
        """Tells of the bot's first forfeit and of the opponent's, as no replay is kept."""
        for game in (game for deal in result.deals for game in deal.games):
            for forfeit in game.forfeits:
                entrant = match.entrants[game.bots[forfeit.seat]]
                if (theirs := entrant.label.startswith(OPPONENT)) not in self._warned:
                    self._warned.add(theirs)
                    own = spell_values(self.stored.plan.as_typed, entrant.values)
                    who = self._opponent.label if theirs else own
                    log.warning("%s forfeited a game (%s). %s", who, forfeit.kind, forfeit.detail)
