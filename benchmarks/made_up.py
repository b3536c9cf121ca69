"""Fills a results folder with games that nobody played, as many as a benchmark needs."""

import os
import random
from collections.abc import Sequence
from math import ceil
from pathlib import Path

from arena.competitions.planning import plan_tournament
from arena.engine.conditions import Conditions
from arena.engine.driver import Forfeit
from arena.engine.records import DealRecord, GameRecord
from arena.engine.registry import find_rules
from arena.runtime.confinement import DEFAULT_MEMORY
from arena.runtime.entrant import Capabilities
from arena.store.bots import Version, add_version
from arena.store.database import Store, open_store
from arena.store.recording import record_deals
from arena.store.tournaments import Plan, add_tables, create_tournament, tables_of
from arena.submissions.build import take_in
from benchmarks.runs import write_bots


def plan(store: Store, bots: int, deals: int) -> int:
    """Enters random bots, and plans their round robin of Cobweb."""
    versions = [
        add_version(store, path.stem, take_in(path, store.files), Capabilities())[0]
        for path in map(Path, write_bots(store.folder, bots))
    ]
    conditions = Conditions.of(find_rules("cobweb"))
    settings = Plan("round_robin", conditions, deals, os.urandom(16).hex(), True, DEFAULT_MEMORY)
    return plan_tournament(store, settings, versions)


def ladder(store: Store, generations: Sequence[Sequence[Version]], games: int) -> int:
    """Records a ladder of Cobweb, on which each version has met eight of its generation."""
    conditions = Conditions.of(find_rules("cobweb"))
    settings = Plan("ladder", conditions, 1, os.urandom(16).hex(), True, DEFAULT_MEMORY)
    pairs = [
        sorted((field[at].label, field[at - step].label))
        for field in generations
        for at in range(len(field))
        for step in range(1, 5)
    ]
    add_tables(store, number := create_tournament(store, settings), pairs, False)
    deals = [deal(n, replayable=False) for n in range(ceil(games / 2 / len(pairs)))]
    for table in tables_of(store, number):
        record_deals(store, table.id, deals, {}, {})
    return number


def deal(number: int, replayable: bool = True) -> DealRecord:
    """The winners are random, and one game in 1,000 has a fault.

    Each move is the first legal one, or else a random byte, which packs as a real game's do.
    """

    def game(bots: tuple[int, int]) -> GameRecord:
        places, seconds = random.choice([(1, 2), (2, 1)]), (random.random(), random.random())
        faults = (Forfeit(places.index(2), 39, "timeout", ""),) if random.random() < 0.001 else ()
        moves = bytes(39) if replayable else random.randbytes(42)
        return GameRecord(bots, places, (3, 1), (20, 19), seconds, moves, faults, bytes(16))

    return DealRecord(number, (game((0, 1)), game((1, 0))))


def results(folder: Path, bots: int, deals: int) -> None:
    with open_store(folder, write=True) as store, store.writing():
        for table in tables_of(store, plan(store, bots, deals)):
            record_deals(store, table.id, list(map(deal, range(deals))), {}, {})
