"""A contest's settings in a TOML file, under the flags' names."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self, get_args

from arena.api import values
from arena.engine.conditions import spell_option
from arena.errors import ArenaError, suggest
from arena.runtime.sandbox import SandboxMode
from arena.text import LARGEST_TEXT, decode_text, line_of, parse_toml

# Those that describe a contest. What describes one run, such as `resume`, is not among them.
READERS: Mapping[str, Callable[[Any], Any]] = {
    "game": values.several(str),
    "players": values.whole(2),
    "deals": values.whole(1, 100_000_000),
    "move_time": values.duration,
    "option": values.rule_options,
    "opening_moves": values.whole(0, 10_000),
    "seed": values.seed,
    "memory": values.size,
    "sandbox": values.one_of(get_args(SandboxMode)),
    "fresh_deals": values.flag,
    "no_house": values.flag,
    "jobs": values.whole(1, 1024),
    "cluster": str,
    "results": str,
    "allow_remote": values.flag,
    "bounds": values.two_numbers,
    "error": values.number,
    "max_deals": values.whole(1, 100_000_000),
}
KEYS = tuple(name.replace("_", "-") for name in READERS)
_TAKE_LISTS = ("game", "option", "bounds")


@dataclass(frozen=True)
class Config:
    """A value is checked only when it is used, so a command passes over those of others."""

    path: Path = Path()
    entries: Mapping[str, tuple[str, object]] = field(default_factory=dict)
    """By setting, where it stands and its value."""

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            with path.open("rb") as file:
                text = decode_text(file.read(LARGEST_TEXT + 1), str(path))
        except OSError as error:
            problem = f"{path} cannot be read ({error.strerror}); check the path."
            raise ArenaError(problem) from error
        entries = {}
        for spelling, value in parse_toml(text, str(path)).items():
            key = spelling.strip().lower().replace("_", "-")
            key = {"games": "game", "options": "option"}.get(key, key)
            if key not in KEYS:
                raise ArenaError(f"{path} has the unknown key {spelling!r}; {suggest(key, KEYS)}")
            place = f"{path}, line {line_of(spelling, text)}, the key {spelling}"
            entries[key.replace("-", "_")] = place, value
        return cls(path, entries)

    def get(self, name: str) -> Any:
        """Gives a setting's checked value, or None if the file has none."""
        if name not in self.entries:
            return None
        place, value = self.entries[name]
        try:
            return READERS[name](_as_typed(name, value))
        except ValueError as error:
            raise ArenaError(f"In {place}: {error}") from error

    def results(self) -> Path | None:
        """Gives the results folder, whose path starts beside the file."""
        folder = self.get("results")
        return None if folder is None else self.path.parent / Path(folder).expanduser()


def _as_typed(name: str, value: Any) -> str | list[str]:
    """Turns a value into text, so that `move-time = 250` is refused like its flag."""
    if name == "option" and isinstance(value, dict):
        value = [f"{key}={spell_option(setting)}" for key, setting in value.items()]
    listed = value if isinstance(value, list) else [value]
    if any(isinstance(each, list | dict) for each in listed):
        raise ValueError("it holds a table or a list of lists; give a plain value.")
    texts = list(map(spell_option, listed))
    if name not in ("results", "option"):
        texts = [values.visible(text) for text in texts]
    if name in _TAKE_LISTS:
        return texts
    if len(listed) != 1:
        raise ValueError(f"it has {len(listed)} values; give 1.")
    return texts[0]
