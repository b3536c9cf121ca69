"""The kinds of value that flags take."""

import re
from collections.abc import Mapping
from typing import Any

import click

from arena.errors import ArenaError
from arena.games.registry import find_rules, game_entry_points

_AMOUNT = re.compile(r"\s*(\d+(?:\.\d*)?|\.\d+)\s*([a-z]+)\s*", re.IGNORECASE | re.ASCII)


class _Amount(click.ParamType):  # type: ignore[type-arg]
    """A number with a unit. A bare number is refused, as a guess could be 1000 times wrong."""

    def __init__(self, name: str, units: Mapping[str, float], span: tuple[str, str], like: str):
        self.name = name
        self._units = units
        self._span = span
        self._like = like

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        amount = self._read(str(value))
        if amount is None:
            self.fail(f"{value!r} is not a {self.name}; write it like {self._like}.", param, ctx)
        low, high = self._span
        if not (self._read(low) or 0) <= amount <= (self._read(high) or 0):
            self.fail(f"{value!r} is out of range; give from {low} to {high}.", param, ctx)
        return amount

    def _read(self, text: str) -> float | None:
        found = _AMOUNT.fullmatch(text)
        unit = found and self._units.get(found[2].lower())
        if not (found and unit):
            return None
        # To whole bytes or milliseconds, so that 0.1s and 100ms are one condition of play.
        return round(float(found[1]) * unit, 3 if self is DURATION else None)


DURATION = _Amount(
    "duration",
    {"ms": 0.001, "s": 1, "sec": 1, "m": 60, "min": 60, "h": 3600},
    ("1ms", "24h"),
    like="1s or 250ms",
)
SIZE = _Amount(
    "size",
    {"m": 2**20, "mb": 2**20, "mib": 2**20, "g": 2**30, "gb": 2**30, "gib": 2**30},
    ("32MB", "4096GB"),
    like="512MB or 2GB",
)


class Count(click.IntRange):
    """A whole number, with an error that says which are allowed."""

    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return super().convert(value, param, ctx)
        except click.BadParameter:
            span = f"from {self.min} to {self.max:,}" if self.max else f"of {self.min} or more"
            self.fail(f"{value!r} will not do; give a whole number {span}.", param, ctx)


def read_settings(pairs: tuple[str, ...]) -> dict[str, str]:
    """The values of --option. Of two with one key, the later wins."""
    settings = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not (equals and key.strip()):
            raise click.BadParameter(f"{pair!r} is not KEY=VALUE; `arena rules` lists the keys.")
        settings[key.strip().lower().replace("-", "_")] = value
    return settings


def game_name(text: str, stored: set[str]) -> str:
    """A game that is installed, or that stored results were played with."""
    if text.casefold() in stored:
        return text.casefold()
    try:
        return find_rules(text).name
    except ArenaError:
        if text in game_entry_points():  # it does not load, but its results still open
            return text
        raise


def complete_game(context: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    return [name for name in game_entry_points() if name.startswith(start)]
