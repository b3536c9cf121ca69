"""The cards, and what a catch is worth."""

from collections.abc import Sequence

Cards = tuple[str, ...]

BUGS = ("shieldbug", "fly", "grasshopper")
CATERPILLAR = "caterpillar"
DECK = (*BUGS * 5, CATERPILLAR)

_POINTS = (0, 1, 3, 6, 10)


def score(cards: Sequence[str], wild_caterpillar: bool = True) -> int:
    """Points for the most numerous bug, less one for each card of another kind."""
    most = max(map(cards.count, BUGS))
    if wild_caterpillar:
        most += cards.count(CATERPILLAR)
    return _POINTS[min(most, 4)] - (len(cards) - most)


def spell(cards: Sequence[str]) -> str:
    """Such as "2 flies, 1 caterpillar"."""
    counts = {card: cards.count(card) for card in (*BUGS, CATERPILLAR) if card in cards}
    words = [
        f"{count} {card if count == 1 else 'flies' if card == 'fly' else card + 's'}"
        for card, count in counts.items()
    ]
    return ", ".join(words) or "no cards"
