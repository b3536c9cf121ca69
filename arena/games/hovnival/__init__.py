"""Hovnivál: the types that a bot sees, and the rules. rules.md describes both."""

from arena.games.hovnival.actions import FaceUp, Flip, Pickup, Play
from arena.games.hovnival.cards import RANKS, fits
from arena.games.hovnival.events import (
    Burnt,
    Chose,
    Drew,
    Flipped,
    Opens,
    PickedUp,
    Played,
    Stuck,
    Swapped,
    WentOut,
)
from arena.games.hovnival.game import Hovnival
from arena.games.hovnival.view import Hidden, Player, View

__all__ = [
    "RANKS",
    "Burnt",
    "Chose",
    "Drew",
    "FaceUp",
    "Flip",
    "Flipped",
    "Hidden",
    "Hovnival",
    "Opens",
    "PickedUp",
    "Pickup",
    "Play",
    "Played",
    "Player",
    "Stuck",
    "Swapped",
    "View",
    "WentOut",
    "fits",
]
