"""Reinforcement learning: an environment to train in, and the same numbers for a bot in play."""

from collections.abc import Mapping
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

from arena.engine.conditions import Conditions
from arena.engine.registry import find_rules
from arena.errors import ArenaError
from arena.games.contract import Action, OptionValue
from arena.rl.encoding import Encoding, Observation

if TYPE_CHECKING:
    from arena.rl.environment import Environment
    from arena.sdk import Turn

__all__ = ["action", "env", "observe"]


def env(
    game: str,
    players: int = 2,
    *,
    options: Mapping[str, object] | None = None,
    render_mode: str | None = None,
) -> "Environment":
    """Makes a PettingZoo AEC environment with action masks. Its agents are the seats."""
    conditions = Conditions.of(find_rules(game), players, options)
    encoding = _encoding(conditions.game, players, *conditions.options.items())
    if not find_spec("pettingzoo"):
        raise ArenaError(
            "arena.rl.env needs PettingZoo",
            hint="install arena with its rl extra, as with `pip install '.[rl]'` in its clone.",
        )
    from arena.rl.environment import Environment  # late, as a bot does without PettingZoo

    return Environment(conditions, encoding, render_mode)


def observe(turn: "Turn") -> Observation:
    """Gives a bot the `observation` and `action_mask` that the environment would give its seat."""
    encoding = _encoding(turn.game, turn.players, *turn.options.items())
    return encoding.observe(turn.view, turn.history, turn.seat, turn.legal)


def action(turn: "Turn", number: int) -> Action:
    """Gives the move that the environment knows by that number, for `act` to return."""
    encoding = _encoding(turn.game, turn.players, *turn.options.items())
    legal: tuple[Action, ...] = turn.legal
    return legal[encoding.index(number, legal)]


@cache
def _encoding(game: str, players: int, *options: tuple[str, OptionValue]) -> Encoding:
    return Encoding(find_rules(game), players, dict(options))
