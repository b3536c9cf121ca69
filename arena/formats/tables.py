"""Which bots meet, and in what order."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, combinations, product
from math import ceil, comb
from random import Random

from arena.errors import ArenaError, suggest
from arena.formats.contract import Labels

_MOST_FOR_ALL = 500  # with three or more players, more tables than this give way to a balanced set
_FEWEST_BALANCED = 300
_POOL = 24  # about how many processes of large bots a worker keeps, one for each seating

_Table = tuple[int, ...]  # bots by number, ascending


@dataclass(frozen=True, slots=True)
class Schedule:
    tables: tuple[tuple[str, ...], ...]
    """Each is sorted by name. Neighbours share bots, so a run of them starts few processes."""
    complete: bool
    """Whether these are all the possible tables, rather than a balanced set of them."""


def choose_tables(bots: Sequence[str], players: int, focus: Collection[str] = ()) -> Schedule:
    """The tables of a round robin, or with `focus` only those that seat one of its bots."""
    names = sorted(set(bots), key=lambda bot: (bot not in focus, bot))
    if strangers := sorted(set(focus) - set(names)):
        raise ArenaError(f"'{strangers[0]}' is not in the field: {suggest(strangers[0], names)}")
    field, focused = len(names), len(set(focus)) or len(names)
    complete = (
        players <= 2 or comb(field, players) - comb(field - focused, players) <= _MOST_FOR_ALL
    )
    if complete:
        tables = list(_all_tables(field, players, focused))
    else:
        tables = [table for table in _balanced_tables(field, players) if table[0] < focused]
    ordered = _in_order(tables, _POOL // players)
    named = (tuple(sorted(names[bot] for bot in table)) for table in ordered)
    return Schedule(tuple(named), complete)


def reorder(tables: Collection[Labels], room: int) -> list[Labels]:
    """Orders tables so that a worker with room for so many bots starts few processes."""
    numbers = {bot: n for n, bot in enumerate(dict.fromkeys(chain.from_iterable(tables)))}
    if len(numbers) <= room:
        return list(tables)
    named = {tuple(sorted(numbers[bot] for bot in table)): table for table in tables}
    return [named[table] for table in _in_order(list(named), room)]


def _in_order(tables: list[_Table], room: int) -> Iterable[_Table]:
    pairs = all(len(table) == 2 for table in tables)
    return _in_bands(tables, room) if pairs else _nearest_first(tables, room)


def _all_tables(field: int, players: int, focused: int) -> Iterator[_Table]:
    for first in range(focused):
        for others in combinations(range(first + 1, field), players - 1):
            yield (first, *others)


def _balanced_tables(field: int, players: int) -> list[_Table]:
    """A cyclic design: stand the bots in a ring, and turn some patterns of seats right round.

    So every bot plays equally often, and how often two meet depends only on their distance in the
    ring. A search moves one seat at a time until all distances are about equally common.
    """
    rng = Random(0)

    def pick(count: int) -> int:
        return int(rng.random() * count)  # the one method whose numbers Python promises to keep

    def is_new(pattern: _Table) -> bool:
        return (
            len(pattern) == players and _is_asymmetric(pattern, field) and pattern not in patterns
        )

    patterns: list[_Table] = []
    # Enough for a pair to meet as many times, on average, as a bot has opponents at a table.
    while len(patterns) < max(ceil((field - 1) / players), ceil(_FEWEST_BALANCED / field)):
        ring = sorted(range(field), key=lambda _: rng.random())
        if is_new(pattern := _pattern(ring[:players], field)):
            patterns.append(pattern)

    meetings = Counter(chain.from_iterable(_distances(pattern, field) for pattern in patterns))
    for _ in range(200 * field):
        which, seat = pick(len(patterns)), pick(players)
        old = patterns[which]
        new = _pattern({*old[:seat], *old[seat + 1 :], pick(field)}, field)
        change = Counter(_distances(new, field))
        change.subtract(_distances(old, field))
        growth_of_squares = sum(by * (2 * meetings[gap] + by) for gap, by in change.items())
        if growth_of_squares <= 0 and is_new(new):
            patterns[which] = new
            meetings.update(change)
    return [_turned(pattern, by, field) for pattern, by in product(patterns, range(field))]


def _turned(seats: Iterable[int], by: int, field: int) -> _Table:
    return tuple(sorted((seat + by) % field for seat in seats))


def _pattern(seats: Collection[int], field: int) -> _Table:
    """The one spelling that all turns of these seats share."""
    return min(_turned(seats, -seat, field) for seat in seats)


def _is_asymmetric(pattern: _Table, field: int) -> bool:
    """Whether every turn of it gives another table."""
    return all(_turned(pattern, -seat, field) != pattern for seat in pattern[1:])


def _distances(pattern: _Table, field: int) -> list[int]:
    return [(a - b) % field for a in pattern for b in pattern if a != b]


def _in_bands(pairs: list[_Table], room: int) -> list[_Table]:
    """Keep a band of bots running while each later bot comes by to play them all."""
    band = max(1, room - max(2, room // 5))  # the rest is for the visitors of one block

    def position(pair: _Table) -> tuple[int, int, int]:
        host, visitor = pair
        # Going back and forth along the band costs little even if the pool is somewhat smaller.
        return host // band, visitor, host if visitor % 2 else -host

    return sorted(pairs, key=position)


def _nearest_first(tables: list[_Table], room: int) -> Iterator[_Table]:
    """Always go on to the table that has the most of its bots running."""
    unplayed = dict(enumerate(tables))
    waiting_for: dict[int, dict[int, None]] = {}  # dicts as ordered sets
    for number, table in unplayed.items():
        for bot in table:
            waiting_for.setdefault(bot, {})[number] = None
    running: list[int] = []
    while unplayed:
        ready = Counter(chain.from_iterable(waiting_for[bot] for bot in running))
        number = max(ready, key=ready.__getitem__, default=next(iter(unplayed)))
        table = unplayed.pop(number)
        for bot in table:
            del waiting_for[bot][number]
        running = [*table, *(bot for bot in running if bot not in table)]
        del running[max(len(table), room) :]
        yield table
