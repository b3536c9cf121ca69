"""Which bots are surely among the best K, and which are still in doubt."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from arena.ratings.group import Group

Side = Literal["in", "out", "in_doubt"]

_STRICTNESS = 2.8 / 1.96
"""Widens the 95% intervals to 2.8 standard errors, as they are looked at after every round."""


@dataclass(frozen=True)
class Cut:
    sides: dict[str, Side]
    """By bot, the best first."""
    widest_gap: float
    """The most that a bot in doubt can be from one across the cut."""
    too_close: bool
    """Whether every gap in doubt is known to be small."""

    @classmethod
    def in_doubt(cls, bots: Iterable[str]) -> Self:
        return cls(dict.fromkeys(bots, "in_doubt"), float("inf"), too_close=False)

    def bots(self, side: Side) -> list[str]:
        return [bot for bot in self.sides if self.sides[bot] == side]


def cut_below(place: int, groups: Sequence[Group], unranked: Collection[str] = ()) -> Cut:
    """Compares every bot above the cut with every bot below it. The unranked take no place."""
    bots = [each.bot for group in groups for each in group.ratings if each.bot not in unranked]
    if len(groups) != 1:  # not all have met yet
        return Cut.in_doubt(bots)
    if len(bots) <= place:  # the others have been disqualified
        return Cut(dict.fromkeys(bots, "in"), 0, too_close=False)
    leads, margins = (each[:place, place:] for each in groups[0].differences(bots))
    unclear = leads <= margins * _STRICTNESS
    doubts = np.hstack([unclear.any(axis=1), unclear.any(axis=0)])
    sides: dict[str, Side] = {
        bot: "in_doubt" if doubts[rank] else "in" if rank < place else "out"
        for rank, bot in enumerate(bots)
    }
    widest = float((leads + margins)[unclear].max(initial=0))
    return Cut(sides, widest, bool(unclear.any()) and widest <= groups[0].scale.small_gap)
