"""What a long call tells its caller as it goes."""

from collections.abc import Callable
from dataclasses import dataclass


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
