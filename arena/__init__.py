"""A tournament harness for game-playing bots. `Arena` does what the `arena` command does."""

from typing import TYPE_CHECKING, Any

from arena.errors import ArenaError

if TYPE_CHECKING:
    from arena.api import Arena

__version__ = "1.2.0"
__all__ = ["Arena", "ArenaError"]


def __getattr__(name: str) -> Any:
    # Every bot imports this package, and must not pay for the referee's side.
    if name != "Arena":
        raise AttributeError(f"module 'arena' has no attribute {name!r}")
    from arena.api import Arena

    return Arena
