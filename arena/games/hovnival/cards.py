"""A card is its rank: 2 to 10, then J = 11, Q = 12, K = 13 and A = 14."""

from collections.abc import Iterable, Sequence

Cards = tuple[int, ...]

RANKS = range(2, 15)
WILD = (2, 10)
NAMES = dict(zip(RANKS, [*map(str, range(2, 11)), "J", "Q", "K", "A"], strict=True))
RANK_NAMED = {name: rank for rank, name in NAMES.items()}


def fits(rank: int, pile: Sequence[int]) -> bool:
    """Whether a card may go on the pile. Anything goes on a 2, since that is the lowest rank."""
    return not pile or rank >= pile[-1] or rank in WILD


def spell(cards: Iterable[int]) -> str:
    """Such as "2 10 A"."""
    return " ".join([NAMES[card] for card in cards])


def count_cards(count: int) -> str:
    """Such as "1 card"."""
    return f"{count} card{'' if count == 1 else 's'}"
