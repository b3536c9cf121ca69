"""The rules contract, for those who add a game."""

from arena.games.contract import Action, Event, Option, Options, Outcome, Rules, State, View

__all__ = ["Action", "Event", "Option", "Options", "Outcome", "Rules", "State", "View"]
