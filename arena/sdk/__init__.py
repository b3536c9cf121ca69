"""All that a Python bot imports."""

from arena.engine.params import Param
from arena.errors import ArenaError
from arena.games.contract import Action, State
from arena.sdk.bot import Bot, Ending, Turn
from arena.sdk.loading import load_bot
from arena.sdk.local import PlayedGame, play_game
from arena.sdk.waiting import Unavailable

__all__ = [
    "Action",
    "ArenaError",
    "Bot",
    "Ending",
    "Param",
    "PlayedGame",
    "State",
    "Turn",
    "Unavailable",
    "load_bot",
    "play_game",
]
