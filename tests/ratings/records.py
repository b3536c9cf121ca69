"""Short ways to write down results."""

from arena.ratings.sums import TableSums

WIN, DRAW, LOSS = (1, 2), (1, 1), (2, 1)
DEAL_BY_HALF_POINTS = [(LOSS, LOSS), (LOSS, DRAW), (WIN, LOSS), (WIN, DRAW), (WIN, WIN)]


def pair(bots, counts):
    """A table of two, from the numbers of deals in which the first took 0 to 4 half-points."""
    kinds = zip(DEAL_BY_HALF_POINTS, counts, strict=True)
    return TableSums.of(bots, [deal for deal, count in kinds for _ in range(count)])


def sweep(bots, deals=20):
    """A table whose bots finish in the given order in every game."""
    return TableSums.of(bots, [[range(1, len(bots) + 1)] * len(bots)] * deals)


def by_bot(group):
    return {rating.bot: rating for rating in group.ratings}
