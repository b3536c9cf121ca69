"""Loads one of OpenSpiel's games for a table, as a game of turns."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from arena.errors import ArenaError
from arena.games.contract import OptionValue
from arena.games.openspiel.library import is_open, pyspiel
from arena.games.openspiel.parameters import parameters_for


@dataclass(frozen=True)
class LoadedGame:
    """A pyspiel.Game, with what is asked of it at every move."""

    native: Any
    simultaneous: bool
    """Whether it was converted, so that its seats choose one after another."""
    open: bool
    """Whether every seat sees everything."""
    has_information_state: bool


@lru_cache(maxsize=64)
def load_game(name: str, players: int, options: tuple[tuple[str, OptionValue], ...]) -> LoadedGame:
    """Loads a game, or raises ArenaError if OpenSpiel refuses the options or the table size."""
    library = pyspiel()
    listed = next(each for each in library.registered_games() if each.short_name == name)
    parameters = parameters_for(listed, players, dict(options))
    simultaneous = listed.dynamics == library.GameType.Dynamics.SIMULTANEOUS
    try:
        game = library.load_game(name, parameters)
        game = library.convert_to_turn_based(game) if simultaneous else game
        game.new_initial_state()  # some games check their parameters only now
    except Exception as error:  # C++ exceptions arrive as several of Python's
        raise ArenaError(
            f"OpenSpiel refuses {name} for {players} players with these options "
            f"({' '.join(str(error).split())}); change `option=` or `players=`."
        ) from error
    if game.num_players() != players:
        raise ArenaError(
            f"openspiel:{name} seats {game.num_players()} with these options, not {players}; "
            "change `option=` or `players=`."
        )
    loaded = game.get_type()
    return LoadedGame(game, simultaneous, is_open(loaded), loaded.provides_information_state_string)
