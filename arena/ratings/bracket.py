"""The state of a knockout, which follows from its seeding and its tables' sums."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from arena.ratings.sums import TableSums

MOST_BLOCKS = 4
"""A level tie plays its deals again, on new cards, until it has played them so many times."""


@dataclass(frozen=True)
class Tie:
    """Two places in the bracket. One is empty for a bye, or while it waits for a winner."""

    bots: tuple[str | None, str | None]
    bye: bool = False
    deals: int = 0
    """Played so far."""
    planned: int = 0
    points: tuple[float, float] = (0, 0)
    """Games won with a draw as half, or in a game that is rated by scores their sum."""
    winner: str | None = None

    @property
    def table(self) -> tuple[str, ...]:
        return tuple(sorted(filter(None, self.bots)))

    @property
    def on_seeding(self) -> bool:
        """Whether it stayed level, so that the higher seed went through."""
        return bool(self.winner and self.deals) and self.points[0] == self.points[1]


def bracket(
    seeding: Sequence[str], deals: int, sums: Mapping[tuple[str, ...], TableSums]
) -> list[list[Tie]]:
    """Lists the ties of each round. The best seeds get the byes, and meet last."""
    order = [0]
    while len(order) < len(seeding):
        order = [each for seed in order for each in (seed, 2 * len(order) - 1 - seed)]
    places = [seeding[seed] if seed < len(seeding) else None for seed in order]
    rounds: list[list[Tie]] = []
    while len(places) > 1:
        pairs = zip(places[::2], places[1::2], strict=True)
        rounds.append([_tie(a, b, not rounds, seeding, deals, sums) for a, b in pairs])
        places = [tie.winner for tie in rounds[-1]]
    return rounds


def rounds_reached(rounds: Sequence[Sequence[Tie]]) -> dict[str, int]:
    """Gives each bot's last round, from 1. The champion's is one beyond the final."""
    ties = ((number, tie) for number, ties in enumerate(rounds, 1) for tie in ties)
    return {bot: number + (bot == tie.winner) for number, tie in ties for bot in tie.table}


def _tie(
    a: str | None,
    b: str | None,
    first_round: bool,
    seeding: Sequence[str],
    deals: int,
    sums: Mapping[tuple[str, ...], TableSums],
) -> Tie:
    if not (a and b):
        return Tie((a, b), bye=first_round, winner=a or b if first_round else None)
    table = sums.get(tuple(sorted((a, b))))
    if not (table and table.deals):
        return Tie((a, b), planned=deals)
    first, second = (_points(table, table.bots.index(bot)) for bot in (a, b))
    blocks, partial = divmod(table.deals, deals)
    if partial or (first == second and blocks < MOST_BLOCKS):
        return Tie((a, b), False, table.deals, (blocks + 1) * deals, (first, second))
    winner = min(a, b, key=seeding.index) if first == second else a if first > second else b
    return Tie((a, b), False, table.deals, table.deals, (first, second), winner)


def _points(table: TableSums, bot: int) -> float:
    return round(2 * table.scores.totals[bot], 6) if table.scores else table.points(bot, 1 - bot)
