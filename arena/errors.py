"""The errors that a user reads: a cause, a hint at the cure, and any program's own words.

A text names a setting with `keyword` and a command with `call`, joined to the rest with +. Each
reader then gets their own spelling: Python's from `str`, the command line's from `Phrase.worded`,
and none from `ArenaError.for_contestant`.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, Self


class Mention(NamedTuple):
    """A command with its arguments, or else one setting. The value ... stands for any."""

    command: str | None
    arguments: tuple[object, ...]
    keywords: dict[str, object]

    def in_python(self) -> str:
        unset = "..." if self.command else ""
        named = (f"{k}={unset if v is ... else repr(v)}" for k, v in self.keywords.items())
        inside = ", ".join([*map(repr, self.arguments), *named])
        return f"`{self.command}({inside})`" if self.command else f"`{inside}`"


class Phrase(str):
    """Text as Python's users read it, which remembers the settings and commands that it names."""

    parts: tuple[str | Mention, ...]

    def __new__(cls, *texts: str | Mention) -> Self:
        parts = tuple(part for text in texts for part in getattr(text, "parts", [text]))
        phrase = super().__new__(cls, _spelled(parts, Mention.in_python))
        phrase.parts = parts
        return phrase

    def __add__(self, other: str) -> "Phrase":
        return Phrase(self, other)

    def __radd__(self, other: str) -> "Phrase":
        return Phrase(other, self)

    @property
    def mentions(self) -> list[Mention]:
        return [part for part in self.parts if isinstance(part, Mention)]

    def worded(self, spell: Callable[[Mention], str]) -> str:
        return _spelled(self.parts, spell)


def _spelled(parts: Iterable[str | Mention], spell: Callable[[Mention], str]) -> str:
    return "".join(part if isinstance(part, str) else spell(part) for part in parts)


def keyword(name: str, value: object = ...) -> Phrase:
    """Names a setting: `jobs=` in Python, and a flag on the command line."""
    return Phrase(Mention(None, (), {name: value}))


def call(command: str, /, *arguments: object, **keywords: object) -> Phrase:
    """Names a command, such as `void(3, undo=True)`."""
    return Phrase(Mention(command, arguments, keywords))


def joined(texts: Iterable[str | None], separator: str = " ") -> Phrase:
    """Joins the texts that are not empty. `str.join` would forget what they name."""
    return Phrase(*[part for text in texts if text for part in (separator, text)][1:])


class ArenaError(Exception):
    """Something that the user can put right. The command line prints it without a traceback."""

    def __init__(self, message: str = "", *args: object, hint: str = "", output: str = "") -> None:
        super().__init__(message, *args)
        self.message = message
        """The cause. It has no full stop if the hint continues its sentence."""
        self.hint = hint
        self.output = output
        """Another program's own words, which are never respelled."""

    def __str__(self) -> str:
        return super().__str__() if self.args[1:] else str(self.text)

    @property
    def text(self) -> Phrase:
        """All of it, for whoever made the call."""
        return self._with(self.hint)

    @property
    def for_contestant(self) -> Phrase:
        """All but a hint that names a setting, which no reader of a page could follow."""
        return self._with("" if Phrase(self.hint).mentions else self.hint)

    @property
    def settings(self) -> list[str]:
        """The names of the settings that it speaks of."""
        return [name for mention in self.text.mentions for name in mention.keywords]

    def _with(self, hint: str) -> Phrase:
        cause = self.message if isinstance(self.message, str) else str(self.message)
        if self.hint and not cause.endswith("."):
            cause += ";" if hint else "."
        return joined([joined([cause, hint]), self.output], "\n")


class UsageError(ArenaError):
    """A setting has an impossible value, or contradicts another."""


class NotFoundError(ArenaError):
    """No stored thing has that name or id."""


class RulesError(ArenaError):
    """A game's own code has failed. The exception that it raised is the cause."""


class HostError(ArenaError):
    """The machine is in trouble. No bot is blamed, and the run stops so that it can be resumed."""


def prefixed(prefix: str, error: Exception, kind: type[ArenaError] = ArenaError) -> ArenaError:
    """Gives the error again with words before its cause. Its hint and output stay apart."""
    if isinstance(error, ArenaError):
        return kind(prefix + error.message, hint=error.hint, output=error.output)
    return kind(f"{prefix}{error}")


@contextmanager
def writing_to(path: object, hint: str = "choose another folder.") -> Iterator[None]:
    """Words an OSError in the block as a failure to write where the user has chosen."""
    try:
        yield
    except OSError as error:
        raise ArenaError(f"{path} cannot be written ({error.strerror})", hint=hint) from error


def text_of(error: BaseException) -> str:
    """Gives any error's text. `str` and `%s` would forget what it names."""
    return error.text if isinstance(error, ArenaError) else str(error)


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
