"""The rows that name people. They are for the organiser, and no public page or export has them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from arena.engine.driver import FaultKind
from arena.store.bots import Change
from arena.text import counted

GradeStatus = Literal["ranked", "unplayed", "refused", "missing", "disqualified"]
# In the order of the rows: those who need help first.
PersonStatus = Literal[
    "refused", "failing", "missing", "queued", "playing", "retired", "disqualified"
]


@dataclass(frozen=True)
class PersonRow:
    """Someone on the roster."""

    id: str
    name: str | None
    email: str | None
    bot: str
    """The public alias, which the members of a team share."""
    team: str | None
    student_id: str | None
    """The school's own id, which `id` is too unless a course system gave that."""
    deadline: str | None
    """An extension of the contest's."""


@dataclass(frozen=True)
class CollectRow:
    """What became of one person's hand-in. The members of a team have a row each."""

    id: str
    name: str | None
    bot: str | None
    """The alias. None for a hand-in that may be any of several people's."""
    status: Change | Literal["refused", "missing"]
    version: int | None = None
    late: bool | None = None
    """None if the download does not say."""
    remark: str | None = None
    fault: FaultKind | None = None
    detail: str | None = None


@dataclass(frozen=True)
class GradeRow:
    """One person's result. The figures are None unless the status is "ranked"."""

    id: str
    name: str | None
    email: str | None
    student_id: str | None
    team: str | None
    bot: str
    version: int | None
    status: GradeStatus
    late: bool | None
    rank: int | None
    """Among contestants only."""
    elo: float | None
    low: float | None
    high: float | None
    mean_score: float | None
    """In place of `elo`, in a game that is rated by scores."""
    mean_score_low: float | None
    mean_score_high: float | None
    score: float | None
    games: int
    forfeits: int
    tournament: int
    remark: str | None
    against: Mapping[str, float | None] = field(metadata={"prefix": "stronger_than_"})
    """By bot, the probability of being stronger than it. A table has a column for each."""


@dataclass(frozen=True)
class FeedbackRow:
    """The folder that was written for one person."""

    id: str
    name: str | None
    email: str | None
    bot: str
    folder: str


@dataclass(frozen=True)
class DisqualifyRow:
    """Whether a bot is now disqualified, and why."""

    bot: str
    disqualified: bool
    reason: str | None


@dataclass(frozen=True)
class StatusRow:
    """Where one person stands today. The figures are of their bot's latest version."""

    id: str
    name: str | None
    email: str | None
    bot: str
    status: PersonStatus
    version: int | None
    last_upload: str | None
    """When their last upload came, or their last hand-in was collected, in UTC."""
    games: int
    forfeits: int
    elo: float | None
    """As last saved: when a tournament ended, or about a minute ago while a ladder plays."""
    remark: str | None


@dataclass(frozen=True)
class HostState:
    """Whether a host is running on the results folder, and what it has to work with."""

    running: bool
    queued: int
    """The uploads that have no verdict yet."""
    free_bytes: int
    """On the disk of the results folder."""

    def __str__(self) -> str:
        return (
            f"{'The host is running' if self.running else 'No host is running'}, with "
            f"{counted(self.queued, 'upload')} in the queue. "
            f"The disk has {self.free_bytes / 2**30:,.1f} GB free."
        )


@dataclass(frozen=True)
class SourceRow:
    """The folder that holds one person's files. Without a roster, there is a row for each bot."""

    id: str | None
    name: str | None
    bot: str
    version: int | None
    folder: str
