"""Reads whose hand-in is whose from the names that each course system gives to files."""

import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Protocol

from arena.errors import ArenaError
from arena.submissions.class_list import (
    ANONYMOUS,
    CANVAS,
    GITHUB,
    MOODLE,
    PARTICIPANT,
    STUDENT,
    Identity,
)
from arena.submissions.contents import Contents
from arena.text import listed

CLASSROOM = "GitHub Classroom"

Accounts = Mapping[str, Collection[str]]
"""By kind, those that the roster knows. They decide where a name can be read in two ways."""

_CANVAS = re.compile(
    r"(?:(?!LATE_anon_|anon_)(?P<name>.*?)_)??(?P<late>LATE_|late_)?"
    r"(?:anon_(?P<anonymous>[A-Za-z0-9]+)|(?(name)(?P<user>\d+)|(?!)))"
    r"_(?:(?P<number>\d{1,18})_(?P<file>.+)|text\.html|link\.html)"
)
# A group called Team_1 is filed as team_1_USER_FILE, where the 1 would pass for the user.
_CANVAS_NUMBERED = re.compile(
    r"(?P<name>.*?_\d+)_(?P<late>LATE_|late_)?(?P<user>\d+)_(?P<number>\d{1,18})_(?P<file>.+)"
)
_TEST_STUDENT = ("studenttest", "teststudent")  # Canvas's account for trying a course out
_MOODLE = re.compile(
    r"(?P<name>.+?)(?:_(?P<number>\d+))?_assignsubmission_(?P<kind>[a-z]+)(?:_(?P<file>.*))?"
)
# Moodle escapes a group's name as HTML, and then drops these from any name.
_NOT_IN_MOODLE = re.compile(r"""&?(?:amp|lt|gt);|[&<>"`|':\\/]""")
_MADE_AGAIN = re.compile(r"-\d{1,2}$")  # Classroom's mark on a repository whose name was taken
_METADATA = "submission_metadata.yml"


class Folder(Protocol):
    """The top of a download, on disk or in a zip."""

    name: str
    children: dict[str, bool]
    """By name, whether it is a folder."""

    def inside(self, child: str) -> "Folder": ...

    def is_clone(self, child: str) -> bool: ...

    def commit_times(self, child: str) -> list[int]:
        """Dates a clone's commits, the latest first. It gives none if they cannot be read."""

    def read(self, child: str, label: str) -> Contents:
        """Lists a folder's files, or a lone file under the empty name."""


@dataclass(frozen=True)
class Part:
    """A file or folder at the top of the download."""

    child: str
    name: str = ""
    """The file's own. A folder has none, as its contents are the hand-in."""
    number: int = 0
    """Canvas's, which is higher for a later file."""


@dataclass(frozen=True)
class HandIn:
    """All that one person or team handed in. A text answer has no parts."""

    people: Sequence[Identity]
    parts: list[Part] = field(default_factory=list)
    late: bool | None = None
    time: datetime | None = None
    lists_team: bool = False
    """Whether `people` are all who made it, and not only one who stands for them."""
    maybe_team: str | None = None
    """The name that it is filed under, which may be a team's."""
    remark: str | None = None
    """For the organiser: what was chosen or assumed."""


@dataclass(frozen=True)
class Download:
    system: str
    folder: Folder
    hand_ins: Sequence[HandIn]
    strays: Sequence[str]
    in_order: bool = False
    """Whether the hand-ins are known to go from the oldest to the latest."""


def recognise(folder: Folder, canvas_users: Collection[str] = ()) -> Download | None:
    """Reads a download of Gradescope, Moodle or Canvas."""
    return _gradescope(folder) or _moodle(folder) or _canvas(folder, canvas_users)


def as_in_moodle(name: str) -> str:
    """Gives what is left of a name in Moodle's download, in lower case."""
    plain = unicodedata.normalize("NFC", name).casefold().replace("_", " ")
    return " ".join(_NOT_IN_MOODLE.sub("", plain).split())


def classroom(folder: Folder, accounts: Collection[str]) -> Download | None:
    """Reads clones named assignment-account. Either half may have hyphens of its own."""
    names = {name: name.lower() for name, is_folder in folder.children.items() if is_folder}
    shared = os.path.commonprefix([name for name in names.values() if "-" in name])  # noqa: RUF071
    votes = Counter(
        name.removesuffix(account)
        for low in names.values()
        for name in {low, _MADE_AGAIN.sub("", low)}
        for account in accounts
        if name.endswith(f"-{account}")
    )
    prefixes = [
        *sorted(votes, key=lambda prefix: (-votes[prefix], len(prefix))),
        folder.name.lower().removesuffix("-submissions") + "-",
        shared[: shared.rfind("-") + 1],
    ]
    for prefix in filter(None, prefixes):
        clones = {
            name: low.removeprefix(prefix)
            for name, low in names.items()
            if low.startswith(prefix) and low != prefix
        }
        # One folder with a hyphen in its name is more often what wraps a download.
        if len(clones) > 1 or (clones and (votes or all(map(folder.is_clone, clones)))):
            hand_ins = list(_clones(folder, clones, accounts))
            return Download(CLASSROOM, folder, hand_ins, sorted(folder.children - clones.keys()))
    return None


def _clones(folder: Folder, endings: Mapping[str, str], known: Collection[str]) -> Iterator[HandIn]:
    """Gives each account's clone, or all of them if their commits do not tell which counts."""
    owned = defaultdict(list)
    for name, ending in endings.items():
        first = _MADE_AGAIN.sub("", ending)
        owned[first if first in known and ending not in known else ending].append(name)
    for account, names in owned.items():
        remark, first = None, _MADE_AGAIN.sub("", account)
        if first != account and first in known:
            remark = f"Check that {names[0]} is theirs, and no second repository of {first}."
        elif len(names) > 1 and (latest := _last_worked_on(folder, names)):
            remark, names = f"Of {listed(names)}, {latest} has the latest commit.", [latest]
        for name in names:
            yield HandIn(
                [Identity({GITHUB: account})], [Part(name)], maybe_team=account, remark=remark
            )


def _last_worked_on(folder: Folder, clones: Sequence[str]) -> str | None:
    """Finds the clone with the latest commit, unless another has more, as beside a new starter."""
    times = {name: folder.commit_times(name) for name in clones}
    *others, latest = sorted(clones, key=lambda name: times[name][:1])
    own = times[latest]
    ahead = all(times[n] and times[n][0] < own[0] and len(times[n]) <= len(own) for n in others)
    return latest if ahead else None


def _canvas_name(child: str, users: Collection[str]) -> re.Match[str] | None:
    """Reads a file's name. Of two readings, a known user decides, or else the numbers' lengths."""
    plain, numbered = _CANVAS.fullmatch(child), _CANVAS_NUMBERED.fullmatch(child)
    if not (plain and plain["user"] and numbered) or plain["user"] in users:
        return plain
    likely = numbered["user"] in users or len(plain["user"]) < 3 <= len(numbered["number"])
    return numbered if likely else plain


def _canvas(folder: Folder, users: Collection[str]) -> Download | None:
    files, strays = defaultdict(list), []
    for child, is_folder in folder.children.items():
        found = _canvas_name(child, users)
        if is_folder or not found or found["name"] in _TEST_STUDENT:
            strays.append(child)
        elif found["user"]:
            files[CANVAS, found["user"]].append(found)
        else:
            files[ANONYMOUS, found["anonymous"]].append(found)
    hand_ins = []
    for (kind, account), own in files.items():
        own.sort(key=lambda found: int(found["number"] or 0))
        parts = [Part(each[0], each["file"], int(each["number"])) for each in own if each["file"]]
        person = Identity({kind: account}, own[-1]["name"] or None, rough_name=True)
        hand_ins.append(HandIn([person], parts, bool(own[-1]["late"]), maybe_team=person.name))
    hand_ins.sort(key=lambda each: each.parts[-1].number if each.parts else 0)
    return Download("Canvas", folder, hand_ins, strays, in_order=True) if hand_ins else None


def _moodle(folder: Folder) -> Download | None:
    hand_ins: dict[tuple[str, str], HandIn] = {}
    strays = []
    for child, is_folder in folder.children.items():
        if not (found := _MOODLE.fullmatch(child)):
            strays.append(child)
            continue
        name, number = found["name"], found["number"] or found["name"]
        hidden = re.fullmatch(f"(?:.*-)?{PARTICIPANT}", name)  # up to 4.0, after the group's name
        person = Identity({MOODLE: number}, None if hidden else name, rough_name=True)
        hand_in = hand_ins.setdefault((name, number), HandIn([person], maybe_team=name))
        if found["kind"] == "file" and (is_folder or found["file"]):
            hand_in.parts.append(Part(child, "" if is_folder else found["file"]))
    return Download("Moodle", folder, list(hand_ins.values()), strays) if hand_ins else None


def _gradescope(folder: Folder) -> Download | None:
    if folder.children.get(_METADATA) is not False:
        return None
    import yaml  # late, as every command would pay for it

    data = b"".join(folder.read(_METADATA, _METADATA).files[""].chunks())
    try:
        # This loader leaves every value as text, so that an id keeps its zeros.
        records = yaml.load(data, yaml.CBaseLoader)
        shared = _shared_ids(who for record in records.values() for who in record[":submitters"])
        hand_ins = [
            HandIn(
                [_submitter(who, shared) for who in record[":submitters"]],
                [Part(name, "" if folder.children[name] else name)]
                if name in folder.children
                else [],
                time=_time(record.get(":created_at")),
                lists_team=True,
            )
            for name, record in records.items()
        ]
    except (yaml.YAMLError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise ArenaError(
            f"{_METADATA} is damaged, or does not list the submitters",
            hint="export the download again.",
        ) from error
    hand_ins = [each for each in hand_ins if each.people and all(p.id for p in each.people)]
    hand_ins.sort(key=lambda each: each.time.timestamp() if each.time else 0)
    owned = {_METADATA, *(part.child for each in hand_ins for part in each.parts)}
    return Download(
        "Gradescope", folder, hand_ins, sorted(folder.children.keys() - owned), in_order=True
    )


def _shared_ids(records: Iterable[Mapping[str, str]]) -> set[str]:
    """Finds the ids that go with several addresses, and so tell nobody apart, such as "n/a"."""
    people = [_submitter(record) for record in records]
    pairs = {(who.id.casefold(), who.email.casefold()) for who in people if who.email}
    return {id_ for id_, count in Counter(id_ for id_, _ in pairs).items() if count > 1}


def _submitter(record: Mapping[str, str], shared_ids: Collection[str] = ()) -> Identity:
    texts = (record.get(key, "").strip() for key in (":sid", ":name", ":email"))
    sid, name, email = (None if text in ("", "~", "null") else text for text in texts)
    accounts = {STUDENT: sid} if sid and sid.casefold() not in shared_ids else {}
    return Identity(accounts, name, email, rough_name=True)


def _time(text: str | None) -> datetime | None:
    if not text:
        return None
    time = datetime.fromisoformat(re.sub(r" (?=[Z+-])", "", text))
    return time.replace(tzinfo=time.tzinfo or UTC)
