"""Reads a setting's value, given in Python or as text. Each raises ValueError with the cure."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta, timezone
from numbers import Real
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from arena.engine.conditions import FLAGS, DrawRule, ResignRule
from arena.errors import UsageError, keyword
from arena.text import counted, invisible_character

T = TypeVar("T")

_FIXED_ZONES = {"UTC": UTC, "GMT": UTC, "AOE": timezone(timedelta(hours=-12), "AoE")}
_PLACES = {
    "America/New_York": "ET EST EDT",
    "America/Chicago": "CT CST CDT",
    "America/Denver": "MT MST MDT",
    "America/Los_Angeles": "PT PST PDT",
    "Europe/London": "BST",
    "Europe/Berlin": "CET CEST",
    "Europe/Athens": "EET EEST",
    "Australia/Sydney": "AEST AEDT",
}
_LARGEST_SCORE = 30_000
"""An engine's mate lies beyond it."""
_AMOUNT = re.compile(r"\s*(\d+(?:\.\d*)?|\.\d+)\s*([a-z]+)\s*", re.IGNORECASE | re.ASCII)


def checked(name: str, reader: Callable[[Any], T], value: object) -> T | None:
    """Reads the value of the keyword with that name, unless it is None."""
    try:
        return None if value is None else reader(value)
    except ValueError as error:
        raise UsageError("Invalid value for " + keyword(name) + f": {error}") from None


def is_given(value: object) -> bool:
    """Tells an argument that was set, even to 0, from one that was left out, off or empty."""
    return value is not False and value not in (None, (), [], {})


@dataclass(frozen=True)
class _Amount:
    """A number with a unit. Text without one is refused, as a guess could be 1000 times wrong."""

    name: str
    units: Mapping[str, float]
    decimals: int | None
    """To round to, so that 0.1s and 100ms are one condition of play."""
    span: tuple[str, str]
    like: str

    def __call__(self, value: object) -> Any:
        amount = self._read(value)
        low, high = self.span
        if not self._read(low) <= amount <= self._read(high):
            raise ValueError(f"{value!r} is out of range; give from {low} to {high}.")
        return round(amount, self.decimals)

    def _read(self, value: object) -> float:
        if isinstance(value, Real):
            return float(value)
        found = _AMOUNT.fullmatch(str(value))
        if not (found and found[2].lower() in self.units):
            raise ValueError(f"{value!r} is not a {self.name}; write it like {self.like}.")
        return float(found[1]) * self.units[found[2].lower()]


duration = _Amount(
    "duration",
    {"ms": 0.001, "s": 1, "sec": 1, "m": 60, "min": 60, "h": 3600},
    decimals=3,
    span=("1ms", "24h"),
    like="1s or 250ms",
)
time_bank = replace(duration, span=("0s", "24h"))
size = _Amount(
    "size",
    {"m": 2**20, "mb": 2**20, "mib": 2**20, "g": 2**30, "gb": 2**30, "gib": 2**30},
    decimals=None,
    span=("32MB", "4096GB"),
    like="512MB or 2GB",
)
upload_size = replace(
    size, units={"k": 2**10, "kb": 2**10, "kib": 2**10, **size.units}, span=("1kB", "500MB")
)


def whole(least: int, most: int | None = None) -> Callable[[object], int]:
    def read(value: object) -> int:
        with suppress(ValueError):
            if least <= (number := int(str(value))) <= (most or number):
                return number
        span = f"from {least} to {most:,}" if most else f"of {least} or more"
        raise ValueError(f"{value!r} will not do; give a whole number {span}.")

    return read


def one_of(choices: Collection[str]) -> Callable[[object], Any]:
    def read(value: object) -> str:
        if (word := str(value).lower()) not in choices:
            raise ValueError(f"{value!r} is not one of {', '.join(choices)}.")
        return word

    return read


def several(reader: Callable[[Any], T]) -> Callable[[object], tuple[T, ...]]:
    """Takes one value, or a list of them."""
    return lambda value: tuple(map(reader, _listed(value)))


def number(value: object) -> float:
    try:
        return float(str(value))
    except ValueError:
        raise ValueError(f"{value!r} is not a number; write it like 0.05.") from None


def two_numbers(value: object) -> tuple[float, ...]:
    if len(numbers := several(number)(value)) != 2:
        raise ValueError(f"it has {len(numbers)} values; give 2.")
    return numbers


def resign_rule(value: object) -> ResignRule:
    score, moves = _whole_numbers(value, "600,3")
    return ResignRule(whole(1, _LARGEST_SCORE)(score), whole(1, 10_000)(moves))


def draw_rule(value: object) -> DrawRule:
    score, moves, after = _whole_numbers(value, "20,8,34")
    return DrawRule(
        whole(0, _LARGEST_SCORE)(score), whole(1, 10_000)(moves), whole(0, 10_000)(after)
    )


def _whole_numbers(value: object, like: str) -> list[str]:
    """Takes a list, or text with commas."""
    parts = [part.strip() for each in _listed(value) for part in str(each).split(",")]
    if len(parts) != like.count(",") + 1:
        raise ValueError(f"it has {counted(len(parts), 'value')}; write it like {like}.")
    return parts


def file(value: Any) -> Path:
    if not str(value).strip():
        raise ValueError("it is empty; give a file.")
    return Path(str(value)).expanduser()


def flag(value: object) -> bool:
    words = FLAGS | {"t": True, "y": True, "f": False, "n": False, "": False}
    if (word := str(value).strip().lower()) not in words:
        raise ValueError(f"{value!r} will not do; give true or false.")
    return words[word]


def seed(value: object) -> str:
    if not (text := visible(str(value))):
        raise ValueError("it is empty; give some letters and digits.")
    return text


def moment(value: object) -> datetime:
    """Reads a date and a time with its zone, which is an offset or a name."""
    like = "write it like 2027-03-19 23:59 Europe/Prague, or 2027-03-19 23:59+01:00"
    text = " ".join(str(value).split())
    named = re.fullmatch(r"(.*\d) ([A-Za-z][\w/+-]+)", text)
    if named and (meant := _abbreviation(named[2])):
        raise ValueError(f"{named[2]} may mean several offsets; write the place, such as {meant}.")
    try:
        time = datetime.fromisoformat(named[1] if named else re.sub(" (?=[+-])", "", text))
        zone = (_FIXED_ZONES.get(named[2].upper()) or ZoneInfo(named[2])) if named else None
    except ValueError:
        raise ValueError(f"{text!r} is not a date and time; {like}.") from None
    except (KeyError, OSError):
        raise ValueError(f"{text!r} has an unknown time zone; {like}.") from None
    if ":" not in text:
        raise ValueError(f"{text!r} has no time of day; {like}.")
    if bool(time.tzinfo) == bool(zone):
        raise ValueError(f"{text!r} has {'two time zones' if zone else 'no time zone'}; {like}.")
    time = time.replace(tzinfo=time.tzinfo or zone)
    if time.utcoffset() != time.replace(fold=1).utcoffset():
        raise ValueError(f"the clocks change at {text!r}; give an offset, such as +01:00.")
    return time


def _abbreviation(zone: str) -> str | None:
    """Gives a place to write for an abbreviation. People say EST in summer too, an hour out."""
    if zone in ("CET", "EET", "WET"):  # as names of zones, these have summer time too
        return None
    if (word := zone.upper()) in _FIXED_ZONES or not re.fullmatch("[A-Z]{1,3}T", word):
        return None
    places = (place for place, words in _PLACES.items() if word in words.split())
    return next(places, "Europe/Prague or Asia/Kolkata")


def web_address(value: object) -> str:
    text = str(value).strip()
    with suppress(ValueError):  # such as a port that is no number up to 65535
        parts = urlsplit(text)
        plain = not (parts.query or parts.fragment) and text.isprintable()
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and plain:
            return text
    raise ValueError(f"{text!r} is not a web address; write it like https://example.org:8443/path.")


def visible(text: str) -> str:
    """Refuses a character that cannot be seen, or told from a space."""
    if character := invisible_character(text):
        raise ValueError(f"it holds {character}; type it again without.")
    return text


def rule_options(value: object) -> dict[str, object]:
    """Takes a mapping, or texts such as "KEY=VALUE". Of two with one key, the later wins."""
    if isinstance(value, Mapping):
        return {str(key).strip(): setting for key, setting in value.items()}
    options: dict[str, object] = {}
    for pair in _listed(value):
        key, equals, setting = str(pair).partition("=")
        if not (equals and key.strip()):
            raise ValueError(f"{pair!r} is not KEY=VALUE; `arena rules` lists the keys.")
        options[key.strip()] = setting
    return options


def _listed(value: object) -> list[object]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
