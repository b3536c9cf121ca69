"""Takes contestants' uploads into the queue, within the contest's limits, and out of it again."""

import logging
import time
import unicodedata
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from math import ceil
from pathlib import Path, PureWindowsPath
from typing import IO, Self

from arena.context import Context
from arena.engine.driver import FaultKind
from arena.errors import ArenaError, HostError, NotFoundError, UsageError, call
from arena.runtime.confinement import MB
from arena.runtime.program import Program
from arena.settings.declared import Terms
from arena.store import uploads
from arena.store.bots import all_versions, disqualifications
from arena.store.database import Store, open_store, stamp
from arena.store.people import Person, all_people, find_person
from arena.store.uploads import Upload, UploadStatus
from arena.submissions.file_store import FileStore, Overlay
from arena.submissions.listing import Listing
from arena.submissions.names import is_unprintable
from arena.text import listed

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.25
_DAY = timedelta(days=1)
_LONGEST_FILENAME = 200  # bytes
_ALWAYS_FITS = 1 * MB
"""An upload that adds no more is taken beyond the quota, so that a bot can always be mended."""


class ClosedError(ArenaError):
    """This person may upload no more."""


class TooLargeError(ArenaError):
    """An upload is over the contest's size."""


class TooOftenError(ArenaError):
    """This person must wait so many `seconds` before the next upload."""

    def __init__(self, message: str, seconds: int) -> None:
        super().__init__(message)
        self.seconds = seconds


@dataclass(frozen=True)
class SentFile:
    name: str
    size: int
    content: IO[bytes]

    def accepted_name(self, terms: Terms) -> str:
        """Gives the name to store it under. Raises if the contest takes no such file."""
        if self.size > terms.upload_size:
            raise too_large(terms)
        return safe_filename(self.name)


@dataclass(frozen=True)
class UploadRow:
    """An upload and its verdict, as its sender sees them."""

    id: int
    arrived_at: str
    file: str | None
    back_to: int | None
    name: str
    status: UploadStatus
    bot: str | None
    version: int | None
    remark: str | None
    fault: FaultKind | None
    detail: str | None

    @classmethod
    def of(cls, upload: Upload) -> Self:
        return cls(
            id=upload.id,
            arrived_at=stamp(upload.arrived_at),
            file=upload.path.name if upload.path else None,
            back_to=upload.back_to,
            name=upload.name,
            status=upload.status,
            bot=f"{upload.name}@{upload.version}" if upload.version else None,
            version=upload.version,
            remark=upload.remark,
            fault=upload.fault,
            detail=upload.detail,
        )


def deadline_of(terms: Terms, person: Person) -> datetime | None:
    """Gives the later of the contest's and the person's own, in the contest's time zone."""
    if terms.deadline and person.deadline:
        return max(terms.deadline, person.deadline).astimezone(terms.deadline.tzinfo)
    return terms.deadline


def uploads_left(terms: Terms, store: Store, person: Person) -> int:
    recent = uploads.arrivals_since(store, person.bot, datetime.now(UTC) - _DAY)
    return max(0, terms.uploads_a_day - len(recent))


def admit(terms: Terms, store: Store, person: Person, at: datetime) -> None:
    """Raises unless this person may upload at that moment."""
    require_open(terms, store, person, at)
    recent = uploads.arrivals_since(store, person.bot, at - _DAY)
    require_room(person, "uploads", recent, terms.uploads_a_day, at)


def require_open(terms: Terms, store: Store, person: Person, at: datetime) -> None:
    """Raises if the contest is over for this person."""
    if person.bot in disqualifications(store):
        raise ClosedError(f"{person.bot} is disqualified", hint="ask the organiser.")
    if (deadline := deadline_of(terms, person)) and at > deadline:
        raise ClosedError(
            f"The deadline passed at {spell_moment(deadline)}",
            hint="only the organiser can extend it.",
        )


def require_room(
    person: Person, what: str, recent: list[datetime], most: int, at: datetime
) -> None:
    """Raises if the last day's arrivals, the oldest first, leave no room for another."""
    if len(recent) >= most:
        wait = recent[-most] + _DAY - at
        hours, minutes = divmod(ceil(wait / timedelta(minutes=1)), 60)
        raise TooOftenError(
            f"{person.bot} has used its {what}, which are {most} in 24 hours; "
            f"try again in {hours} h {minutes} min.",
            ceil(wait.total_seconds()),
        )


def too_large(terms: Terms) -> TooLargeError:
    return TooLargeError(
        f"The upload is larger than the {spell_size(terms.upload_size)} that this contest takes",
        hint="leave out what the bot does not need.",
    )


def queue_upload(folder: Path, terms: Terms, person: Person, sent: SentFile | int) -> UploadRow:
    """Queues a file that has arrived whole, or a version to go back to. No crash then loses it."""
    with open_store(folder, write=True) as store, uploads.arriving(store):
        arrived_at = datetime.now(UTC)
        admit(terms, store, person, arrived_at)
        if isinstance(sent, int):
            if all((v.name, v.number) != (person.bot, sent) for v in all_versions(store)):
                raise UsageError(
                    f"{person.bot} has no version {sent}", hint="choose one that it has."
                )
            return UploadRow.of(uploads.add_upload(store, person.bot, person.id, arrived_at, sent))
        try:
            path = uploads.save_file(store, sent.accepted_name(terms), sent.content)
        except OSError as error:
            raise HostError(
                f"An upload cannot be written to {folder} ({error.strerror})",
                hint="free some space.",
            ) from error
        return UploadRow.of(uploads.add_upload(store, person.bot, person.id, arrived_at, path))


def require_quota(
    quota: int, name: str, sent: Path, store: Store, program: Program, staged: Overlay
) -> None:
    """Raises if keeping this upload, built as `program`, would take its bot past the quota.

    A file counts once, however many versions have it. The new version's requirements do not count:
    the limit on a build bounds them, and a large library must not use up the quota by itself.
    """
    earlier = [version.program for version in all_versions(store) if version.name == name]
    old = _file_sizes(store.files, (d for p in earlier for d in (p.source, p.files, p.packages)))
    own, required = (
        _file_sizes(staged, digests) | _file_sizes(store.files, digests)
        for digests in ([program.source, program.files], [program.packages])
    )
    sent_files = [store.folder / each.path for each in uploads.uploads_of(store, name) if each.path]
    used = sum(size for blob, size in (old | own).items() if blob not in required)
    used += sum(path.stat().st_size for path in sent_files if path.exists())
    added = sum(size for blob, size in (own | required).items() if blob not in old)
    if used > quota and added + (store.folder / sent).stat().st_size > _ALWAYS_FITS:
        raise ArenaError(
            f"With this upload, {name}'s versions would take {spell_size(used)}, and this contest "
            f"stores {spell_size(quota)} for each bot",
            hint=f"send one that adds under {spell_size(_ALWAYS_FITS)}, or ask the organiser.",
        )


def _file_sizes(files: FileStore, digests: Iterable[str | None]) -> dict[str, int]:
    """Gives the bytes of each file in those of the folders that this store has, by its hash."""
    sizes = {}
    for digest in set(filter(None, digests)):
        with suppress(ArenaError, FileNotFoundError):
            for blob in Listing.decode(files.listing(digest)).files.values():
                sizes[blob] = files.blob_path(blob).stat().st_size
    return sizes


def cancel(context: Context, bot: str, upload: int | None) -> list[UploadRow]:
    """Takes a bot's waiting uploads, or one of them, out of the queue."""
    with context.store() as store:  # a wrong name should create no results folder
        waiting = uploads.waiting_uploads(store)
        people = all_people(store)
        names = [bot.casefold(), *(each.bot for each in people if each.id == bot)]
        if people and names[0] not in {*(p.bot for p in people), *(u.name for u in waiting)}:
            names = [find_person(store, bot).bot]
    meant = [each for each in waiting if each.name in names and upload in (None, each.id)]
    if not meant:
        raise NotFoundError(
            f"'{bot}' has no upload {f'{upload} ' if upload else ''}in the queue",
            hint=f"it holds {_whose(waiting)}." if waiting else "the queue is empty.",
        )
    with context.store(write=True) as store:
        remark = "The organiser cancelled its check."
        return list(map(UploadRow.of, uploads.cancel_waiting(store, meant[0].name, remark, upload)))


def _whose(waiting: Iterable[Upload]) -> str:
    return listed([f"upload {each.id} of {each.name}" for each in waiting], 5)


def await_uploads(context: Context, store: Store) -> None:
    """Waits until the uploads so far have their verdicts. If no host runs, it checks them."""
    if not uploads.ever_hosted(store):
        return
    terms = context.terms
    last = max(filter(None, (deadline_of(terms, each) for each in all_people(store))), default=None)
    if last and datetime.now(UTC) < last:
        log.warning("Uploads are open until %s; those to come will not play.", spell_moment(last))
    with uploads.between_arrivals(store):
        awaited = {upload.id for upload in uploads.waiting_uploads(store)}
    announced = None
    while waiting := [each for each in uploads.waiting_uploads(store) if each.id in awaited]:
        if announced != (oldest := waiting[0]).id:
            announced = oldest.id
            cure = call("cancel", oldest.name, upload=oldest.id)
            log.info(f"Waiting for the check of {_whose(waiting)}; " + cure + " gives one up.")
        with ExitStack() as held:
            if uploads.take_lock(store, uploads.CHECKING, held):
                from arena.hosting.queue import check_waiting  # late, as it needs trio

                check_waiting(context)
        time.sleep(_POLL_SECONDS)


def safe_filename(sent: str) -> str:
    """Keeps a file's own name and ending, which tell how to read it, and nothing of a path."""
    name = unicodedata.normalize("NFC", PureWindowsPath(sent).name)
    name = "".join(each for each in name if not is_unprintable(each)).strip(". ")
    if not name or len(name.encode()) > _LONGEST_FILENAME:
        raise UsageError("The file's name is empty or too long", hint="give it one such as bot.py.")
    return name


def spell_moment(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M:%S}".removesuffix(":00") + f" {moment.tzinfo}"


def spell_size(size: int) -> str:
    return f"{size / 2**20:.4g} MB" if size >= 2**20 else f"{size / 2**10:.4g} kB"
