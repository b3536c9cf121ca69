"""Random classes and random names in downloads. No bot runs here."""

import csv
import io
import random
import re
from dataclasses import dataclass

import pytest

from arena.course import collect
from arena.course.owners import find_owners, known_accounts
from arena.errors import ArenaError
from arena.store.database import open_store
from arena.store.people import all_people
from arena.submissions.download import gather, open_download
from tests.course.downloads import GRADEBOOK, gradescope_metadata, lay_out

FIRST = ["Žofie", "Zofie", "Jan", "Anne-Marie", "Łukasz", "Li", "伟", "Adam"]
LAST = ["O'Neil", "ONeil", "Jan", "Malý", "de la Cruz", "Li", "王", "Adam"]
TEAMS = ["Jan's Crew", "Mon/Wed 2", "MonWed 2", "R&D", "Team_1", "Team 11", "C++", "C#", "Jan Li"]


@dataclass
class Student:
    first: str
    last: str
    number: int
    team: str

    def __post_init__(self):
        self.name, self.sortable = f"{self.first} {self.last}", f"{self.last}, {self.first}"
        self.sid, self.email = f"0{self.number}7", f"s0{self.number}7@example.org"
        self.login = f"user-{self.number}"


def canvas(rng, student, sending):
    name = re.sub(r"\W", "", (student.team or student.sortable).lower())
    return f"{name}_{rng.choice(['', 'LATE_'])}{student.number}_{900 + sending}_a-{sending % 9}.py"


def moodle(rng, student, sending):
    name = (student.team.replace("&", "&amp;") or student.name).replace("_", " ")
    number = 100 + TEAMS.index(student.team) if student.team else student.number
    return re.sub("[&'/]", "", name) + f"_{number}_assignsubmission_file/a.py"


def classroom(rng, student, sending):
    return f"hw-1-{student.login}{rng.choice(['', '', '-1', '-2'])}/a.py"


def gradescope(rng, student, sending):
    return f"submission_{sending}/a.py"


LISTS = {
    canvas: {"name": "sortable", "canvas_user_id": "number", "user_id": "sid"},
    moodle: {"Identifier": "participant", "Full name": "name", "ID number": "sid"},
    classroom: {"identifier": "sid", "github_username": "login", "name": "name"},
    gradescope: {"Name": "name", "SID": "sid", "Email": "email"},
}


def class_list(students, columns):
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([*columns, "team"])
    for each in students:
        fields = vars(each) | {"participant": f"Participant {each.number}"}
        writer.writerow([*(fields[key] for key in columns.values()), each.team])
    return text.getvalue()


def random_class(rng, teams):
    return [
        Student(rng.choice(FIRST), rng.choice(LAST), number, rng.choice(teams))
        for number in rng.sample(range(100, 130), 20)
    ]


def hand_in(contest, path, rng, system, senders):
    """Gives the owners of a download, and for each file the bot that gets it and its author."""
    files = {system(rng, each, sending): each.sid for sending, each in senders}
    if system is gradescope:
        sent = [(n, n + 1, (each.name, each.sid)) for n, each in senders]
        files["submission_metadata.yml"] = gradescope_metadata(*sent)

    with (
        open_store(contest.folder, write=True) as store,
        open_download(lay_out(path, files), known_accounts(all_people(store))) as got,
    ):
        owners = find_owners(store, got.hand_ins)
        given = [
            (bot, file.text(""))
            for bot, hand_ins in owners.hand_ins.items()
            for each in hand_ins
            for file in gather(got.folder, each.parts, "It").files.values()
        ]
    return owners, given


@pytest.mark.parametrize("system", LISTS)
@pytest.mark.parametrize("seed", range(6))
def test_nobody_gets_anothers_bot(contest, enrol, tmp_path, system, seed):
    rng, typed = random.Random(seed), seed % 2 and system is not classroom
    students = random_class(rng, [*TEAMS, *[""] * 9])
    roster = enrol(class_list(students, {"id": "sid", "name": "name"} if typed else LISTS[system]))
    bots = {row.student_id: row.bot for row in roster.values()}
    senders = list(enumerate(rng.choices(students, k=25)))

    owners, given = hand_in(contest, tmp_path / "w.zip", rng, system, senders)

    assert given and all(bots[author] == bot for bot, author in given)
    assert len(owners.people) == len(students)
    unserved = {bots[each.sid] for _, each in senders} - owners.hand_ins.keys()
    assert unserved <= {person.bot for _, doubt in owners.doubts for person in doubt.candidates}
    assert typed or system is moodle or not unserved


@pytest.mark.parametrize("seed", range(6))
def test_nor_where_a_list_has_canvass_ids_and_other_names(contest, enrol, tmp_path, seed):
    """The organiser has told namesakes apart by a letter, and knows some by a nickname."""
    rng = random.Random(seed)
    students, seen = random_class(rng, [""]), set()
    for each in students:
        each.typed = rng.choice([f"{each.name} B", "Bobby"]) if each.name in seen else each.name
        seen.add(each.name)
    roster = enrol(class_list(students, {"id": "number", "name": "typed"}))
    bots = {each.sid: roster[str(each.number)].bot for each in students}
    renamed = [each for each in students if each.typed != each.name]

    for week, senders in enumerate([renamed, rng.sample(students, 5), students]):
        path = tmp_path / f"{week}.zip"
        if senders:
            owners, given = hand_in(contest, path, rng, canvas, list(enumerate(senders)))
            assert all(bots[author] == bot for bot, author in given)
            assert len(owners.people) == len(students)
            assert len(given) + len(owners.doubts) == len(senders)
    assert {bots[each.sid] for each in students if each.typed != "Bobby"} <= owners.hand_ins.keys()


PIECES = [
    *("_", "_", "_", "-", "/", " ", ".", "..", "\\", "\n", "\x1b", "%s", "{", "é", "²", "٣", "🔥"),
    *("1", "4101", "9" * 30, "x" * 130, "LATE", "anon", "text.html", "a.py", "-1", ".zip", "hw-"),
    *("_assignsubmission_file", "_assignsubmission_file/", "Participant", "_4102_7_", ".git/"),
    *("submission_metadata.yml", "a_1_2_", "_1_assignsubmission_file_"),
]


@pytest.mark.parametrize("seed", range(3))
def test_no_name_in_a_download_gives_a_traceback(contest, enrol, tmp_path, monkeypatch, seed):
    monkeypatch.setattr(collect, "enter", lambda *_, **__: [])
    rng, read = random.Random(seed), 0
    enrol(GRADEBOOK)
    for _ in range(40):
        names = (
            "".join(rng.choices(PIECES, k=rng.randint(1, 6))) for _ in range(rng.randint(1, 6))
        )
        try:
            read += bool(contest.collect(lay_out(tmp_path / "w.zip", dict.fromkeys(names, "x"))))
        except ArenaError as error:
            assert type(error) is ArenaError, "a name is never the host's trouble"
    assert read
