"""The conditions of play, checked against a game's rules."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from arena.engine.registry import find_rules, rules_of_version
from arena.errors import ArenaError, suggest
from arena.games.contract import Option, Options, OptionValue, RatedBy, Rules

DEFAULT_MOVE_TIME = 1.0
FLAGS = {"true": True, "yes": True, "on": True, "1": True}
FLAGS |= {"false": False, "no": False, "off": False, "0": False}


@dataclass(frozen=True)
class Book:
    """Stands for a book of openings, which the results folder holds."""

    name: str = field(compare=False)
    """Of the file that it was read from."""
    digest: str
    """A hash of its openings."""
    size: int


class ResignRule(NamedTuple):
    """A game is lost once both bots have valued it so for `moves` moves each, by `score`."""

    score: int
    moves: int


class DrawRule(NamedTuple):
    """A game is drawn once both have valued it within `score` of 0 for `moves` moves each."""

    score: int
    moves: int
    after: int
    """The full moves that are played in any case."""


@dataclass(frozen=True)
class Conditions:
    """All that games must share to be rated together."""

    game: str
    rules_version: int
    players: int
    options: Options
    """Every option, defaults included."""
    move_time: float
    """In seconds."""
    opening_moves: int = 0
    """How many first moves the referee makes at random, after those of any book."""
    rated_by: RatedBy = "places"
    time_bank: float = 0.0
    """The seconds over the move time that a seat may use in one game."""
    openings: Book | None = None
    resign: ResignRule | None = None
    draw: DrawRule | None = None

    @classmethod
    def of(
        cls,
        rules: Rules,
        players: int = 2,
        options: Mapping[str, object] | None = None,
        move_time: float = DEFAULT_MOVE_TIME,
        opening_moves: int | None = None,
        time_bank: float = 0.0,
    ) -> Self:
        """Checks a user's choices and fills in the defaults. An option's value may be text."""
        if players not in rules.players:
            raise ArenaError(
                f"{rules.name} cannot be played by {players}",
                hint=f"choose a table of {table_sizes(rules)} players.",
            )
        settings = {name: option.default for name, option in rules.options.items()}
        for spelling, value in (options or {}).items():
            if not (name := find_option(rules, spelling)):
                cure = suggest(spelling, settings)
                raise ArenaError(f"{rules.name} has no option '{spelling}'", hint=cure)
            settings[name] = _read_option(name, rules.options[name], value)
        opening = rules.opening_moves if opening_moves is None else opening_moves
        table = rules.name, rules.version, players, settings
        return cls(*table, move_time, opening, rules.rated_by, time_bank)

    def rules(self) -> Rules:
        """Finds the rules of that version: the installed ones, or one of their `earlier`."""
        try:
            rules = find_rules(self.game)
        except ArenaError as error:
            raise ArenaError(
                f"This was played with the game '{self.game}', which is no longer installed "
                "or does not load",
                hint=f"install its package again. {error}",
            ) from error
        if not (found := rules_of_version(rules, self.rules_version)):
            raise self._outdated(rules)
        return found

    @property
    def playable(self) -> bool:
        """Whether a game under them can still be played out."""
        try:
            return bool(self.rules())
        except ArenaError:
            return False

    @property
    def different_starts(self) -> int | None:
        """How many deals a table can play before a start comes again, if a book limits that."""
        return self.openings.size if self.openings and not self.opening_moves else None

    def require_current(self) -> None:
        """Raises unless new games may be played under them. Bots know only the installed rules."""
        if self.rules() is not (installed := find_rules(self.game)):
            raise self._outdated(installed)

    def _outdated(self, installed: Rules) -> ArenaError:
        return ArenaError(
            f"This was played under version {self.rules_version} of the rules of {self.game}, "
            f"but version {installed.version} is installed",
            hint="use the release that had those rules.",
        )


def find_option(rules: Rules, spelling: str) -> str | None:
    """Finds an option's name, whatever the letter case and with - for _."""
    if spelling in rules.options:
        return spelling
    names = {name.lower().replace("-", "_"): name for name in rules.options}
    return names.get(spelling.lower().replace("-", "_"))


def table_sizes(rules: Rules) -> str:
    """Words a game's table sizes, such as "2 to 4"."""
    low, high = rules.players[0], rules.players[-1]
    return str(low) if low == high else f"{low} to {high}"


def spell_option(value: OptionValue) -> str:
    """Spells a value as a user types it."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def spell_options(options: Options) -> str:
    """Spells rule options for one cell of a table."""
    return " ".join(f"{name}={spell_option(value)}" for name, value in options.items())


def spell_rule(rule: ResignRule | DrawRule | None) -> str | None:
    """Spells a rule of adjudication as a user types it."""
    return ",".join(map(str, rule)) if rule else None


def _read_option(name: str, option: Option, value: object) -> OptionValue:
    text = str(value).strip()
    if option.choices:
        choices = {spell_option(each): each for each in option.choices}
        choices = {name.casefold(): each for name, each in choices.items()} | choices
        if (chosen := choices.get(text, choices.get(text.casefold()))) is None:
            listed = ", ".join(map(spell_option, option.choices))
            raise ArenaError(
                f"The option {name} cannot be '{value}'", hint=f"give one of {listed}."
            )
        return chosen
    if isinstance(option.default, bool):
        if text.lower() not in FLAGS:
            raise ArenaError(f"The option {name} cannot be '{value}'", hint="give true or false.")
        return FLAGS[text.lower()]
    if isinstance(option.default, int):
        lowest = -(2**63) if option.minimum is None else option.minimum
        try:
            if lowest <= int(text) < 2**63:
                return int(text)
        except ValueError:
            pass
        floor = "" if option.minimum is None else f" of at least {option.minimum}"
        raise ArenaError(
            f"The option {name} cannot be '{value}'", hint=f"give a whole number{floor}."
        )
    return text
