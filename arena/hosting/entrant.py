"""A bot as the referee knows it, and what it says that it plays."""

from dataclasses import dataclass

from arena.hosting.submission.program import Program


@dataclass(frozen=True)
class Entrant:
    label: str
    """Such as "honest@1"."""
    program: Program

    @property
    def remote(self) -> bool:
        return self.program.manifest.address is not None


@dataclass(frozen=True)
class Claims:
    """Empty means anything."""

    games: tuple[str, ...] = ()
    players: tuple[int, ...] = ()

    def cover(self, game: str, players: int) -> bool:
        return game in (self.games or [game]) and players in (self.players or [players])
