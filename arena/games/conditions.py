"""The conditions of play, checked against a game's rules."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from arena.errors import ArenaError, suggest
from arena.games.contract import Option, Options, OptionValue, Rules
from arena.games.registry import find_rules

DEFAULT_MOVE_TIME = 1.0
_FLAGS = {"true": True, "yes": True, "on": True, "1": True}
_FLAGS |= {"false": False, "no": False, "off": False, "0": False}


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

    @classmethod
    def of(
        cls,
        rules: Rules,
        players: int = 2,
        options: Mapping[str, object] | None = None,
        move_time: float = DEFAULT_MOVE_TIME,
    ) -> Self:
        """Checks a user's choices and fills in the defaults. An option's value may be text."""
        if players not in rules.players:
            raise ArenaError(
                f"{rules.name} cannot be played by {players}; "
                f"choose a table of {table_sizes(rules)} players."
            )
        settings = {name: option.default for name, option in rules.options.items()}
        for name, value in (options or {}).items():
            if name not in settings:
                raise ArenaError(f"{rules.name} has no option '{name}'; {suggest(name, settings)}")
            settings[name] = _read_option(name, rules.options[name], value)
        return cls(rules.name, rules.version, players, settings, move_time)

    def rules(self) -> Rules:
        """The installed rules, provided that they are still the same."""
        try:
            rules = find_rules(self.game)
        except ArenaError as error:
            raise ArenaError(
                f"This was played with the game '{self.game}', which is no longer installed or "
                "does not load; install its package again."
            ) from error
        if rules.version != self.rules_version:
            raise ArenaError(
                f"This was played under version {self.rules_version} of the rules of {self.game}, "
                f"but version {rules.version} is installed; use the release that had those rules."
            )
        return rules


def table_sizes(rules: Rules) -> str:
    """Such as "2 to 4"."""
    low, high = rules.players[0], rules.players[-1]
    return str(low) if low == high else f"{low} to {high}"


def spell_option(value: OptionValue) -> str:
    """A setting as `--option` takes it."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def _read_option(name: str, option: Option, value: object) -> OptionValue:
    text = str(value).strip()
    if isinstance(option.default, bool):
        if text.lower() not in _FLAGS:
            raise ArenaError(f"The option {name} cannot be '{value}'; give true or false.")
        return _FLAGS[text.lower()]
    if isinstance(option.default, int):
        lowest = -(2**63) if option.minimum is None else option.minimum
        try:
            if lowest <= int(text) < 2**63:
                return int(text)
        except ValueError:
            pass
        floor = "" if option.minimum is None else f" of at least {option.minimum}"
        raise ArenaError(f"The option {name} cannot be '{value}'; give a whole number{floor}.")
    return text
