"""My game: the types that a bot sees, and the rules. rules.md describes both."""

from .game import MyGameRules, Pile, Take, Took

__all__ = ["MyGameRules", "Pile", "Take", "Took"]
