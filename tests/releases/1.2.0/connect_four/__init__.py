"""Connect Four: the types that a bot sees, and the rules. rules.md describes both."""

from connect_four.game import Board, ConnectFour, Drop, Dropped

__all__ = ["Board", "ConnectFour", "Drop", "Dropped"]
