"""The errors that a user reads: one sentence each, with the cause and the cure."""

from collections.abc import Iterable
from difflib import get_close_matches


class ArenaError(Exception):
    """Something that the user can put right. The command line prints it without a traceback."""


class HostError(ArenaError):
    """The machine is in trouble. No bot is blamed, and the run stops so that it can be resumed."""


def suggest(word: str, known: Iterable[str]) -> str:
    """The end of a sentence about a mistyped word: the nearest known one, or else all of them."""
    by_folded = {name.casefold(): name for name in sorted(known)}
    if nearest := get_close_matches(word.casefold(), by_folded, n=1):
        return f"did you mean '{by_folded[nearest[0]]}'?"
    if not by_folded:
        return "there is none to choose from."
    names = list(by_folded.values())
    return f"choose from {', '.join(names[:12])}{' and others' if len(names) > 12 else ''}."
