"""A bot as the referee knows it, and what it says that it plays."""

from dataclasses import dataclass

from arena.runtime.program import Folders, Program


@dataclass(frozen=True)
class Entrant:
    label: str
    """Such as "honest@1"."""
    program: Program

    @property
    def remote(self) -> bool:
        return self.program.manifest.address is not None


@dataclass(frozen=True)
class Capabilities:
    """The games and table sizes that a bot plays. Empty means any."""

    games: tuple[str, ...] = ()
    players: tuple[int, ...] = ()

    def cover(self, game: str, players: int) -> bool:
        return game in (self.games or [game]) and players in (self.players or [players])


@dataclass(frozen=True)
class Candidate:
    """A bot that can be started, whether or not it has been entered."""

    label: str
    program: Program
    folders: Folders

    @property
    def entrant(self) -> Entrant:
        return Entrant(self.label, self.program)
