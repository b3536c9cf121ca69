"""What a host tells a contestant of their own uploads and games."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from arena.competitions.snapshot import Snapshot
from arena.course.results import OwnFault, own_faults, own_output
from arena.engine.replay import Replay
from arena.engine.replay_file import export_row, to_json
from arena.entries.bots import first_with_same_files
from arena.errors import NotFoundError
from arena.hosting.host import Host
from arena.hosting.uploads import ClosedError, TooOftenError, UploadRow, deadline_of, uploads_left
from arena.standings.leaderboard import Leaderboard, Standing
from arena.store import uploads
from arena.store.bots import Version, disqualifications
from arena.store.games import newest_losses
from arena.store.ladders import RatingPoint
from arena.store.people import Person

_UPLOADS_SHOWN = 8
_VERSIONS_WITH_FAULTS = 5
_LOSSES_SHOWN = 5


@dataclass(frozen=True)
class Status:
    """Whether a person may upload just now, and how their last uploads fared."""

    person: Person
    deadline: datetime | None
    uploads_left: int
    obstacle: str | None
    """Why no upload would be taken."""
    uploads: Sequence[UploadRow]
    """The newest first."""
    disqualified: bool
    late: bool
    """Whether their deadline has passed."""

    @property
    def revision(self) -> str:
        """A word that changes whenever the status does."""
        return hashlib.sha256(repr(self).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class OwnBoard:
    """A bot's results under one set of conditions."""

    history: Sequence[RatingPoint]
    faults: Sequence[OwnFault]
    """Of its last few versions, the newest first."""
    output: str
    """This and the losses are of its newest version to have played."""
    losses: Sequence[Replay]


@dataclass(frozen=True)
class OwnVersion:
    version: Version
    same_as: Version
    """The first with the same files, which may be itself."""
    standings: Sequence[Standing]


def status_of(host: Host, person: Person) -> Status:
    store, terms, obstacle = host.store, host.terms, None
    try:
        host.admit(person)
    except (ClosedError, TooOftenError) as error:
        obstacle = error.for_contestant
    latest = uploads_of(host, person, _UPLOADS_SHOWN)
    left = uploads_left(terms, store, person)
    deadline, disqualified = deadline_of(terms, person), person.bot in disqualifications(store)
    late = bool(deadline and datetime.now(UTC) > deadline)
    return Status(person, deadline, left, obstacle, latest, disqualified, late)


def uploads_of(host: Host, person: Person, most: int = -1) -> list[UploadRow]:
    """Lists those of the person's bot, the newest first."""
    return list(map(UploadRow.of, uploads.uploads_of(host.store, person.bot, most)))


def upload_of(host: Host, person: Person, upload_id: int) -> UploadRow:
    upload = uploads.find_upload(host.store, upload_id)
    if not upload or upload.name != person.bot:
        raise NotFoundError(f"You have no upload {upload_id}", hint="api/submissions lists yours.")
    return UploadRow.of(upload)


def game_of(host: Host, person: Person, game_id: int) -> dict[str, Any]:
    """Exports one of the person's games, without the text of other bots' faults."""
    with host.snapshot() as results:
        game, own = results.replay(game_id), results.bots.get(person.bot, ())
    if (labels := {each.label for each in own}).isdisjoint(game.bots):
        raise NotFoundError(f"{person.bot} did not play game {game_id}", hint="check the id.")
    return to_json(export_row(game.for_authors_of(labels)))


def versions_of(results: Snapshot, name: str) -> list[OwnVersion]:
    """Lists a bot's versions, the newest first."""
    versions = results.bots.get(name, [])
    rows = [row for b in results.histories for row in b.standings if row.version.name == name]
    return [
        OwnVersion(
            each,
            first_with_same_files(each, versions),
            [row for row in rows if row.version.id == each.id],
        )
        for each in reversed(versions)
    ]


def board_of(
    host: Host, results: Snapshot, board: Leaderboard, played: Sequence[Version]
) -> OwnBoard:
    """Gathers a bot's private results. `played` is its versions on that board, the newest first."""
    newest, ids = played[0], {each.id for each in board.tournaments}
    history = [each for each in results.rating_history(newest.name) if each.tournament in ids]
    with host.context.store() as store, store.reading():
        recent = played[:_VERSIONS_WITH_FAULTS]
        faults = [fault for each in recent for fault in own_faults(store, board, each.label)]
        losses = newest_losses(store, newest, ids, _LOSSES_SHOWN)
        return OwnBoard(history, faults, own_output(store, board, newest), losses)
