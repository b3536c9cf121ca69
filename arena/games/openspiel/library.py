"""Imports OpenSpiel, which is optional, when it is first needed."""

from typing import Any

from arena.errors import ArenaError


def pyspiel() -> Any:
    """Gives OpenSpiel's module."""
    try:
        import pyspiel
    except ImportError as error:
        raise ArenaError(
            f"OpenSpiel's games need the extra openspiel ({error}); "
            "run `pip install '.[openspiel]'` in arena's clone."
        ) from error
    return pyspiel


def is_open(game_type: Any) -> bool:
    """Whether every seat sees everything. Goofspiel says so too, though it seals its bids."""
    kinds = pyspiel().GameType
    return bool(
        game_type.information == kinds.Information.PERFECT_INFORMATION
        and game_type.dynamics == kinds.Dynamics.SEQUENTIAL
    )
