"""Who can be compared with whom: the connected groups, and the bots whose record is perfect.

Bots are indices here, and `points[a, b]` is what a scored against b.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Linked:
    """A group of bots that share a scale. All but `members` are indexed like `members`."""

    members: Ints
    core: Mask
    """The bots rated by their games with each other alone. The rest are set beside them."""
    side: Ints
    """1 for a bot with only a lower bound, -1 for one with only an upper bound, else 0."""
    rated_by: Mask
    """Whether the row's rating rests on its games against the column."""


def linked_groups(points: Floats) -> Iterator[Linked]:
    """Split the bots into groups, each joined by chains of games."""
    met = points + points.T > 0
    waiting = _components(met, np.ones(len(points), dtype=bool))
    while waiting:
        group = waiting.pop()
        tier, _ = _peel(points, group)
        clusters = [part for part in _components(met, group & (tier == 0)) if part.sum() > 1]
        if len(clusters) > 1:
            # Losing every game to the same bot, or winning them all, compares nobody.
            others = np.any(clusters[1:], axis=0)
            kept = _reach(met & group & ~others, clusters[0])
            waiting += [kept, *_components(met, group & ~kept)]
        else:
            members = np.flatnonzero(group)
            yield _link(members, points[np.ix_(members, members)])


def _link(members: Ints, points: Floats) -> Linked:
    met = points + points.T > 0
    tier, side = _peel(points, np.ones(len(points), dtype=bool))
    core = _components(met, tier == 0)[0]
    # A bot looks only towards the core, so that whoever is further out cannot move it.
    own, theirs = tier[:, None], tier[None, :]
    rated_by = met & (np.minimum(own, 0) <= theirs) & (theirs <= np.maximum(own, 0))
    # Those for whom no such way leads to the core come last: rated by all, and rating no others.
    adrift = ~_reach(rated_by.T, core)
    rated_by[:, adrift] = False
    rated_by[adrift] = met[adrift]
    return Linked(members, core, side, rated_by)


def _peel(points: Floats, group: Mask) -> tuple[Ints, Ints]:
    """Set aside whoever won or lost everything, then whoever did so among the rest, and so on.

    Returns each bot's tier (0 if it stays; further from 0 the earlier it left, upwards for
    winners) and its side. The last to leave stay in tier 0 if no two others would have met.
    """
    scored = points > 0
    tier, side = np.zeros((2, len(points)), dtype=np.intp)
    rest = group.copy()
    while True:
        won, lost = scored[:, rest].any(axis=1), scored[rest].any(axis=0)
        leaving = rest & (won != lost)
        side[leaving] = np.where(won, 1, -1)[leaving]
        rest &= ~leaving
        if not leaving.any() or not scored[np.ix_(rest, rest)].any():
            return tier, side
        tier += side


def _components(met: Mask, among: Mask) -> list[Mask]:
    """The connected parts of `among`, largest first."""
    parts = []
    left = among.copy()
    while left.any():
        parts.append(_reach(met & left, np.arange(len(met)) == left.argmax()))
        left &= ~parts[-1]
    return sorted(parts, key=np.count_nonzero, reverse=True)


def _reach(leads_to: Mask, start: Mask) -> Mask:
    reached, newest = start.copy(), start
    while newest.any():
        newest = leads_to[newest].any(axis=0) & ~reached
        reached |= newest
    return reached
