"""The prisoner's dilemma: the types that a bot sees, and the rules. rules.md describes both."""

from prisoners_dilemma.game import Choice, Chose, PrisonersDilemma, Record

__all__ = ["Choice", "Chose", "PrisonersDilemma", "Record"]
