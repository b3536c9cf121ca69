"""A bot's parameters: how they are declared, and how a user gives them other values."""

import re
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from hashlib import sha256
from math import isfinite
from numbers import Integral, Real
from typing import Any, Generic, TypeVar

from arena.errors import ArenaError, suggest

Value = TypeVar("Value", bound=float | str)

Values = tuple[tuple[str, float | str], ...]
"""Parameters' names with their values, sorted."""

_LONGEST_TEXT = 500
_SETTINGS = re.compile(r"(.+?):(\s*\w+\s*=.*)", re.DOTALL)


class HiddenText(str):
    """A value that a bot's name does not show."""


@dataclass(frozen=True)
class Param(Generic[Value]):
    """A number that a user may set or tune, or a text. As a class attribute, it reads as its value.

    A number needs `low` and `high`. If all three are whole numbers, so is every value.
    """

    default: Value
    _: KW_ONLY
    low: float = 0
    high: float = 0
    hidden: bool = False
    """Keeps a text's value out of the bot's public name."""

    def __post_init__(self) -> None:
        if isinstance(self.default, str) and self.low == self.high == 0:
            return
        if self.hidden:
            raise ValueError("only a parameter that is text can be hidden")
        numbers: tuple[Any, ...] = self.default, self.low, self.high
        if not all(
            isinstance(n, Real) and not isinstance(n, bool) and isfinite(n) for n in numbers
        ):
            raise ValueError("a parameter's default, low and high must be finite numbers")
        if not (self.low <= numbers[0] <= self.high and self.low < self.high):
            raise ValueError(
                f"a parameter's default, {self.default}, must lie between its low, {self.low}, "
                f"and a greater high, {self.high}"
            )

    def __get__(self, bot: object, owner: type | None = None) -> Value:
        return self.default


def is_whole(param: Param[Any]) -> bool:
    return all(isinstance(number, Integral) for number in (param.default, param.low, param.high))


def split_values(bot: str) -> tuple[str, str]:
    """Cuts `mine.py:caution=0.7` at its colon. The second part is empty if it sets nothing."""
    if found := _SETTINGS.fullmatch(bot):  # a text may hold further colons
        return found[1], found[2]
    base, _, settings = bot.rpartition(":")
    return (base, settings) if base and "=" in settings and "/" not in settings else (bot, "")


def read_values(settings: str, declared: Mapping[str, Param[Any]], bot: str) -> Values:
    """Checks "caution=0.7,depth=3" against what a bot declares, and leaves out the defaults."""
    values: dict[str, float | str] = {}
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
    settings = ",".join(f"{name}={_spell_value(value)}" for name, value in values)
    return f"{bot}:{settings}" if values else bot


def _spell_value(value: float | str) -> str:
    if isinstance(value, HiddenText):  # a tag, which still tells two such bots apart
        return "#" + sha256(value.encode()).hexdigest()[:6]
    return value if isinstance(value, str) else repr(value).removesuffix(".0")


def respell(bot: str) -> str:
    """Spells `Mine@2:b=1.0,a=.5` as it is stored, `mine:a=0.5,b=1@2`. Other text stays as it is."""
    base, settings = split_values(bot)
    settings, at, number = settings.partition("@")
    if not at:
        base, at, number = base.partition("@")
    pairs = (setting.partition("=") for setting in filter(str.strip, settings.split(",")))
    values = tuple(sorted({name.strip(): _guess(text) for name, _, text in pairs}.items()))
    return spell_values(base.casefold(), values) + at + number if values else bot


def _guess(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return text.strip()


def _read_value(text: str, param: Param[Any], subject: str) -> float | str:
    if isinstance(param.default, str):
        if (
            len(text) > _LONGEST_TEXT
            or not text.isprintable()
            or ("@" in text and not param.hidden)
        ):
            raise ArenaError(
                f"{subject} cannot be {text[:60]!r}",
                hint=f"give up to {_LONGEST_TEXT} visible characters, without a comma or an @.",
            )
        return HiddenText(text) if param.hidden else text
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
