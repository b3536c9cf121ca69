"""Finds one of OpenSpiel's games by name, and makes its rules or says why it cannot."""

from functools import cache
from typing import Any

from arena.errors import ArenaError, suggest
from arena.games.contract import RatedBy, Rules
from arena.games.openspiel.library import is_open, pyspiel
from arena.games.openspiel.parameters import options_of, table_sizes
from arena.games.openspiel.rules import OpenRules, OpenSpielRules

# Their ranges mislead: Skat scales its points to 1, and a win of Maedn pays 1 for each loser.
_RATED_BY: dict[str, RatedBy] = {"skat": "scores", "maedn": "places"}


@cache
def load(member: str) -> Rules:
    """Makes the rules of openspiel:MEMBER, or raises ArenaError with the reason."""
    types = {each.short_name: each for each in pyspiel().registered_games()}
    if member not in types:
        cure = suggest(member, [name for name, each in types.items() if not _obstacle(each)])
        if "(" in member:
            cure = "give its name alone, and each parameter with `option=`."
        raise ArenaError(f"OpenSpiel has no game '{member}'; {cure}")
    game_type = types[member]
    if obstacle := _obstacle(game_type):
        raise ArenaError(f"openspiel:{member} cannot be played, as {obstacle}; choose another.")
    attributes = {
        "__module__": OpenSpielRules.__module__,  # rules.md lies beside it
        "name": f"openspiel:{member}",
        "title": f"{game_type.long_name} (OpenSpiel)",
        "players": table_sizes(game_type),
        "options": options_of(game_type),
        "rated_by": _RATED_BY.get(member) or _rated_by(game_type),
    }
    base = OpenRules if is_open(game_type) else OpenSpielRules
    rules: Rules = type(member, (base,), attributes)()
    return rules


def _obstacle(game_type: Any) -> str | None:
    kinds = pyspiel().GameType
    if game_type.dynamics == kinds.Dynamics.MEAN_FIELD:
        return "it is a mean-field game, which has no seats"
    if game_type.max_num_players < 2:
        return "it is for one player"
    if not game_type.default_loadable:
        return "it is built from another game or a file"
    if game_type.chance_mode == kinds.ChanceMode.SAMPLED_STOCHASTIC:
        return "it draws its own luck, which no replay could repeat"
    return None


def _rated_by(game_type: Any) -> RatedBy:
    """Chooses places for a game that is only won, drawn or lost."""
    zero_sum = game_type.utility == pyspiel().GameType.Utility.ZERO_SUM
    if zero_sum and pyspiel().load_game(game_type.short_name).max_utility() == 1:
        return "places"
    return "scores"
