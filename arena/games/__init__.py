"""The rules contract, for those who add a game."""

from arena.games.contract import Action, Event, Option, Options, Outcome, Rules, State, View
from arena.games.luck import Luck

__all__ = ["Action", "Event", "Luck", "Option", "Options", "Outcome", "Rules", "State", "View"]
