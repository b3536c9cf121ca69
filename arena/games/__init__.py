"""The rules contract, for those who add a game."""

from arena.games.board import Board, Piece
from arena.games.contract import Action, Event, Option, Options, Outcome, Rules, State, View
from arena.games.luck import Luck

__all__ = [
    "Action",
    "Board",
    "Event",
    "Luck",
    "Option",
    "Options",
    "Outcome",
    "Piece",
    "Rules",
    "State",
    "View",
]
