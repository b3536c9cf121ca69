"""Tells the organiser who has not started and who is stuck. It fits no ratings, so it is quick."""

import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import get_args

from arena.competitions.ratings import read_anchor
from arena.context import Context
from arena.course.rows import HostState, PersonStatus, StatusRow
from arena.errors import joined
from arena.rows import rounded
from arena.store import uploads
from arena.store.bots import Version, came_back, disqualifications, latest_versions
from arena.store.database import Store, stamp
from arena.store.people import HandInRecord, Person, all_people, invited, last_hand_ins
from arena.store.tallies import games_and_forfeits, saved_elos
from arena.store.tournaments import Tournament, all_tournaments
from arena.store.uploads import Upload
from arena.text import counted

_FAILING_FROM = 10
"""A bot is failing if it forfeits one game in so many."""


class ClassStatus(list[StatusRow]):
    """A row for each person, with those who need help first, and the state of the `host`."""

    def __init__(self, rows: Iterable[StatusRow], host: HostState) -> None:
        super().__init__(rows)
        self.host = host


@dataclass(frozen=True)
class _Contestant:
    """What is known of one bot."""

    latest: Version | None
    upload: Upload | None
    """This and the hand-in are its last."""
    hand_in: HandInRecord | None
    games: int
    forfeits: int
    elo: float | None
    waiting: bool
    came_back: bool
    reason: str | None
    """Why it is disqualified. None if it is not."""

    @property
    def refusal(self) -> str | None:
        """Why the last entry was refused, unless another has been entered since."""
        upload, hand_in, latest = self.upload, self.hand_in, self.latest
        if hand_in and hand_in.refused and hand_in.version == (latest and latest.number):
            last_line = (hand_in.detail or "").strip().rpartition("\n")[2]
            return joined([hand_in.remark, last_line[:200]])
        # A cancelled upload leaves no hand-in.
        if upload and upload.status == "refused":
            entered = [latest and latest.submitted_at, hand_in and hand_in.digest and hand_in.at]
            if all(at <= stamp(upload.arrived_at) for at in entered if at):
                return upload.remark or ""
        return None

    @property
    def status(self) -> PersonStatus:
        if self.reason is not None:
            return "disqualified"
        if self.waiting:
            return "queued"
        if self.latest and self.latest.retired:
            return "retired"
        if self.refusal is not None:
            return "refused"
        if not self.latest:
            return "missing"
        return "failing" if 0 < self.games <= _FAILING_FROM * self.forfeits else "playing"

    @property
    def last_upload(self) -> str | None:
        sent = [stamp(self.upload.arrived_at)] if self.upload else []
        if self.hand_in and self.hand_in.at and (self.hand_in.digest or not sent):
            sent.append(self.hand_in.at)
        return max(sent, default=self.latest.submitted_at if self.latest else None)

    @property
    def remark(self) -> str:
        remarks: dict[PersonStatus, str | None] = {
            "disqualified": self.reason,
            "queued": self.upload.remark if self.upload else None,
            "refused": self.refusal,
            "failing": f"It forfeited {self.forfeits:,} of {counted(self.games, 'game')}.",
        }
        copied = self.hand_in.remark if self.hand_in and self.hand_in.copy_of else None
        back = "It was retired, and came back with a new entry." if self.came_back else None
        return joined([back, remarks.get(self.status), copied])


def status(context: Context) -> ClassStatus:
    """Gives a row for each person on the roster, with those who need help first."""
    with context.store() as store, store.reading():
        people, waiting = all_people(store), uploads.waiting_uploads(store)
        latest, reasons, back = latest_versions(store), disqualifications(store), came_back(store)
        last_uploads, hand_ins = uploads.last_uploads(store), last_hand_ins(store)
        tournaments = all_tournaments(store)
        counting = [t for t in tournaments if not (t.void or t.traits.trial)]
        tallies = games_and_forfeits(store, counting)
        elos, queued = _elos(context, store, tournaments), {upload.name for upload in waiting}
        linked, rows = invited(store), []
        for person in people:
            version = latest.get(bot := person.bot)
            contestant = _Contestant(
                *(version, last_uploads.get(bot), hand_ins.get(bot)),
                *tallies.get(version.id if version else 0, (0, 0)),
                elo=elos.get(version.label) if version else None,
                waiting=bot in queued,
                came_back=bot in back,
                reason=reasons.get(bot),
            )
            rows.append(_row(person, contestant, bool(linked) and person.id not in linked))
        disk = next(each for each in (store.folder, *store.folder.parents) if each.exists())
        host = HostState(uploads.is_hosted(store), len(waiting), shutil.disk_usage(disk).free)
    order = get_args(PersonStatus)
    return ClassStatus(sorted(rows, key=lambda row: order.index(row.status)), host)


def hand_in_times(context: Context) -> list[tuple[datetime, bool]]:
    """Tells when each upload came or each hand-in was collected, and whether it was refused."""
    with context.store() as store:
        return uploads.arrivals(store)


def revision(store: Store) -> str:
    """Gives a word that changes with each upload and each verdict."""
    return "-".join(map(str, uploads.counts(store)))


def _row(person: Person, own: _Contestant, uninvited: bool) -> StatusRow:
    return StatusRow(
        *(person.id, person.name, person.email, person.bot, own.status),
        version=own.latest.number if own.latest else None,
        last_upload=own.last_upload,
        games=own.games,
        forfeits=own.forfeits,
        elo=rounded(own.elo, 1),
        remark=joined([own.remark, "They have no link yet." if uninvited else None]) or None,
    )


def _elos(context: Context, store: Store, tournaments: list[Tournament]) -> dict[str, float]:
    """Reads the ratings as last saved, under the latest conditions and around the anchor."""
    rated = [each for each in tournaments if each.rated and each.games_played]
    saved = saved_elos(store, rated[-1].conditions) if rated else {}
    shifts = {}
    if anchor := context.config.get("anchor"):
        bot, held = read_anchor(store, anchor)
        for label, (group, elo) in saved.items():
            if bot.casefold() in (label, label.rpartition("@")[0]):
                shifts[group] = held - elo
    return {label: elo + shifts.get(group, 0) for label, (group, elo) in saved.items()}
