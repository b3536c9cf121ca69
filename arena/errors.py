"""The errors that a user reads: one sentence each, with the cause and the cure.

A message names a setting or a call as Python spells it, in backticks: `players=`, `force=True` or
`void(3, undo=True)`. The command line respells those as flags and commands.
"""

from collections.abc import Iterable


class ArenaError(Exception):
    """Something that the user can put right. The command line prints it without a traceback."""


class UsageError(ArenaError):
    """A setting has an impossible value, or contradicts another."""


class NotFoundError(ArenaError):
    """No stored thing has that name or id."""


class RulesError(ArenaError):
    """A game's own code has failed. The exception that it raised is the cause."""


class HostError(ArenaError):
    """The machine is in trouble. No bot is blamed, and the run stops so that it can be resumed."""


def suggest(word: str, known: Iterable[str]) -> str:
    """Ends a sentence about a mistyped word with the nearest known one, or else all of them."""
    from difflib import get_close_matches  # late, as every bot imports this module

    by_folded = {name.casefold(): name for name in sorted(known)}
    if nearest := get_close_matches(word.casefold(), by_folded, n=1):
        return f"did you mean '{by_folded[nearest[0]]}'?"
    if not by_folded:
        return "there is none to choose from."
    names = list(by_folded.values())
    return f"choose from {', '.join(names[:12])}{' and others' if len(names) > 12 else ''}."
