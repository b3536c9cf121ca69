"""What a bot says about itself, and what a bot may be called."""

import json
import unicodedata
from dataclasses import asdict, dataclass
from typing import Any, Self

from arena.errors import ArenaError

LONGEST_NAME = 64


@dataclass(frozen=True)
class Manifest:
    """Exactly one of `script`, `command` and `address` is set."""

    name: str | None = None
    author: str | None = None
    games: tuple[str, ...] = ()
    """Empty leaves it to the bot's own greeting."""
    script: str | None = None
    """A Python file for the SDK to run, relative to the bot's folder."""
    command: tuple[str, ...] | None = None
    """A program and its arguments, run in the bot's folder."""
    address: str | None = None
    """Where a remote bot listens: `host:port` or `unix:/path`."""
    build: tuple[str, ...] | None = None
    """A program and its arguments, run once in a copy of the bot's folder."""
    requirements: tuple[str, ...] = ()
    """Arguments for `pip install`, in a standard spelling and order."""

    def __post_init__(self) -> None:
        if [self.script, self.command, self.address].count(None) != 2:
            raise ValueError("a manifest has exactly one of script, command and address")

    def to_json(self) -> str:
        """A stored format: a field may be added, with a default, but never renamed."""
        return json.dumps(asdict(self), sort_keys=True)

    @classmethod
    def from_json(cls, text: str) -> Self:
        fields: dict[str, Any] = {
            key: tuple(value) if isinstance(value, list) else value
            for key, value in json.loads(text).items()
        }
        return cls(**fields)


def bot_name(text: str) -> str:
    """The one spelling of a name: lower case, composed accents, and hyphens for spaces."""
    folded = unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).casefold()).strip()
    name = "-".join(folded.split())
    if not name:
        raise ArenaError("A bot's name cannot be empty; give it one.")
    if len(name) > LONGEST_NAME:
        raise ArenaError(
            f"The bot name {text[:20]!r}... has over {LONGEST_NAME} characters; shorten it."
        )
    for character in folded:
        if character in "@/\\" or is_unprintable(character):
            raise ArenaError(f"The bot name {text!r} holds {character!r}; choose one without it.")
    # Such a name would pass for an option, a spreadsheet's formula or a path.
    if name[0] in "-=+.":
        raise ArenaError(f"The bot name {text!r} starts with {name[0]!r}; start it with a letter.")
    return name


def is_unprintable(character: str) -> bool:
    """Control characters, line breaks, and invisible marks such as those that reverse text."""
    return unicodedata.category(character) in {"Cc", "Cf", "Cs", "Zl", "Zp"}
