"""A contest's settings in a TOML file, under the flags' names."""

import logging
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self, TypeVar
from urllib.parse import unquote, urlsplit

import tomli_w

from arena.engine.conditions import spell_option
from arena.errors import ArenaError, keyword, suggest
from arena.runtime.confinement import MB, BuildGuards
from arena.settings import values
from arena.settings.declared import DECLARED, Builds, Settings, declared_in
from arena.text import LARGEST_TEXT, decode_text, line_of, parse_toml

log = logging.getLogger(__name__)

CONTEST_FILE = "arena.toml"

KEYS = tuple(name.replace("_", "-") for name in DECLARED)
Group = TypeVar("Group")


@dataclass(frozen=True)
class Config:
    """A value is checked only when it is used, so a command passes over those of others."""

    path: Path = Path()
    entries: Mapping[str, tuple[str, object]] = field(default_factory=dict)
    """By setting, where it stands and its value."""
    found: bool = False
    """Whether it only lay in the working folder, which may be a stranger's hand-in."""
    _ignored: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, named: Path | None) -> Self:
        """Reads the named file, or else the working folder's, if that has one."""
        if named is not None:
            return cls.read(named)
        if not (path := Path(CONTEST_FILE)).is_file():
            return cls()
        log.info("Using the settings in %s.", path)
        return replace(cls.read(path), found=True)

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            with path.open("rb") as file:
                text = decode_text(file.read(LARGEST_TEXT + 1), str(path))
        except OSError as error:
            cause = f"{path} cannot be read ({error.strerror})"
            raise ArenaError(cause, hint="check the path.") from error
        entries = {}
        for spelling, value in parse_toml(text, str(path)).items():
            key = spelling.strip().lower().replace("_", "-")
            key = {"games": "game", "options": "option"}.get(key, key)
            if key not in KEYS:
                raise ArenaError(
                    f"{path} has the unknown key {spelling!r}", hint=suggest(key, KEYS)
                )
            place = f"{path}, line {line_of(spelling, text)}, the key {spelling}"
            entries[key.replace("-", "_")] = place, value
        return cls(path, entries)

    def get(self, name: str) -> Any:
        """Gives a setting's checked value, or None if the file has none."""
        if name not in self.entries:
            return None
        place, value = self.entries[name]
        try:
            setting = DECLARED[name].read(_as_typed(name, value))
        except ValueError as error:
            raise ArenaError(f"In {place}: {error}") from error
        if name == "openings":
            return self.path.parent / setting
        if not (self.found and DECLARED[name].loosens(setting)):
            return setting
        if name not in self._ignored:
            self._ignored.add(name)
            log.warning(
                f"In {place}: it is ignored, as a file that was only found may be a "
                "stranger's; if it is yours, name it with " + keyword("config", CONTEST_FILE) + ".",
            )
        return None

    def group(self, kind: type[Group]) -> Group:
        """Gives a group of settings as the file has them, with defaults for the rest."""
        found = {name: self.get(name) for name in declared_in(kind)}
        return kind(**{name: value for name, value in found.items() if value is not None})

    def settings(self, arguments: Mapping[str, object]) -> Settings:
        """Checks the settings among a call's arguments. Each that is None comes from the file."""
        found: dict[str, Any] = {}
        for name in filter(declared_in(Settings).__contains__, arguments):
            chosen = values.checked(name, DECLARED[name].read, arguments[name])
            if name == "option":  # one that is given overrides only its namesake
                chosen = (self.get(name) or {}) | (chosen or {})
            found[name] = self.get(name) if chosen is None else chosen
        given = {name for name in found if values.is_given(arguments[name])}
        return Settings(
            **{k: value for k, value in found.items() if value is not None}, given=given
        )

    def guards(self) -> BuildGuards | None:
        """Gives the guards on builds, if the file asks for them."""
        if self.entries.keys().isdisjoint(declared_in(Builds)):
            return None
        builds = self.group(Builds)
        index = builds.package_index or None
        if index and not re.match(r"https?://[^/]", index, re.IGNORECASE):
            folder = self.path.parent / Path(unquote(index.removeprefix("file://"))).expanduser()
            if not folder.is_dir():
                raise ArenaError(
                    f"In {self.entries['package_index'][0]}: give an address that starts with "
                    "https:// or http://, or a folder of wheels."
                )
            index = folder.resolve().as_uri()
        return BuildGuards(index, builds.build_network)

    def with_given(self, settings: Settings) -> Self:
        """Adds the public settings that a call was given, as the file would have them."""
        entries = dict(self.entries)
        for name in (name for name in settings.given if DECLARED[name].public):
            value = getattr(settings, name)
            if DECLARED[name].metavar == "DURATION":
                value = f"{round(value * 1000)}ms"
            elif DECLARED[name].metavar == "SIZE":
                value = f"{round(value / MB)}MB"
            elif name == "game":
                value = value[0] if len(value) == 1 else list(value)
            entries[name] = name, value
        return replace(self, entries=entries)

    def public_text(self, hosted: bool = False) -> str:
        """Writes an arena.toml with which a contestant's commands apply the contest's rules."""
        names = [name for name, each in DECLARED.items() if each.public and name in self.entries]
        public = {name: self.entries[name][1] for name in names}
        index = urlsplit(str(public.get("package_index", "")))
        if "@" in index.netloc or index.query or not index.hostname:  # a password, or our own disk
            public.pop("package_index", None)
        if hosted and self.get("build_network") is None:  # a host guards builds even so
            public["build_network"] = False
        return tomli_w.dumps({name.replace("_", "-"): value for name, value in public.items()})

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
    if name not in ("results", "openings", "option", "title"):
        texts = [values.visible(text) for text in texts]
    if DECLARED[name].many or name in ("bounds", "resign", "draw"):
        return texts
    if len(listed) != 1:
        raise ValueError(f"it has {len(listed)} values; give 1.")
    return texts[0]
