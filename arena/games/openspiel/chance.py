"""Decides OpenSpiel's chance nodes with a deal's luck."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from arena.games.luck import Luck


@dataclass
class Chance:
    """Labels each draw so that the seatings of a deal get the same luck, however they play.

    Dice are labelled by the turn and their place in it, so a long turn shifts no later one. Cards
    come after any number of bets, so they are labelled by how many are left to draw from.
    """

    luck: Luck
    by_turn: bool
    turn: int = 0
    mover: int | None = None
    draws: dict[int, int] = field(default_factory=dict)
    """How many each turn, or each size of pack, has had. So no label comes twice."""

    def note_move(self, seat: int) -> None:
        """Counts a new turn if another seat made the last move."""
        self.turn += seat != self.mover
        self.mover = seat

    def draw(self, outcomes: Sequence[tuple[int, float]]) -> int:
        """Picks one of a chance node's actions, each given with its probability."""
        if len(outcomes) == 1:  # no luck, so the game may still count as one without any
            return outcomes[0][0]
        stream = self.turn if self.by_turn else len(outcomes)
        count = self.draws[stream] = self.draws.get(stream, 0) + 1
        return outcomes[self.luck.pick([weight for _, weight in outcomes], stream, count)][0]

    def copy(self) -> Self:
        return replace(self, draws=dict(self.draws))
