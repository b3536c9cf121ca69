"""What an organiser may let one bot have beyond the sandbox: the network, and variables."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from arena.engine.params import split_values
from arena.errors import HostError, UsageError, keyword
from arena.v1 import bot_pb2

Names = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]

_PIECE = 8


@dataclass(frozen=True)
class Grant:
    """The network, with these variables. Their values are read only when the bot starts."""

    variables: tuple[str, ...] = ()

    def environment(self) -> dict[str, str]:
        for name in self.variables:
            if name not in os.environ:
                raise HostError(
                    f"A bot has been granted the variable {name}, which is not set",
                    hint="set it wherever the games are played.",
                )
        return {name: os.environ[name] for name in self.variables}

    def mask(self, text: str) -> str:
        """Stars out the variables' values, and any piece of one that a cut has left."""
        hidden: set[int] = set()
        for value in filter(None, self.environment().values()):
            size = min(_PIECE, len(value))
            pieces = {value[start : start + size] for start in range(len(value) - size + 1)}
            for piece in pieces:
                start = -1
                while (start := text.find(piece, start + 1)) >= 0:
                    hidden.update(range(start, start + size))
        return "".join("*" if n in hidden else c for n, c in enumerate(text)) if hidden else text

    def mask_response(self, response: bot_pb2.PlayResponse) -> None:
        for problem in response.problems:
            problem.text = self.mask(problem.text)
        for note in response.notes:
            note.text = self.mask(note.text)
            for name in [name for name in note.counts if self.mask(name) != name]:
                del note.counts[name]


@dataclass(frozen=True)
class Grants:
    """The bots that one call gives the network, and the variables that they get."""

    bots: tuple[str, ...] = ()
    variables: tuple[str, ...] = ()

    @classmethod
    def of(cls, allow_network: Names | None, env: Names | None) -> Self:
        """Reads a call's arguments, and raises for a variable that is not set."""
        grants = cls(_several(allow_network), tuple(sorted(set(_several(env)))))
        if grants.variables and not grants.bots:
            raise UsageError(
                keyword("env") + " is for a bot that has the network",
                hint="name it with " + keyword("allow_network") + ".",
            )
        for name in grants.variables:
            if name not in os.environ:  # not quoted, as it may be the key itself
                raise UsageError(
                    keyword("env") + " names a variable that is not set",
                    hint="set it first, and give only its name.",
                )
        return grants

    def to(self, bot: str | os.PathLike[str]) -> Grant | None:
        """Gives the grant of a path or a stored bot, if it has one."""
        return Grant(self.variables) if any(_means(each, bot) for each in self.bots) else None

    def require_among(self, bots: Iterable[str | os.PathLike[str]]) -> None:
        """Raises if a grant is for none of a call's bots."""
        for named in set(self.bots) - {
            each for bot in bots for each in self.bots if _means(each, bot)
        }:
            raise UsageError(
                keyword("allow_network", named) + " is none of the bots that are given",
                hint="give the same path for both.",
            )


NO_GRANTS = Grants()


def _several(names: Names | None) -> tuple[str, ...]:
    several = [names] if isinstance(names, str | os.PathLike) else names or ()
    return tuple(os.fspath(each) for each in several)


def _means(named: str, bot: str | os.PathLike[str]) -> bool:
    """Goes by the path, or else by the file's name, and never by a name that a bot claims."""
    wanted, path = (Path(split_values(os.fspath(each))[0]) for each in (named, bot))
    if os.path.lexists(wanted):
        return os.path.realpath(wanted) == os.path.realpath(path)
    return str(wanted) in (path.name, path.stem)
