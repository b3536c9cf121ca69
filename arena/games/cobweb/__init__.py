"""On The Cobweb: the types that a bot sees, and the rules. rules.md describes both."""

from arena.games.cobweb.actions import Accept, Claim, Object, Place, Take
from arena.games.cobweb.cards import BUGS, CATERPILLAR, DECK, score
from arena.games.cobweb.events import (
    Answered,
    Caught,
    Claimed,
    Drew,
    Placed,
    Refilled,
    Scored,
    Showed,
)
from arena.games.cobweb.game import Cobweb
from arena.games.cobweb.view import Catch, View

__all__ = [
    "BUGS",
    "CATERPILLAR",
    "DECK",
    "Accept",
    "Answered",
    "Catch",
    "Caught",
    "Claim",
    "Claimed",
    "Cobweb",
    "Drew",
    "Object",
    "Place",
    "Placed",
    "Refilled",
    "Scored",
    "Showed",
    "Take",
    "View",
    "score",
]
