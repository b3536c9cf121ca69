"""Decides which tournaments to hold and at which tables, and writes that down before any game."""

import logging
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from arena.errors import ArenaError, suggest
from arena.games.conditions import Conditions, table_sizes
from arena.games.contract import Rules
from arena.games.registry import find_rules, installed_games
from arena.store import tournaments
from arena.store.bots import Version
from arena.store.database import Store
from arena.store.tournaments import Settings, Tournament
from arena.tournament.schedule import choose_tables

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Wishes:
    """The conditions that a user asked for, before they are fitted to each game."""

    games: Sequence[str]
    """Empty means every game that enough of the field plays."""
    players: int
    options: Mapping[str, object]
    """Each applies to the games that have it."""
    move_time: float

    def conditions(self) -> list[Conditions]:
        """For each game that may be played. Raises if a wish fits none of them."""
        named = {find_rules(game).name: find_rules(game) for game in self.games}
        games = list(named.values()) or self._games_of_this_size()
        options = options_by_game(games, self.options)
        return [
            Conditions.of(rules, self.players, options[rules.name], self.move_time)
            for rules in games
        ]

    def warn_of_idle_options(self, played: Sequence[Conditions]) -> None:
        """No error, since one file of settings may serve several games."""
        for name in self.options:
            if not any(name in conditions.options for conditions in played):
                games = " or ".join(conditions.game for conditions in played)
                log.warning("The option %s changes nothing, as it is not one of %s.", name, games)

    def _games_of_this_size(self) -> list[Rules]:
        games = installed_games().values()
        if fitting := [rules for rules in games if self.players in rules.players]:
            return fitting
        sizes = ", ".join(f"{table_sizes(rules)} for {rules.name}" for rules in games)
        raise ArenaError(f"No game can be played by {self.players}; give --players {sizes}.")


def options_by_game(
    games: Sequence[Rules], options: Mapping[str, object]
) -> dict[str, dict[str, object]]:
    """Gives each option to the games that have it. Raises if none has."""
    known = {name for rules in games for name in rules.options}
    for name in options:
        if name not in known:
            whose = " or ".join(rules.name for rules in games)
            raise ArenaError(f"There is no option '{name}' in {whose}; {suggest(name, known)}")
    return {
        rules.name: {name: value for name, value in options.items() if name in rules.options}
        for rules in games
    }


def new_seed() -> str:
    return secrets.token_hex(16)


def fields_by_game(
    wishes: Wishes, field: Sequence[Version], focus: Version | None = None
) -> list[tuple[Conditions, list[Version]]]:
    """Each game to play, with those of the field that play it."""
    everyone = list({v.label: v for v in [*field, *([focus] if focus else [])]}.values())
    chosen, reasons = [], []
    for conditions in wishes.conditions():
        game, players = conditions.game, conditions.players
        able = [version for version in everyone if version.claims.cover(game, players)]
        if focus and focus not in able:
            reasons.append(f"{focus.label} does not play {game} at a table of {players}")
        elif len(able) < players:
            who = ", ".join(version.label for version in able)
            only = f"only {who} {'plays' if len(able) == 1 else 'play'}" if able else "none plays"
            reasons.append(f"{game} needs {players} bots, and {only} it at that size")
        else:
            chosen.append((conditions, able))
    if not chosen or (wishes.games and reasons):
        raise ArenaError(
            f"There are too few bots: {', and '.join(reasons)}; name or submit more, or change "
            "--game or --players."
        )
    wishes.warn_of_idle_options([conditions for conditions, _ in chosen])
    return chosen


def plan_tournament(store: Store, settings: Settings, field: Sequence[Version]) -> int:
    """Returns the new tournament's id."""
    labels = [version.label for version in field]
    focus = [settings.focus] if settings.focus else []
    schedule = choose_tables(labels, settings.conditions.players, focus)
    with store.writing():
        tournament_id = tournaments.create_tournament(store, settings)
        tournaments.add_tables(store, tournament_id, schedule.tables, schedule.complete)
    return tournament_id


def check_extensible(tournament: Tournament) -> None:
    name = f"Tournament {tournament.id}"
    if tournament.settings.kind == "duel":
        raise ArenaError(f"{name} is a duel, which cannot be extended; run `arena duel` again.")
    if tournament.void:
        raise ArenaError(f"{name} is void; restore it with `arena void --undo {tournament.id}`.")
    if not tournament.finished_at:
        raise ArenaError(f"{name} is unfinished; finish it with `arena tournament --resume`.")
    tournament.conditions.rules()


def plan_extension(
    store: Store, tournament: Tournament, late: Sequence[Version], deals: int | None
) -> None:
    """Adds tables for late entries, and raises every table to that many deals."""
    settings, conditions = tournament.settings, tournament.conditions
    present = {version.label for version in tournaments.entrants_of(store, tournament.id)}
    for version in late:
        if not version.claims.cover(conditions.game, conditions.players):
            raise ArenaError(
                f"{version.label} does not play {conditions.game} at a table of "
                f"{conditions.players}; leave it out, or extend another tournament."
            )
    new = {version.label for version in late} - present
    deals = deals or settings.deals
    if late and not new and deals == settings.deals:
        raise ArenaError(
            f"{late[0].label} is in tournament {tournament.id} already; name a bot that is not, "
            "or give --deals a larger total."
        )
    if deals < settings.deals or (deals == settings.deals and not new):
        raise ArenaError(
            f"Tournament {tournament.id} has {settings.deals} deals a table already; name a bot "
            "that is not in it, or give --deals a larger total."
        )
    with store.writing():
        if new:
            focus = [settings.focus] if settings.focus else new
            schedule = choose_tables([*present, *new], conditions.players, focus)
            tables = [table for table in schedule.tables if new.intersection(table)]
            tournaments.add_tables(store, tournament.id, tables, schedule.complete)
        tournaments.reopen(store, tournament.id, deals)
