"""What a bot may be called."""

import unicodedata

from arena.errors import ArenaError

LONGEST_NAME = 64


def bot_name(text: str) -> str:
    """The one spelling of a name: lower case, composed accents, and hyphens for spaces."""
    folded = unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).casefold()).strip()
    name = "-".join(folded.split())
    if not name:
        raise ArenaError("A bot's name cannot be empty", hint="give it one.")
    if len(name) > LONGEST_NAME:
        raise ArenaError(
            f"The bot name {text[:20]!r}... has over {LONGEST_NAME} characters", hint="shorten it."
        )
    for character in folded:
        if character in "@/\\" or is_unprintable(character):
            raise ArenaError(
                f"The bot name {text!r} holds {character!r}", hint="choose one without it."
            )
    # Such a name would pass for an option, a spreadsheet's formula or a path.
    if name[0] in "-=+.":
        raise ArenaError(
            f"The bot name {text!r} starts with {name[0]!r}", hint="start it with a letter."
        )
    return name


def is_unprintable(character: str) -> bool:
    """Control characters, line breaks, and invisible marks such as those that reverse text."""
    return unicodedata.category(character) in {"Cc", "Cf", "Cs", "Zl", "Zp"}
