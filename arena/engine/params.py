"""A bot's parameters: how they are declared, and how a user gives them other values."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from math import isfinite
from numbers import Integral, Real
from typing import Generic, TypeVar

from arena.errors import ArenaError, suggest

Number = TypeVar("Number", bound=float)

Values = tuple[tuple[str, float], ...]
"""Parameters' names with their values, sorted."""


@dataclass(frozen=True)
class Param(Generic[Number]):
    """A number that a user may set or tune. As a class attribute, it reads as that number.

    If all three are whole numbers, so is every value.
    """

    default: Number
    _: KW_ONLY
    low: float
    high: float

    def __post_init__(self) -> None:
        numbers = self.default, self.low, self.high
        if not all(
            isinstance(n, Real) and not isinstance(n, bool) and isfinite(n) for n in numbers
        ):
            raise ValueError("a parameter's default, low and high must be finite numbers")
        if not (self.low <= self.default <= self.high and self.low < self.high):
            raise ValueError(
                f"a parameter's default, {self.default}, must lie between its low, {self.low}, "
                f"and a greater high, {self.high}"
            )

    def __get__(self, bot: object, owner: type | None = None) -> Number:
        return self.default


def is_whole(param: Param[float]) -> bool:
    return all(isinstance(number, Integral) for number in (param.default, param.low, param.high))


def split_values(bot: str) -> tuple[str, str]:
    """Cuts `mine.py:caution=0.7` at its colon. The second part is empty if it sets nothing."""
    base, _, settings = bot.rpartition(":")
    return (base, settings) if base and "=" in settings and "/" not in settings else (bot, "")


def read_values(settings: str, declared: Mapping[str, Param[float]], bot: str) -> Values:
    """Checks "caution=0.7,depth=3" against what a bot declares, and leaves out the defaults."""
    values: dict[str, float] = {}
    for setting in filter(str.strip, settings.split(",")):
        name, equals, text = map(str.strip, setting.partition("="))
        if not equals:
            raise ArenaError(
                f"'{setting}' sets no parameter of {bot}",
                hint="write NAME=VALUE, with a point for decimals and commas between parameters.",
            )
        if name not in declared:
            cure = suggest(name, declared) if declared else "it declares none."
            raise ArenaError(f"{bot} has no parameter '{name}'", hint=cure)
        if name in values:
            raise ArenaError(f"The parameter {name} of {bot} is given twice", hint="give it once.")
        values[name] = _read_value(text, declared[name], f"The parameter {name} of {bot}")
    return tuple(sorted(item for item in values.items() if item[1] != declared[item[0]].default))


def spell_values(bot: str, values: Values) -> str:
    """Writes a bot with its values as a user would type it."""
    settings = ",".join(f"{name}={value!r}".removesuffix(".0") for name, value in values)
    return f"{bot}:{settings}" if values else bot


def respell(bot: str) -> str:
    """Spells `Mine@2:b=1.0,a=.5` as it is stored, `mine:a=0.5,b=1@2`. Other text stays as it is."""
    base, settings = split_values(bot)
    settings, at, number = settings.partition("@")
    if not at:
        base, at, number = base.partition("@")
    pairs = (setting.partition("=") for setting in filter(str.strip, settings.split(",")))
    try:
        values = tuple(sorted((name.strip(), float(text)) for name, _, text in pairs))
    except ValueError:
        return bot
    return spell_values(base.casefold(), values) + at + number if values else bot


def _read_value(text: str, param: Param[float], subject: str) -> float:
    whole = is_whole(param)
    try:
        value = float(text)
    except ValueError:
        value = float("nan")
    if not param.low <= value <= param.high or (whole and not value.is_integer()):
        kind = "a whole number" if whole else "a number"
        raise ArenaError(
            f"{subject} cannot be '{text}'", hint=f"give {kind} from {param.low} to {param.high}."
        )
    return int(value) if whole else value
