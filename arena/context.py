"""What a use case is given: where the results are, the settings, and whom to tell of progress."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from arena.runtime.grants import NO_GRANTS, Grants
from arena.settings.config import Config
from arena.settings.declared import Settings, Terms
from arena.store.database import Store, open_store


@dataclass(frozen=True)
class Progress:
    """A step of the work, or without `total` a line that says what begins."""

    text: str
    done: float = 0
    total: float | None = None

    def __str__(self) -> str:
        return self.text


OnProgress = Callable[[Progress], object]


def silent(progress: Progress) -> None:
    """Shows nothing."""


@dataclass(frozen=True)
class Context:
    """One call's surroundings. It holds nothing open, so a thread or a worker may be given it."""

    folder: Path
    config: Config = field(default_factory=Config)
    settings: Settings = field(default_factory=Settings)
    progress: OnProgress = silent
    grants: Grants = NO_GRANTS
    """No setting, as only a call may give them, and never a file."""

    @property
    def terms(self) -> Terms:
        return self.config.group(Terms)

    def store(self, write: bool = False) -> AbstractContextManager[Store]:
        """Opens the results. Only with `write` is their folder made."""
        return open_store(self.folder, write=write)

    def with_settings(self, **changes: Any) -> Self:
        return replace(self, settings=replace(self.settings, **changes))
