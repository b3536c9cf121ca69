"""Kuhn poker: the types that a bot sees, and the rules. rules.md describes both."""

from kuhn_poker.game import Kuhn
from kuhn_poker.messages import Move, Moved, Showed, Table

__all__ = ["Kuhn", "Move", "Moved", "Showed", "Table"]
