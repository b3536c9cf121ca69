"""Derives all luck from a tournament's seed: seed, then table key, then deal key.

Every step is a keyed hash, so what a bot is given leads back to no key and no card. Stored games
keep only their deal key: changing anything here would change their replays.
"""

import json
import struct
from collections.abc import Iterable, Sequence
from hashlib import blake2b, shake_256
from typing import TypeVar

from arena.games.luck import Luck

T = TypeVar("T")


def table_key(seed: str, game: str, bots: Iterable[str], fresh: bool = False) -> bytes:
    """The secret of one table, whatever the order of its bots. Fresh deals have another."""
    key = _derive(blake2b(seed.encode()).digest(), json.dumps([game, sorted(bots)]))
    return _derive(key, "fresh") if fresh else key


def table_id(table: bytes) -> int:
    """The opaque number under which bots know the table."""
    return int.from_bytes(_derive(table, "id")[:8])


def deal_key(table: bytes, number: int) -> bytes:
    """The secret of the table's deal with that number."""
    return _derive(table, f"deal {number}")


def fresh_key(deal: bytes, seating: int) -> bytes:
    """The secret of one game, where the seatings of a deal share nothing but their rotation."""
    return _derive(deal, f"seating {seating}")


def shuffled(deal: bytes, deck: Sequence[str]) -> list[str]:
    """The cards of a deal."""
    return _shuffle(_derive(deal, "cards"), deck)


def seating_order(deal: bytes, players: int, seating: int) -> list[int]:
    """For each seat, the index of the table's bot that holds it.

    The seatings of a deal rotate one order, which changes from deal to deal so that no bot always
    plays after the same other.
    """
    order = [0, *_shuffle(_derive(deal, "order"), range(1, players))] if players > 2 else [0, 1]
    return order[seating:] + order[:seating]


def seat_numbers(deal: bytes, seat: int) -> tuple[int, int]:
    """The game id and the seed that a seat is given.

    They do not depend on the seating, so two bots that play alike also have the same luck.
    """
    digest = _derive(deal, f"seat {seat}")
    return int.from_bytes(digest[:8]), int.from_bytes(digest[8:])


def opening_luck(deal: bytes) -> Luck:
    """The luck of the moves that the referee makes to open a game."""
    return Luck(_derive(deal, "opening"))


def book_entry(table: bytes, number: int, size: int) -> int:
    """Which of a book's openings a deal takes. Any `size` deals in a row take each one once.

    A Feistel network shuffles them without a list. A result beyond the book goes through it again.
    """
    half, entry = (size.bit_length() + 1) // 2, number % size
    while True:
        left, right = divmod(entry, 1 << half)
        for step in range(4):
            lot = int.from_bytes(_derive(table, f"book {step} {right}"))
            left, right = right, left ^ lot % (1 << half)
        if (entry := left << half | right) < size:
            return entry


def stand_in_seed(deal: bytes) -> int:
    """Seeds the moves that the referee makes for a seat that has forfeited."""
    return int.from_bytes(_derive(deal, "stand-in"))


def _derive(key: bytes, purpose: str) -> bytes:
    return blake2b(purpose.encode(), key=key, digest_size=16).digest()


def _shuffle(key: bytes, items: Sequence[T]) -> list[T]:
    # Not random.shuffle, whose result may change from one Python version to the next.
    lots = struct.unpack(f"<{len(items)}Q", shake_256(key).digest(8 * len(items)))
    return [items[index] for index in sorted(range(len(items)), key=lots.__getitem__)]
