"""A stored bot: what to run, and the folders that it needs."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal, Protocol, Self

from arena.engine.params import Param
from arena.games.notation import ENGINE_GAMES
from arena.runtime.grants import Grant


class Folders(Protocol):
    """Where stored folders lie."""

    def folder(self, digest: str) -> Path: ...


@dataclass(frozen=True)
class Manifest:
    """What a bot says about itself. Exactly one of `script`, `command` and `address` is set."""

    name: str | None = None
    author: str | None = None
    games: tuple[str, ...] = ()
    """Empty leaves it to the bot's own greeting."""
    script: str | None = None
    """A Python file for the SDK to run, relative to the bot's folder."""
    command: tuple[str, ...] | None = None
    """A program and its arguments, run in the bot's folder."""
    address: str | None = None
    """Where a remote bot listens: `host:port` or `unix:/path`."""
    build: tuple[str, ...] | None = None
    """A program and its arguments, run once in a copy of the bot's folder."""
    requirements: tuple[str, ...] = ()
    """Arguments for `pip install`, in a standard spelling and order."""
    protocol: Literal["grpc", "lines", "uci", "gtp"] = "grpc"
    """What the command speaks."""
    players: tuple[int, ...] = ()
    """The table sizes that it plays. Empty leaves it to the bot's own greeting."""
    params: tuple[tuple[str, Param[Any]], ...] = ()
    """Its parameters with their names, sorted. Empty leaves them to the bot's own greeting."""
    go: str | None = None
    """What limits an engine's search. None tells it the clock."""
    options: tuple[tuple[str, str], ...] = ()
    """An engine's own, with their values, in the order in which they are set."""

    def __post_init__(self) -> None:
        if [self.script, self.command, self.address].count(None) != 2:
            raise ValueError("a manifest has exactly one of script, command and address")

    @property
    def is_engine(self) -> bool:
        """Whether it speaks UCI or GTP, and so knows the rules of its game."""
        return self.protocol in ENGINE_GAMES

    def to_json(self) -> str:
        """Gives the stored form, in which a field may be added, with a default, but not renamed."""
        return json.dumps(asdict(self), sort_keys=True)

    @classmethod
    def from_json(cls, text: str) -> Self:
        fields: dict[str, Any] = {
            key: tuple(value) if isinstance(value, list) else value
            for key, value in json.loads(text).items()
        }
        fields["params"] = tuple((name, Param(**each)) for name, each in fields.get("params", ()))
        fields["options"] = tuple(map(tuple, fields.get("options", ())))
        return cls(**fields)


@dataclass(frozen=True)
class Program:
    manifest: Manifest
    source: str
    """The digest of the files as submitted, which is what makes a version."""
    files: str
    """The digest of the folder to run in: what the build left, or else the source."""
    packages: str | None
    """The digest of the folder of Python requirements, for the bot's import path."""
    grant: Grant | None = None
    """Set only if the organiser has given it the network. Nothing in its files can do that."""
