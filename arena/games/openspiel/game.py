"""Loads one of OpenSpiel's games for a table, as a game of turns."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from math import isfinite
from typing import Any

from arena.errors import ArenaError, keyword
from arena.games.contract import Option, Options, OptionValue

Parameter = bool | int | float | str

_SEAT_COUNTS = ("players", "num_players", "numPlayers")
# A replay could repeat neither what a file held nor luck that Hanabi draws for itself.
_WITHHELD = ("boards_file", "instances_file", "random_start_player", "seed")


def pyspiel() -> Any:
    """Gives OpenSpiel's module."""
    try:
        import pyspiel
    except ImportError as error:
        raise ArenaError(
            f"OpenSpiel's games need the extra openspiel ({error})",
            hint="run `pip install '.[openspiel]'` in arena's clone.",
        ) from error
    return pyspiel


def is_open(game_type: Any) -> bool:
    """Whether every seat sees everything. Goofspiel says so too, though it seals its bids."""
    kinds = pyspiel().GameType
    return bool(
        game_type.information == kinds.Information.PERFECT_INFORMATION
        and game_type.dynamics == kinds.Dynamics.SEQUENTIAL
    )


def table_sizes(game_type: Any) -> range:
    """Gives the numbers of players that a game claims to seat."""
    return range(max(2, game_type.min_num_players), game_type.max_num_players + 1)


def options_of(game_type: Any) -> dict[str, Option]:
    """Offers a game's parameters as options."""
    return {
        name: Option(_as_option(default), f"OpenSpiel's parameter {name}.")
        for name, default in sorted(game_type.parameter_specification.items())
        if name not in _SEAT_COUNTS + _WITHHELD
    }


def parameters_for(game_type: Any, players: int, options: Options) -> dict[str, Parameter]:
    """Gives what to load a game with. It omits defaults, as games derive some from others."""
    defaults = game_type.parameter_specification
    parameters = {
        name: _as_parameter(name, value, defaults[name])
        for name, value in options.items()
        if value != _as_option(defaults[name])
    }
    if game_type.short_name == "universal_poker":
        parameters |= _poker_seats(players, parameters, defaults)
    return parameters | {name: players for name in _SEAT_COUNTS if name in defaults}


def _as_option(default: Parameter) -> OptionValue:
    """Spells a fraction as text, since no option is one, and a grid on one line."""
    return default if isinstance(default, int) else str(default).strip().replace("\n", r"\n")


def _as_parameter(name: str, value: OptionValue, default: Parameter) -> Parameter:
    if isinstance(default, str):
        return str(value).replace(r"\n", "\n")
    if isinstance(default, float):
        try:
            if isfinite(number := float(value)):
                return number
        except ValueError:
            pass
        raise ArenaError(f"The option {name} cannot be '{value}'", hint="give a number.")
    return value


def _poker_seats(
    players: int, given: Mapping[str, Parameter], defaults: Mapping[str, Parameter]
) -> dict[str, Parameter]:
    """Gives every seat a blind and a stack: OpenSpiel crashes the process if one lacks them."""
    lists: dict[str, Parameter] = {}
    for name in ("blind", "stack"):
        values = str(given[name]).split() if name in given else str(defaults[name]).split()[:1]
        if name in given and len(values) != players:
            raise ArenaError(
                f"The option {name} cannot be '{given[name]}'",
                hint=f"give a number for each of {players} seats, with spaces between.",
            )
        lists[name] = " ".join(values if name in given else values * players)
    return lists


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
            f"({' '.join(str(error).split())})",
            hint="change " + keyword("option") + " or " + keyword("players") + ".",
        ) from error
    if game.num_players() != players:
        raise ArenaError(
            f"openspiel:{name} seats {game.num_players()} with these options, not {players}",
            hint="change " + keyword("option") + " or " + keyword("players") + ".",
        )
    loaded = game.get_type()
    return LoadedGame(game, simultaneous, is_open(loaded), loaded.provides_information_state_string)
