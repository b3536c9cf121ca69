"""A bot as the referee knows it, and what it says that it plays."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from arena.engine.params import Param, Values
from arena.runtime.program import Folders, Manifest, Program
from arena.v1 import bot_pb2


@dataclass(frozen=True)
class Entrant:
    label: str
    """Such as "honest@1"."""
    program: Program
    values: Values = ()
    """Those of its parameters that are not at their defaults."""

    @property
    def identity(self) -> tuple[Program, str]:
        """What entrants that may share processes have in common. Values come with each request."""
        return self.program, "" if self.values else self.label

    @property
    def remote(self) -> bool:
        return self.program.manifest.address is not None


@dataclass(frozen=True)
class Capabilities:
    """The games and table sizes that a bot plays. Empty means any."""

    games: tuple[str, ...] = ()
    players: tuple[int, ...] = ()
    games_at_once: int | None = None
    params: Mapping[str, Param[Any]] = field(default_factory=dict, hash=False)
    """Like `games_at_once`, it is known only of a bot that has just been started."""
    concurrent: bool = False
    """Whether it works on all turns of a request at once, as one that waits for a server does."""
    many_tables: bool = False
    """Whether a request may hold its turns from several tables."""

    @classmethod
    def of(cls, hello: bot_pb2.HelloResponse, manifest: Manifest) -> Self:
        """Reads a greeting, over which the manifest wins. Raises ValueError for a bad parameter."""
        params = dict(manifest.params) or {each.name: _declared(each) for each in hello.params}
        games = manifest.games or tuple(hello.games)
        players = manifest.players or tuple(hello.players)
        many_tables = hello.many_tables and not (hello.games_at_once or hello.concurrent)
        at_once = hello.games_at_once or None
        return cls(games, players, at_once, params, hello.concurrent, many_tables)

    def settings(self, values: Values) -> dict[str, float | str]:
        """Gives every parameter's value, which is its default unless it is among these."""
        return {name: param.default for name, param in self.params.items()} | dict(values)

    def cover(self, game: str, players: int) -> bool:
        return game in (self.games or [game]) and players in (self.players or [players])


@dataclass(frozen=True)
class Candidate:
    """A bot that can be started, whether or not it has been entered."""

    label: str
    program: Program
    folders: Folders
    values: Values = ()

    @property
    def entrant(self) -> Entrant:
        return Entrant(self.label, self.program, self.values)


def _declared(message: bot_pb2.Param) -> Param[Any]:
    if not message.name.isidentifier():
        raise ValueError("a parameter's name has only letters, digits and underscores")
    if message.HasField("text"):
        return Param(message.text, hidden=message.hidden)
    param = Param(message.value, low=message.low, high=message.high)
    if message.whole:
        return Param(round(param.default), low=round(param.low), high=round(param.high))
    return param
