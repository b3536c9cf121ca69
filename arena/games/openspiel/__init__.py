"""OpenSpiel's games, each under the name openspiel:NAME."""

from arena.games.openspiel.messages import Drawn, Move, Moved, Observation
from arena.games.openspiel.rules import load
from arena.games.openspiel.state import OpenSpielState

__all__ = ["Drawn", "Move", "Moved", "Observation", "OpenSpielState", "load"]
