"""Reads a class list, as a course system exports it or as someone typed it."""

import csv
import io
import logging
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from arena.errors import ArenaError
from arena.submissions.contents import MEGABYTE, unreadable
from arena.text import decode_text, invisible_character, listed

log = logging.getLogger(__name__)

# The kinds of account, with the one that a new person's id comes from first.
ACCOUNTS = ("canvas", "student", "moodle", "github", "anonymous")
CANVAS, STUDENT, MOODLE, GITHUB, ANONYMOUS = ACCOUNTS

_LARGEST = 20 * MEGABYTE
_SEPARATORS = ",;\t|"
_MOST_TITLE_ROWS = 50
_LONGEST_ID = 100
_HEADINGS = {
    "id": "id, sid, student id, student number, student no, id number, user id",
    "identifier": "identifier",
    "canvas": "canvas user id",
    "sis": "sis user id",
    "login": "sis login id",
    "github": "github username, github",
    "name": "name, full name, student name, student",
    "first": "first name, given name, forename",
    "last": "last name, surname, family name",
    "email": "email, email address, mail",
    "alias": "alias, bot, bot name",
    "team": "team, team name, group name",
    "group": "group",
    "role": "role",
    "deadline": "deadline, extension",
}
_ROLES = {h.replace(" ", ""): role for role, all_ in _HEADINGS.items() for h in all_.split(",")}
# What people type, and Moodle writes, for someone who is in no team.
_NO_TEAM = re.compile(r"[-\N{EN DASH}\N{EM DASH}]+|n/a|none|default group", re.IGNORECASE)
_STAFF = {"instructor", "teacher", "ta", "reader", "grader", "observer"}
# How a spreadsheet is told to keep leading zeros: ="007" or '007.
_AS_TEXT = re.compile(r"""^(?:="(.*)"|'(\d+))$""")
PARTICIPANT = "(?i:participante?|partecipante|partaidea|teilnehmer/?in|участник)"
"""What Moodle calls someone whose name it does not show, in the languages that we know."""
_NUMBERED_PARTICIPANT = re.compile(rf"{PARTICIPANT} ?(\d+)")
_NUMBERED_WORD = re.compile(r"(\D{4,}|[^\x00-\x7f]+ ?)\d+")

_Row = tuple[int, list[str]]
"""A line's number and its cells."""


@dataclass(frozen=True)
class Identity:
    """None stands for what the source does not say."""

    accounts: Mapping[str, str]
    """By kind. STUDENT is the school's own id, and MOODLE a number within one assignment."""
    name: str | None = None
    email: str | None = None
    rough_name: bool = False
    """Whether the name is a file's or a profile's, which replaces no other."""
    alias: str | None = None
    team: str | None = None
    """Empty for someone who is in none."""
    deadline: str | None = None
    """Empty for someone who has no extension."""
    line: int | None = None

    @property
    def id(self) -> str:
        """The id that they get if they are new."""
        return next(filter(None, [*map(self.accounts.get, ACCOUNTS), self.email]), "")


def read_class_list(path: Path) -> list[Identity]:
    (_, header), *rows = _table(_text(path), path)
    rows = [(line, cells) for line, cells in rows if _has_words(cells) and cells != header]
    _refuse_translated_worksheet(header, [cells[0] for _, cells in rows], path)
    columns = _columns(header, path)
    canvas = bool({"sis", "login"} & columns.keys()) or any(_is_points(c) for _, c in rows[:3])
    canvas &= "canvas" not in columns
    people: dict[str, Identity] = {}
    for line, cells in rows:
        where = f"{path}, line {line}"
        if any(cells[len(header) :]):
            raise ArenaError(
                f"{where} has more cells than the header's {len(header)}",
                hint='put a name with a comma in quotes, as in "Novak, Jan".',
            )
        if len(cells) == 1 < len(columns):
            raise ArenaError(
                f"{where} has only one cell", hint="add the others, or remove the line."
            )
        fields = {role: "".join(cells[at : at + 1]) for role, at in columns.items()}
        if fields.get("role", "").casefold() in _STAFF or (canvas and _is_not_a_student(fields)):
            continue
        person = _identity(fields, canvas, line)
        if not person.id:
            raise ArenaError(f"{where} has no id and no email", hint="add one, or remove the line.")
        if len(person.id) > _LONGEST_ID:
            raise ArenaError(
                f"{where}: the id has over {_LONGEST_ID} characters", hint="shorten it."
            )
        if character := invisible_character(person.id):
            raise ArenaError(f"{where}: the id holds {character}", hint="type it again without.")
        if re.fullmatch(r"\d[.,]\d+E\+\d+", person.id):
            raise ArenaError(
                f"{where}: a spreadsheet has rounded the id to {person.id}",
                hint="export the list again, or format that column as text.",
            )
        first = people.setdefault(person.id.casefold(), person)
        if vars(first) | {"line": line} != vars(person):
            raise ArenaError(
                f"{where} has the id {person.id}, as line {first.line} does",
                hint="give each their own.",
            )
    if not people:
        raise ArenaError(f"{path} has a header but no people", hint="add a line for each.")
    return list(people.values())


def _text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST + 1)
    except OSError as error:
        raise unreadable(path, error) from error
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise ArenaError(
            f"{path} is a workbook", hint="save its sheet as CSV in UTF-8, and give that."
        )
    return unicodedata.normalize("NFC", decode_text(data, str(path), _LARGEST))


def _table(text: str, path: Path) -> list[_Row]:
    """Gives the rows from the header on. Header and separator are those that name most columns."""
    tops = [
        (separator, line, cells)
        for separator in _SEPARATORS
        for line, row in enumerate(islice(io.StringIO(text), _MOST_TITLE_ROWS), 1)
        for _, cells in _rows(row[:10_000], separator, line, path, strict=False)
        if any(cells)
    ]
    if not tops:
        raise ArenaError(
            f"{path} is empty", hint="give a class list with the columns id, name and email."
        )
    separator, line, _ = max(
        tops, key=lambda top: (sum(map(bool, map(_role, top[2]))), len(top[2]))
    )
    return _rows(text.split("\n", line - 1)[-1], separator, line, path, strict=True)


def _rows(text: str, separator: str, first_line: int, path: Path, strict: bool) -> list[_Row]:
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict
    )
    rows, line = [], first_line
    try:
        for cells in reader:
            rows.append((line, [_AS_TEXT.sub(r"\1\2", " ".join(cell.split())) for cell in cells]))
            line = first_line + reader.line_num
    except csv.Error as error:
        raise ArenaError(
            f"{path}, line {line}: this is not CSV ({error})", hint="check its quotes."
        ) from None
    return rows


def _role(heading: str) -> str | None:
    return _ROLES.get(re.sub(r"[\W_]", "", heading.casefold()))


def _spell_header(header: Sequence[str]) -> str:
    return listed([repr(heading[:40]) for heading in header if heading], 15)


def _refuse_translated_worksheet(header: Sequence[str], firsts: Sequence[str], path: Path) -> None:
    """Raises for Moodle's worksheet in another language, whose numbers would pass for ids."""
    roles = [_role(heading) for heading in header if heading]
    words = {found and found[1] for found in map(_NUMBERED_WORD.fullmatch, firsts)}
    if len(words) != 1 or None in words or _role(header[0]) == "identifier":
        return
    nameless = None in roles and {"name", "first", "last", "email"}.isdisjoint(roles)
    if nameless or (None in roles and _NUMBERED_PARTICIPANT.fullmatch(firsts[0])):
        raise ArenaError(
            f"{path} has the columns {_spell_header(header)}, and looks like a grading worksheet "
            "that is not in English",
            hint="switch Moodle to English and download it again; in a list of your own, head "
            "the columns id, name and email.",
        )


def _columns(header: Sequence[str], path: Path) -> dict[str, int]:
    """Finds the column of each role."""
    found = _spell_header(header)
    columns: dict[str, int] = {}
    for at, heading in enumerate(header):
        if heading == "student_id" and "id" in header:  # in a list that `roster` wrote
            continue
        if (role := _role(heading)) and columns.setdefault(role, at) != at:
            raise ArenaError(
                f"{path} has the columns {found}, and both {header[columns[role]]!r} and "
                f"{heading!r} could be the {role}",
                hint="rename or remove one.",
            )
    if columns.keys().isdisjoint({"id", "identifier", "canvas", "sis", "email", "github"}):
        raise ArenaError(
            f"{path} has the columns {found}, and none is an id or an email",
            hint="head the columns id, name and email.",
        )
    if columns.keys().isdisjoint({"name", "first", "last"}) and not all(
        map(_role, filter(None, header))
    ):
        log.warning("%s has the columns %s, and none is a name; head that one name.", path, found)
    if "group" in columns and "identifier" not in columns:
        log.info(
            "The column %r is not read; if it gives teams, head it team.", header[columns["group"]]
        )
    return columns


def _has_words(cells: Sequence[str]) -> bool:
    return any(map(str.isalnum, "".join(cells)))


def _is_points(cells: Sequence[str]) -> bool:
    return cells[0].casefold() == "points possible"


def _is_not_a_student(fields: Mapping[str, str]) -> bool:
    """Tells Canvas's rows about the assignments, and the account for trying a course out."""
    return not fields.get("id") or _name(fields) in ("Student, Test", "Test Student")


def _name(fields: Mapping[str, str]) -> str | None:
    first, last = fields.get("first", ""), fields.get("last", "")
    if "first" not in fields or "last" not in fields:  # as in Name and Surname
        return " ".join(filter(None, [first, fields.get("name"), last])) or None
    return fields.get("name") or f"{first} {last}".strip() or None


def _identity(fields: Mapping[str, str], canvas: bool, line: int) -> Identity:
    own, identifier = fields.get("id"), fields.get("identifier", "")
    accounts = {GITHUB: fields.get("github", "").removeprefix("@").lower()}
    team = fields.get("team")
    if "canvas" in fields:  # the export of a group set, whose user_id is the school's
        accounts |= {CANVAS: fields["canvas"], STUDENT: own or fields.get("sis", "")}
    elif canvas:
        accounts |= {CANVAS: own or "", STUDENT: fields.get("sis", "")}
    elif participant := _NUMBERED_PARTICIPANT.fullmatch(identifier):
        accounts |= {MOODLE: participant[1], STUDENT: own or ""}
        # The worksheet has this column only where groups hand in together.
        team = fields.get("group", team)
    else:
        accounts[STUDENT] = own or fields.get("sis") or identifier
    addresses = fields.get("email", ""), fields.get("login", ""), identifier
    # GitHub Classroom's name is a profile's, and its identifier often the real one.
    classroom = "github" in fields and bool(identifier)
    return Identity(
        accounts={kind: account for kind, account in accounts.items() if account},
        name=_name(fields) or (identifier if classroom and " " in identifier else None),
        email=next((address for address in addresses if "@" in address), None),
        rough_name=classroom,
        alias=fields.get("alias") or None,
        team="" if _NO_TEAM.fullmatch(team or "") else team,
        deadline=fields.get("deadline"),
        line=line,
    )
